# The terminal's own colours, on its own background. Every other theme lists only what it changes.
# A style is any of bold, dim, italic, underlined and reversed, a colour, and `on` a second colour.
text: ""
muted: dim
rule: dim
accent: cyan
selection: bold
heading: bold
success: green
warning: yellow
error: red
link: blue
code: magenta
match: bold underlined yellow
added: green
removed: red
waits_for: yellow
unblocks: cyan
critical: magenta
