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
# Code under review. A line's style is laid over these six, and a changed word's over that.
keyword: magenta
string: cyan
comment: dim italic
constant: cyan
function: blue
type: yellow
unchanged_line: dim
added_line: ""
removed_line: red
added_word: bold underlined green
removed_word: bold underlined
