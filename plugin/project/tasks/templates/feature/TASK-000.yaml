id: TASK-###
title: <title>
type: feature
status: todo
priority: null

# Who can do what once this is finished, and why that matters.
objective: ""

# Checks that someone else could run, one a line.
acceptance_criteria: []

# What the solution must respect, and what it leaves for later.
constraints: []
out_of_scope: []

validation:
  commands: []
