//! The sessions and the inbox of a whole repository, and a person's changes to any of its worktrees.
