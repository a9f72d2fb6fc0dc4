//! A cloned repository can hold anything, also under `.state/`.
