# hackathon, standard or production: which add-on joins the code guide.
project_type: standard
# Adds the test-driven development add-on.
tdd_mode: false
# The sections of CODE_GUIDE.md that the agent is not sent. The security floor is always sent.
skip_guide_sections: []

# The room for memories in the agent's context, in characters.
max_summary_chars: 2000
# The room for memories recalled with one prompt or file; 0 turns recall off.
max_recall_chars: 1500
# Whether lessons from the agent's turns are suggested in the inbox.
suggestions: true
# Whether duplicate, stale and faded memories are looked for, and how long after the agent goes idle.
upkeep: true
upkeep_delay_seconds: 90
# after: an agent's memory is used at once. before: it waits in the inbox until you keep it.
memory_review: after
# Whether tool calls and changes are recorded in audit.jsonl.
enable_log: true

# Guardrails and reminders. Meridian's docs/settings.md describes each.
review_gate: true
protect_files: true
hold_edits: true
backlog_check: true
task_prompt: true
stop_reminder: true
close_suggestion: true

# The checks that `meridian-tui check` runs in the project's root, each one shell command:
# test_command, lint_command and build_command. Leave a key empty if there is no such check.
