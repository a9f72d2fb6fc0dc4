//! The three versions of something that is being merged, and how to choose between the sides.

use crate::error::Result;
use crate::store::git::checkout::Git;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Ours,
    Theirs,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Ours, Self::Theirs];

    pub fn other(self) -> Self {
        match self {
            Self::Ours => Self::Theirs,
            Self::Theirs => Self::Ours,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Three<T> {
    pub base: T,
    pub ours: T,
    pub theirs: T,
}

impl<T> Three<T> {
    pub fn map<U>(self, mut change: impl FnMut(T) -> U) -> Three<U> {
        Three { base: change(self.base), ours: change(self.ours), theirs: change(self.theirs) }
    }

    pub fn as_ref(&self) -> Three<&T> {
        Three { base: &self.base, ours: &self.ours, theirs: &self.theirs }
    }

    pub fn as_mut(&mut self) -> Three<&mut T> {
        Three { base: &mut self.base, ours: &mut self.ours, theirs: &mut self.theirs }
    }

    pub fn zip<U>(self, other: Three<U>) -> Three<(T, U)> {
        Three { base: (self.base, other.base), ours: (self.ours, other.ours), theirs: (self.theirs, other.theirs) }
    }

    /// The sides before the base.
    pub fn all(self) -> [T; 3] {
        [self.ours, self.theirs, self.base]
    }

    pub fn side(self, side: Side) -> T {
        match side {
            Side::Ours => self.ours,
            Side::Theirs => self.theirs,
        }
    }
}

impl<T> Three<Option<T>> {
    pub fn complete(self) -> Option<Three<T>> {
        Some(Three { base: self.base?, ours: self.ours?, theirs: self.theirs? })
    }
}

impl<T, E> Three<Result<T, E>> {
    pub fn transpose(self) -> Result<Three<T>, E> {
        Ok(Three { base: self.base?, ours: self.ours?, theirs: self.theirs? })
    }
}

impl<T: Copy + PartialEq> Three<T> {
    /// The outcome where at most one side changed, or both alike.
    pub fn agreed(self) -> Option<T> {
        if self.ours == self.base || self.ours == self.theirs {
            Some(self.theirs)
        } else if self.theirs == self.base {
            Some(self.ours)
        } else {
            None
        }
    }

    pub fn settle(self, prefer: Side) -> T {
        self.agreed().unwrap_or(self.side(prefer))
    }
}

/// What it means that both sides added a task under one plain id. A task has no timestamp to tell it from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Numbering {
    /// With one title, they are one task.
    Shared,
    /// Each clone gives out numbers, so they are two, however alike they look.
    CanCollide,
}

impl Numbering {
    pub fn of(git: Git<'_>) -> Self {
        if git.meets_other_clones() { Self::CanCollide } else { Self::Shared }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Policy {
    pub prefer: Side,
    pub numbering: Numbering,
}

impl Policy {
    pub(super) fn preferring(prefer: Side) -> Self {
        Self { prefer, numbering: Numbering::Shared }
    }
}
