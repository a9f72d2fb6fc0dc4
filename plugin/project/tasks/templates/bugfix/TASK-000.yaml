id: TASK-###
title: <title>
type: bugfix
status: todo
priority: null

# What happens, and what should happen instead.
objective: ""

# The shortest way to see the fault.
steps_to_reproduce: []

# Fill this in before changing code.
root_cause: ""

acceptance_criteria:
  - A test fails without the fix and passes with it
  - Other places with the same cause are fixed too

validation:
  commands: []
