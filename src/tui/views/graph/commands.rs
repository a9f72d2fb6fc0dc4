//! What the keys mean in the graph, beside what they mean on any task.

use crate::tui::action::{Action, Motion};
use crate::tui::views::tasks::commands::{Edge, TaskCommand};

#[derive(Clone, Copy)]
pub enum GraphCommand {
    Task(TaskCommand),
    ToggleLanes,
    ToggleClosed,
    ToggleFocus,
    Fold,
    FoldAll,
    Reach(isize),
    StepToBox { across: isize, down: isize },
    StepAlong(Edge),
}

impl GraphCommand {
    pub fn of(action: Action) -> Option<Self> {
        match action {
            Action::ToggleLayout => Some(Self::ToggleLanes),
            Action::ToggleClosed => Some(Self::ToggleClosed),
            Action::Focus => Some(Self::ToggleFocus),
            Action::Fold => Some(Self::Fold),
            Action::FoldAll => Some(Self::FoldAll),
            Action::Reach(by) => Some(Self::Reach(by)),
            Action::ToPrerequisite => Some(Self::StepAlong(Edge::WaitsFor)),
            Action::ToDependant => Some(Self::StepAlong(Edge::Unblocks)),
            other => TaskCommand::of(other).map(Self::Task),
        }
    }

    pub fn between_boxes(motion: Motion) -> Option<Self> {
        match motion {
            Motion::Vertical(down) => Some(Self::StepToBox { across: 0, down }),
            Motion::Horizontal(across) => Some(Self::StepToBox { across, down: 0 }),
            Motion::Page(_) | Motion::Top | Motion::Bottom => None,
        }
    }

    /// Lanes are a list, in which left and right go along the edges.
    pub fn between_lanes(motion: Motion) -> Option<Self> {
        match motion {
            Motion::Horizontal(..0) => Some(Self::StepAlong(Edge::WaitsFor)),
            Motion::Horizontal(0..) => Some(Self::StepAlong(Edge::Unblocks)),
            Motion::Vertical(_) | Motion::Page(_) | Motion::Top | Motion::Bottom => None,
        }
    }
}
