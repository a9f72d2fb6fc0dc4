//! Help for the current view, from the command table.

use std::ops::RangeInclusive;

use ratatui::style::Style;
use unicode_width::UnicodeWidthStr;

use crate::tui::View;
use crate::tui::app::App;
use crate::tui::commands::{Command, SECTIONS};
use crate::tui::pages::Page;
use crate::tui::spans::{fit, span};

const KEY_COLUMNS: RangeInclusive<usize> = 6..=18;

fn legend(view: View) -> &'static [(&'static str, &'static str)] {
    const TASKS: [(&str, &str); 8] = [
        ("•", "changed by an agent since you looked at it"),
        ("◐  ○  ◌", "in progress, ready, waiting"),
        ("⊘  ✓  ✗", "blocked, done, cancelled"),
        ("← 017", "waits for TASK-017"),
        ("◆", "on the critical path: the longest chain of open tasks"),
        ("↑  ↓", "the selected task waits for it, or unblocks it"),
        ("↺  ╎", "in a cycle, and the edge that closes it"),
        ("┊", "more lanes than fit"),
    ];
    match view {
        View::Backlog => &TASKS[..4],
        View::Graph => &TASKS,
        View::Memory | View::Inbox | View::Context => &[
            ("★", "pinned"),
            ("●", "written by an agent, and not reviewed yet"),
            ("◌", "pending: no other session gets it until you keep it"),
            ("◇", "proposed: nothing changes until you accept it"),
            ("✗", "archived"),
            ("•", "changed by an agent since you looked at it"),
        ],
        View::Audit => &[("✓  ✗", "succeeded, failed")],
        View::Stats => &[("▇  ▒", "calls that succeeded, and that failed")],
    }
}

fn filters(view: View) -> &'static str {
    match view {
        View::Backlog | View::Graph => {
            "status:todo,blocked  priority:P1  type:bugfix  tag:auth  plan:submitted  is:ready  is:open"
        }
        View::Memory | View::Inbox | View::Context => {
            "tag:auth  link:src/auth  task:14  since:7d  is:pinned  is:unreviewed"
        }
        View::Audit => "agent:build  tool:bash  task:14  since:2h  is:failed",
        View::Stats => "",
    }
}

pub fn page(app: &App) -> Page {
    let (theme, mut page) = (app.theme(), Page::default());
    let mut section = |title: &str, rows: &[(&str, &str)]| {
        let Some(widest) = rows.iter().map(|(keys, _)| keys.width()).max() else { return };
        let columns = (widest + 2).clamp(*KEY_COLUMNS.start(), *KEY_COLUMNS.end());
        page.heading(title, theme);
        for (keys, meaning) in rows {
            page.hanging(fit(vec![span(*keys, theme.heading)], columns), vec![span(*meaning, Style::new())]);
        }
    };
    if app.review.is_some() {
        let rows = [
            ("c enter", "Comment on the line; empty text removes the comment"),
            ("[ ] ← →", "Changes, source, rendered text or history"),
            ("esc", "Close it; comments are kept"),
        ];
        section("In a review", &rows);
    }
    for (title, commands) in SECTIONS {
        let row = |command: &'static Command| {
            let keys: Vec<String> = app.preferences.keymap.keys(command).iter().map(ToString::to_string).collect();
            (if keys.is_empty() { "(palette)".to_owned() } else { keys.join(" ") }, command.label)
        };
        let rows: Vec<_> = commands.iter().filter(|command| command.views.contains(&app.view)).map(row).collect();
        section(title, &rows.iter().map(|(keys, label)| (keys.as_str(), *label)).collect::<Vec<_>>());
    }
    section("Symbols", &[legend(app.view), &[("●  ○  ■", "in the header: a session is working, idle, held")]].concat());
    if app.view != View::Stats {
        page.heading("Searching", theme);
        page.text("Words in any order, \"a phrase\", and filters. A - before any of them negates it.", Style::new());
        page.text(filters(app.view), theme.code);
    }
    page
}
