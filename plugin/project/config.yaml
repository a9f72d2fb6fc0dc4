# hackathon, standard or production
project_type: standard
tdd_mode: false

# Whether changes are recorded in audit.jsonl.
enable_log: true
