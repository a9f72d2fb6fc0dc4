//! The one table behind keys, footer, help, palette and the key reference.

use crate::tui::action::Action::*;
use crate::tui::action::{Action, Motion};
use crate::tui::view::View;

pub struct Command {
    pub action: Action,
    /// What `keys:` in the user's config calls it. Rows that share a name share their keys.
    pub name: &'static str,
    /// Separated by spaces.
    pub keys: &'static str,
    pub views: &'static [View],
    /// Whether it works in a review, which covers the view.
    pub in_review: bool,
    pub label: &'static str,
    /// Its word in the footer. Those with the lowest rank come first, and stay longest as the pane narrows.
    pub footer: Option<(u8, &'static str)>,
}

const ALL: &[View] = &View::ALL;
const TASKS: &[View] = &[View::Backlog, View::Graph];
const CURATED: &[View] = &[View::Backlog, View::Graph, View::Memory];
const MARKED: &[View] = &[View::Backlog, View::Graph, View::Memory, View::Inbox];
const LISTS: &[View] = &[View::Backlog, View::Graph, View::Memory, View::Audit];
const BROWSED: &[View] = &[View::Backlog, View::Graph, View::Memory, View::Audit, View::Context];
const WITH_ROWS: &[View] = &[View::Backlog, View::Graph, View::Memory, View::Audit, View::Inbox, View::Context];
const STATS: &[View] = &[View::Stats];
const PLANS: &[View] = &[View::Backlog, View::Graph, View::Inbox];
const QUEUE: &[View] = &[View::Queue];
const INBOX: &[View] = &[View::Inbox];
const CONTEXT: &[View] = &[View::Context];
const BACKLOG: &[View] = &[View::Backlog];
const GRAPH: &[View] = &[View::Graph];
const MEMORY: &[View] = &[View::Memory];
const AUDIT: &[View] = &[View::Audit];

const fn row(
    action: Action,
    name: &'static str,
    keys: &'static str,
    views: &'static [View],
    label: &'static str,
) -> Command {
    Command { action, name, keys, views, in_review: false, label, footer: None }
}

const fn review_row(action: Action, name: &'static str, keys: &'static str, label: &'static str) -> Command {
    row(action, name, keys, &[], label).also_in_review()
}

impl Command {
    const fn also_in_review(self) -> Self {
        Self { in_review: true, ..self }
    }

    const fn footer(self, rank: u8, word: &'static str) -> Self {
        Self { footer: Some((rank, word)), ..self }
    }
}

#[rustfmt::skip]
pub static SECTIONS: [(&str, &[Command]); 11] = [
    ("Inbox", &[
        row(Approve,            "approve",        "a",           INBOX,   "Approve, keep, confirm, accept, close or repair it; of two, keep the newer").footer(0, "approve"),
        row(KeepAll,            "keep-all",       "&",           INBOX,   "Keep all the new memories under this heading").footer(2, "keep all"),
        row(Open,               "open",           "enter",       INBOX,   "Review the plan line by line, or read the detail").footer(1, "detail"),
        row(SendBack,           "send-back",      "R",           INBOX,   "Send the plan back with a note").footer(1, "send back"),
        row(Archive,            "archive",        "x",           INBOX,   "Archive it, or dismiss the proposal; of two, keep both").footer(1, "archive"),
        row(Edit,               "edit",           "e",           INBOX,   "Edit it").footer(4, "edit"),
        row(Send,               "send",           "w",           INBOX,   "Send the stale memories to the agent to verify").footer(1, "verify"),
        row(Revert,             "revert",         "V",           INBOX,   "Revert the plan to the approved text; of two, keep the older").footer(2, "revert"),
        row(Later,              "later",          "Z",           INBOX,   "Put it off for a day, or bring it back").footer(2, "later"),
        row(Pin,                "pin",            "P",           INBOX,   "Pin or unpin the memory"),
        row(ToggleOlder,        "older",          "O",           INBOX,   "Walk through memories with no source, or stop").footer(8, "older"),
    ]),
    ("Context", &[
        row(Pin,                "pin",            "P",           CONTEXT, "Pin or unpin the memory").footer(1, "pin"),
        row(Archive,            "archive",        "x",           CONTEXT, "Switch the guide's section off or on, or archive the memory").footer(0, "archive"),
        row(Edit,               "edit",           "e",           CONTEXT, "Edit the guide or memory in $EDITOR").footer(1, "edit"),
        row(Type,               "type",           "T",           CONTEXT, "Set the project type").footer(2, "project type"),
        row(ToggleTdd,          "tdd",            "M",           CONTEXT, "Switch TDD mode on or off").footer(2, "TDD mode"),
        row(ToggleLayout,       "layout",         "v",           CONTEXT, "Show another session's context").footer(4, "session"),
    ]),
    ("Plans", &[
        row(Approve,            "approve",        "a",           TASKS,   "Read the plan or the finished work, then approve it").footer(1, "approve"),
        row(SendBack,           "send-back",      "R",           TASKS,   "Send the plan or the finished work back with a note").footer(6, "send back"),
        row(Diff,               "diff",           "D",           PLANS,   "Open the task's changes, or its plan"),
        row(Unfreeze,           "unfreeze",       "U",           TASKS,   "Unfreeze the plan"),
        row(Revert,             "revert",         "V",           TASKS,   "Revert the plan to the approved text"),
    ]),
    ("Reviewing", &[
        review_row(Approve,          "approve",         "a",     "Approve the plan, accept the work, or take back changes past a hold").footer(0, "approve"),
        review_row(SendBack,         "send-back",       "R",     "Send it back, with your comments and a note").footer(0, "send back"),
        review_row(Open,             "open",            "enter", "Open the file, the fold or the gap; on a line, comment").footer(1, "open"),
        review_row(Comment,          "comment",         "c",     "Comment on the line or the range, or edit the comment").footer(1, "comment"),
        review_row(Range,            "range",           "b",     "Begin a range of lines, or drop it").footer(8, "range"),
        review_row(Archive,          "archive",         "x",     "Remove the comment, or keep the changes past a hold").footer(3, "remove"),
        review_row(New,              "new",             "n",     "Save the comment as a memory, linked to its file").footer(2, "memory"),
        review_row(Mark,             "mark",            "space", "Mark the file as read and go to the next, or unmark it").footer(4, "read"),
        review_row(StepByMatch(1),   "next-match",      ";",     "Next match").footer(0, "next"),
        review_row(StepByMatch(-1),  "previous-match",  ",",     "Previous match").footer(5, "previous"),
        review_row(StepByChange(1),  "next-change",     "}",     "Next change").footer(6, "change"),
        review_row(StepByChange(-1), "previous-change", "{",     "Previous change"),
        review_row(StepByFile(1),    "next-file",       ")",     "Next file").footer(7, "file"),
        review_row(StepByFile(-1),   "previous-file",   "(",     "Previous file"),
        review_row(Search,           "search",          "/",     "Search the plan, or the changes to all files").footer(8, "search"),
        review_row(Reach(1),         "wider",           "+ =",   "Show more lines around the file's changes").footer(10, "context"),
        review_row(Reach(-1),        "narrower",        "-",     "Show fewer"),
        review_row(Focus,            "focus",           "z",     "Show the whole file, or only its changes"),
        review_row(ToggleLayout,     "layout",          "v",     "Switch between unified and side by side").footer(11, "layout"),
        review_row(Criteria,         "criteria",        "i",     "Show the criteria, or go back").footer(3, "criteria"),
        review_row(CycleTab(1),      "next-tab",        "]",     "Next tab").footer(6, "tab"),
        review_row(CycleTab(-1),     "previous-tab",    "[",     "Previous tab"),
        review_row(Diff,             "diff",            "D",     "Switch between the plan and the changes"),
        review_row(Edit,             "edit",            "e",     "Edit the plan, or the file at this line, in $EDITOR").footer(7, "edit"),
        review_row(Revert,           "revert",          "V",     "Revert the plan, or take back the file's change").footer(9, "revert"),
        review_row(RunChecks,        "checks",          "B",     "Run the tests, lint and build, or show their output").footer(9, "checks"),
        review_row(Unfreeze,         "unfreeze",        "U",     "Unfreeze the plan"),
        review_row(Back,             "back",            "esc",   "Leave the search, the diff or the review; comments are kept").footer(2, "close"),
        review_row(Quit,             "quit",            "q ctrl-c", "Close the review"),
    ]),
    ("Tasks", &[
        row(New,                "new",            "n",           TASKS,   "Add a task").footer(2, "new"),
        row(NewSubtask,         "subtask",        "I",           TASKS,   "Add a subtask to it"),
        row(Status,             "status",         "s",           TASKS,   "Set the status").footer(2, "status"),
        row(Priority,           "priority",       "p",           TASKS,   "Set the priority").footer(4, "priority"),
        row(Dependencies,       "dependencies",   "d",           TASKS,   "Choose what it waits for").footer(5, "deps"),
        row(Parent,             "parent",         "^",           TASKS,   "Choose its parent, or none"),
        row(Send,               "send",           "w",           TASKS,   "Send the task to the agent to work on").footer(5, "send"),
        row(RunChecks,          "checks",         "B",           PLANS,   "Run the tests, lint and build, or show their output"),
        row(Rename,             "rename",         "r",           TASKS,   "Rename the task"),
        row(Type,               "type",           "T",           TASKS,   "Set the type"),
        row(Tags,               "tags",           "t",           TASKS,   "Edit the tags"),
        row(Note,               "note",           "N",           TASKS,   "Add a note to the log"),
        row(Edit,               "edit",           "e",           TASKS,   "Edit the brief, plan or log in $EDITOR").footer(9, "edit"),
        row(Archive,            "archive",        "x",           TASKS,   "Archive or restore the task"),
        row(Reorder(-1),        "move-up",        "K",           BACKLOG, "Move the task up"),
        row(Reorder(1),         "move-down",      "J",           BACKLOG, "Move the task down"),
        row(ShiftColumn(-1),    "move-left",      "H",           BACKLOG, "Move the card one column left"),
        row(ShiftColumn(1),     "move-right",     "L",           BACKLOG, "Move the card one column right"),
    ]),
    ("Queue", &[
        row(Queue,              "queue",          "Q",           TASKS,   "Queue the task or feature, or take it out").footer(5, "queue"),
        row(Queue,              "queue",          "Q",           QUEUE,   "Take it out of the queue").footer(1, "take out"),
        row(Reorder(-1),        "move-up",        "K",           QUEUE,   "Run it earlier").footer(2, "earlier"),
        row(Reorder(1),         "move-down",      "J",           QUEUE,   "Run it later").footer(2, "later"),
        row(Follow,             "follow",         "o",           QUEUE,   "Go to the task").footer(4, "task"),
        row(PauseQueue,         "pause-queue",    "E",           ALL,     "Pause or resume the queue").footer(1, "pause"),
        row(ClearQueue,         "clear-queue",    "",            ALL,     "Clear the queue"),
    ]),
    ("Memories", &[
        row(Approve,            "approve",        "a",           MEMORY,  "Keep the memory as reviewed, or a stale one as still true").footer(1, "keep"),
        row(Merge,              "merge",          "m",           MEMORY,  "Merge the marked memories").footer(1, "merge"),
        row(New,                "new",            "n",           MEMORY,  "Add a memory").footer(5, "new"),
        row(Edit,               "edit",           "e",           MEMORY,  "Edit the memory in $EDITOR").footer(4, "edit"),
        row(Archive,            "archive",        "x",           MEMORY,  "Archive or restore the memory").footer(2, "archive"),
        row(Pin,                "pin",            "P",           MEMORY,  "Pin or unpin").footer(7, "pin"),
        row(Rename,             "rename",         "r",           MEMORY,  "Give the memory a title"),
        row(Tags,               "tags",           "t",           MEMORY,  "Edit the tags"),
        row(Send,               "send",           "w",           MEMORY,  "Send the memory to the agent to verify"),
        row(Links,              "links",          "@",           MEMORY,  "Edit the links"),
        row(Purge,              "purge",          "X",           MEMORY,  "Purge: erase for good, for a leaked secret"),
    ]),
    ("Finding", &[
        row(Search,             "search",         "/",           WITH_ROWS, "Search as you type").footer(2, "search"),
        row(Filter,             "filter",         "f",           LISTS,   "Choose a filter").footer(6, "filter"),
        row(FilterByTag,        "filter-tag",     "#",           CURATED, "Filter by tag"),
        row(ToggleFailed,       "failures",       "F",           AUDIT,   "Show only failures, or everything").footer(2, "failures"),
        row(ToggleLayout,       "layout",         "v",           BACKLOG, "Switch between list and board").footer(7, "board"),
        row(ToggleLayout,       "layout",         "v",           GRAPH,   "Switch between boxes and lanes").footer(7, "layout"),
        row(ToggleLayout,       "layout",         "v",           STATS,   "Show another period").footer(1, "period"),
        row(Sort,               "sort",           "S",           BACKLOG, "Sort"),
        row(Group,              "group",          "%",           BACKLOG, "Group by parent, tag or another key").footer(10, "group"),
        row(Fold,               "fold",           ".",           TASKS,   "Fold or unfold the subtasks").footer(1, "fold"),
        row(FoldAll,            "fold-all",       "_",           TASKS,   "Fold or unfold all subtasks"),
        row(ToggleClosed,       "closed",         "c",           BACKLOG, "Hide or show closed tasks"),
        row(ToggleClosed,       "closed",         "c",           GRAPH,   "Hide or show closed tasks").footer(1, "closed"),
        row(ToggleArchived,     "archived",       "A",           BACKLOG, "Switch between backlog and archive"),
        row(ToggleArchived,     "archived",       "A",           MEMORY,  "Switch between live and archived").footer(8, "archived"),
        row(Focus,              "focus",          "z",           GRAPH,   "Focus on this feature or neighbourhood, or leave it").footer(1, "focus"),
        row(Reach(1),           "wider",          "+ =",         GRAPH,   "Widen the neighbourhood").footer(3, "wider"),
        row(Reach(-1),          "narrower",       "-",           GRAPH,   "Narrow the neighbourhood"),
    ]),
    ("Moving", &[
        row(Move(Motion::Vertical(-1)),   "up",        "up k",     ALL,   "Up").also_in_review(),
        row(Move(Motion::Vertical(1)),    "down",      "down j",   ALL,   "Down").also_in_review(),
        row(Move(Motion::Horizontal(-1)), "left",      "left h",   ALL,   "Left: column, edge or tab").also_in_review(),
        row(Move(Motion::Horizontal(1)),  "right",     "right l",  ALL,   "Right: column, edge or tab").also_in_review(),
        row(Move(Motion::Page(-1)),       "page-up",   "pageup ctrl-b",   ALL, "Page up").also_in_review(),
        row(Move(Motion::Page(1)),        "page-down", "pagedown ctrl-f", ALL, "Page down").also_in_review(),
        row(Move(Motion::Top),            "top",       "g home",   ALL,   "First").also_in_review(),
        row(Move(Motion::Bottom),         "bottom",    "G end",    ALL,   "Last").also_in_review(),
        row(Open,               "open",           "enter",       BROWSED, "Read the detail").footer(8, "detail"),
        row(Back,               "back",           "esc",         ALL,     "Leave the detail, marks, filter or focus").footer(1, "back"),
        row(CycleTab(-1),       "previous-tab",   "[",           CURATED, "Previous tab of the detail"),
        row(CycleTab(1),        "next-tab",       "]",           CURATED, "Next tab of the detail"),
        row(ScrollDetail(-1),   "scroll-up",      "ctrl-u",      ALL,     "Scroll the detail up").also_in_review(),
        row(ScrollDetail(1),    "scroll-down",    "ctrl-d",      ALL,     "Scroll the detail down").also_in_review(),
        row(ToPrerequisite,     "waits-for",      "<",           TASKS,   "Go to what it waits for"),
        row(ToDependant,        "unblocks",       ">",           TASKS,   "Go to what it unblocks"),
        row(ToNext,             "next",           "0",           BACKLOG, "Go to the task that is next"),
        row(Follow,             "follow",         "o",           WITH_ROWS, "Follow a link").footer(9, "follow"),
        row(Return,             "return",         "backspace ctrl-o", ALL, "Go back to where you jumped from").footer(4, "return").also_in_review(),
    ]),
    ("Views", &[
        row(Show(View::Backlog), "backlog",       "1",           ALL,     "Show the backlog").also_in_review(),
        row(Show(View::Graph),  "graph",          "2",           ALL,     "Show the graph").also_in_review(),
        row(Show(View::Memory), "memory",         "3",           ALL,     "Show the memories").also_in_review(),
        row(Show(View::Audit),  "audit",          "4",           ALL,     "Show the audit log").also_in_review(),
        row(Show(View::Inbox),  "inbox",          "5",           ALL,     "Show the inbox").footer(0, "inbox").also_in_review(),
        row(Show(View::Context), "context",       "6",           ALL,     "Show what the agent is given").also_in_review(),
        row(Show(View::Stats),  "stats",          "7",           ALL,     "Show the statistics").also_in_review(),
        row(Show(View::Queue),  "show-queue",     "8",           ALL,     "Show the queue").also_in_review(),
        row(CycleView(1),       "next-view",      "tab",         ALL,     "Next view").also_in_review(),
        row(CycleView(-1),      "previous-view",  "shift-tab",   ALL,     "Previous view").also_in_review(),
    ]),
    ("General", &[
        row(Mark,               "mark",           "space",       MARKED,  "Mark, to change several at once").footer(10, "mark"),
        row(MarkAll,            "mark-all",       "*",           MARKED,  "Mark all that show, or none"),
        row(Undo,               "undo",           "u",           ALL,     "Undo your last change").footer(3, "undo").also_in_review(),
        row(Redo,               "redo",           "ctrl-r",      ALL,     "Redo").also_in_review(),
        row(Revert,             "revert",         "V",           AUDIT,   "Take back this change of an agent's").footer(1, "take back"),
        row(News,               "news",           "W",           ALL,     "List the sessions, and what is new since you looked").also_in_review(),
        row(CopyId,             "copy-id",        "y",           CURATED, "Copy the id"),
        row(CopyText,           "copy-text",      "Y",           WITH_ROWS, "Copy the text of the detail"),
        row(SetUp,              "set-up",         "9",           ALL,     "Set up: hosts, checks, and tasks or notes to import").footer(0, "set up"),
        row(Problems,           "problems",       "!",           ALL,     "List faults in the files"),
        row(Repair,             "repair",         "",            ALL,     "Repair the files, keeping a backup"),
        row(Projects,           "projects",       "C",           ALL,     "Switch to another project or worktree"),
        row(Theme,              "theme",          "",            ALL,     "Choose a theme"),
        row(Reload,             "reload",         "ctrl-l",      ALL,     "Read the files again and redraw").also_in_review(),
        row(Suspend,            "suspend",        "ctrl-z",      ALL,     "Suspend").also_in_review(),
        row(Palette,            "palette",        ": ctrl-p",    ALL,     "Run a command, or jump to a task or memory").footer(7, "palette"),
        row(Help,               "help",           "?",           ALL,     "Help").footer(0, "help").also_in_review(),
        row(Quit,               "quit",           "q ctrl-c",    ALL,     "Quit").footer(11, "quit"),
    ]),
];

pub fn all() -> impl Iterator<Item = &'static Command> {
    SECTIONS.iter().flat_map(|(_, commands)| *commands)
}

pub fn of_review() -> impl Iterator<Item = &'static Command> {
    all().filter(|command| command.in_review)
}

pub fn of(view: View) -> impl Iterator<Item = &'static Command> {
    all().filter(move |command| command.views.contains(&view))
}
