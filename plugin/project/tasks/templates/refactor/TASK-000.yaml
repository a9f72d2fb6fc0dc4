id: TASK-###
title: <title>
type: refactor
status: todo
priority: null

# What is hard to change today, and the shape that would make it easy.
objective: ""

# The code that moves, and the interfaces that must not.
scope: []
constraints: []

acceptance_criteria:
  - The existing tests pass with their assertions unchanged
  - The code that was replaced is gone

validation:
  commands: []
