id: TASK-###
title: <title>
type: spike
status: todo
priority: null

# The question to answer, and the decision that waits on it.
objective: ""

# When to stop, with or without an answer.
time_box: ""

options: []

acceptance_criteria:
  - The answer and its evidence are in the log
  - The decision is saved as a memory, and the follow-up work as tasks
