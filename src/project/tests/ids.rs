//! The ids that new tasks and memories get, and what a short one means.
