//! What a view says about an action: whether it can run, and what is to happen when it does.

use crate::model::activity::worktree::Site;
use crate::model::id::TaskId;
use crate::project::{Document, PlanAction, Request};
use crate::tui::action::Action;
use crate::tui::state::event::{CodePlace, FileMark, Question};
use crate::tui::state::message::Tone;
use crate::tui::state::overlay::Overlay;
use crate::tui::state::overlay::dialog::Dialog;
use crate::tui::state::overlay::picker::Picker;
use crate::tui::state::overlay::prompt::Purpose;
use crate::tui::state::overlay::then::Then;

/// Whether an action can run just now. The footer, the palette and the key itself all go by this.
pub enum Offer {
    Available,
    /// It can run, and the footer has another word for it than the command table's.
    Worded(&'static str),
    /// It can run, but is not the next step.
    NotInFooter,
    /// With the reason, which the key and the palette give.
    Refused(String),
    /// It would do nothing, which needs no saying.
    Idle,
}

impl Offer {
    pub fn refused(reason: &str) -> Self {
        Self::Refused(reason.to_owned())
    }

    pub fn nothing_selected() -> Self {
        Self::refused("nothing is selected")
    }

    pub fn archived() -> Self {
        Self::refused("it is archived; restore it first")
    }

    pub fn only_if(holds: bool, reason: &str) -> Self {
        if holds { Self::Available } else { Self::refused(reason) }
    }

    pub fn in_footer_if(holds: bool) -> Self {
        if holds { Self::Available } else { Self::NotInFooter }
    }
}

/// What the app is to do for an action. A view changes only its own state, and asks for the rest with this.
pub enum Response {
    Nothing,
    Say(Tone, String),
    /// The same as choosing this in a menu.
    Do(Box<Then>),
    Prompt {
        title: String,
        purpose: Purpose,
        text: String,
    },
    Open(Box<Overlay>),
    Plan(PlanCommand, TaskId),
    /// Opens the task's changes.
    ReviewWork(TaskId),
    /// Opens those that got round its hold.
    ReviewPastHold(TaskId),
    /// For work that changed under a decision.
    ReviewWorkAgain(TaskId),
    SendWorkBack(TaskId),
    /// Opens the search line of the review.
    SearchReview,
    /// Opens a file under review in the editor.
    EditCode(CodePlace),
    MarkFileRead(Box<FileMark>),
    Ask(Question),
    /// Moves the cursor to the row that holds this position.
    Select(usize),
    /// The view has changed a switch, and its rows have to be worked out again.
    Refresh,
    /// For a row that stands for something in that site's files.
    At(Site, Box<Response>),
    /// One after the other.
    Several(Vec<Response>),
}

impl Response {
    pub fn info(text: impl Into<String>) -> Self {
        Self::Say(Tone::Info, text.into())
    }

    pub fn perform(request: Request) -> Self {
        Self::Do(Box::new(Then::Perform(request)))
    }

    pub fn edit(document: Document, line: Option<usize>) -> Self {
        Self::Do(Box::new(Then::Edit(document, line)))
    }

    pub fn run(action: Action) -> Self {
        Self::Do(Box::new(Then::Run(action)))
    }

    /// `text` is what the field starts with.
    pub fn prompt(title: impl Into<String>, purpose: Purpose, text: impl Into<String>) -> Self {
        Self::Prompt { title: title.into(), purpose, text: text.into() }
    }

    pub fn at(self, site: &Site) -> Self {
        Self::At(site.clone(), Box::new(self))
    }

    pub fn picker(picker: Picker) -> Self {
        Self::Open(Box::new(Overlay::Picker(picker)))
    }

    pub fn dialog(dialog: Dialog) -> Self {
        Self::Open(Box::new(Overlay::Dialog(dialog)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlanCommand {
    Review,
    /// Approves the text in the detail pane. Where there is no room for it, the review opens instead.
    ApproveIfShown,
    Decide(PlanAction),
}
