//! One text never takes the place of another unless a person agreed.
