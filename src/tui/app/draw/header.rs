//! The top of the screen: the project, its running sessions, and the views' tabs.

use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Modifier, Style};

use crate::model::activity::audit::PERSON;
use crate::model::text::count;
use crate::model::time;
use crate::tui::action::Action;
use crate::tui::app::App;
use crate::tui::app::browser::Browser;
use crate::tui::app::draw::sessions;
use crate::tui::keymap::Key;
use crate::tui::state::layout::Layout;
use crate::tui::state::scene::{Scene, Shared};
use crate::tui::theme::Theme;
use crate::tui::view::View;
use crate::tui::views::model::{TabCount, ViewModel};
use crate::tui::views::queue;
use crate::tui::widgets::area::{inset, skip_columns};
use crate::tui::widgets::paint::{put, put_rule};
use crate::tui::widgets::spans;
use crate::tui::widgets::spans::{Spans, gap, span, spread};

const WIDE_FROM_COLUMNS: u16 = 80;
const RAISED_DIGITS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";

#[derive(Clone, Copy)]
struct TabStyle {
    has_totals: bool,
    gap: usize,
    /// Of a name, for the view that shows and for the others.
    shown_letters: usize,
    other_letters: usize,
    has_keys: bool,
}

const WHOLE: TabStyle =
    TabStyle { has_totals: false, gap: 1, shown_letters: usize::MAX, other_letters: usize::MAX, has_keys: true };
/// The tabs give up one thing after another as the screen narrows.
const TAB_STYLES: [TabStyle; 8] = [
    TabStyle { has_totals: true, gap: 3, ..WHOLE },
    TabStyle { has_totals: true, gap: 2, ..WHOLE },
    TabStyle { gap: 2, ..WHOLE },
    WHOLE,
    TabStyle { other_letters: 3, ..WHOLE },
    TabStyle { shown_letters: 3, other_letters: 3, ..WHOLE },
    TabStyle { shown_letters: 2, other_letters: 2, ..WHOLE },
    TabStyle { shown_letters: 2, other_letters: 2, has_keys: false, ..WHOLE },
];

struct ViewTab {
    view: View,
    columns: Range<usize>,
    label: Spans,
}

fn tabs(browser: &Browser, shared: &Shared) -> Vec<ViewTab> {
    let mut tabs = Vec::new();
    for style in TAB_STYLES {
        tabs.clear();
        let mut start = 1;
        for &view in browser.view().tabs(shared.data.has_queue()) {
            let label = tab_label(view, style, browser, shared);
            let end = start + spans::width(&label);
            tabs.push(ViewTab { view, columns: start..end, label });
            start = end + style.gap;
        }
        if start - style.gap < shared.size.width.into() {
            break;
        }
    }
    tabs
}

/// Its key is raised, so that it does not read as a count.
fn tab_label(view: View, tab_style: TabStyle, browser: &Browser, shared: &Shared) -> Spans {
    let theme = &shared.preferences.theme;
    let mut label = Vec::new();
    if tab_style.has_keys
        && let Some(key) = shared.preferences.keymap.key(Action::Show(view))
        && let Some((_, raised)) = ('0'..='9').zip(RAISED_DIGITS.chars()).find(|(digit, _)| key == Key::letter(*digit))
    {
        label.push(span(raised.to_string(), theme.accent));
    }
    let (letters, style) = if view == browser.view() {
        (tab_style.shown_letters, theme.heading.patch(theme.accent))
    } else {
        (tab_style.other_letters, Style::new())
    };
    label.push(span(view.title().chars().take(letters).collect::<String>(), style));
    match browser.views.get(view).tab_count(&shared.data) {
        TabCount::Waiting(number) => label.push(span(format!(" {number}"), theme.heading.patch(theme.warning))),
        TabCount::Total(number) if tab_style.has_totals => label.push(span(format!(" {number}"), theme.muted)),
        TabCount::Total(_) | TabCount::None => {}
    }
    label
}

pub fn view_at(browser: &Browser, shared: &Shared, column: u16) -> Option<View> {
    let tab = tabs(browser, shared).into_iter().find(|tab| tab.columns.contains(&column.into()))?;
    Some(tab.view)
}

pub fn draw(app: &App, layout: &Layout, buffer: &mut Buffer) {
    let App { name: project_name, browser, shared, .. } = app;
    let scene = browser.scene(shared);
    let theme = scene.theme;
    let title_area = inset(layout.title);
    let name = vec![span("meridian", theme.heading), span(" · ", theme.muted), span(project_name, Style::new())];
    put(buffer, title_area, 0, spread(name, attention(app, &scene), 20, title_area.width.into()));
    draw_sessions(&scene, inset(layout.sessions), buffer);

    put_rule(buffer, inset(layout.top_rule), theme.rule);
    let mut underline = 0..0;
    for tab in tabs(browser, shared) {
        put(buffer, skip_columns(layout.tabs, tab.columns.start), 0, tab.label);
        if tab.view == browser.view() {
            underline = tab.columns;
        }
    }
    let heavy = span("━".repeat(underline.len()), theme.accent.remove_modifier(Modifier::DIM));
    put(buffer, skip_columns(layout.top_rule, underline.start), 0, vec![heavy]);
    draw_modes(&modes(browser.model(), &scene), underline, layout.top_rule, theme, buffer);
}

/// The switches that are not in their usual position.
fn modes(view: &dyn ViewModel, scene: &Scene<'_>) -> Vec<String> {
    let mut modes = Vec::new();
    let marked = scene.pane.list.marked().len();
    if marked > 0 {
        modes.push(format!("{marked} marked"));
    }
    if scene.pane.shows_archive {
        modes.push("archived".to_owned());
    }
    modes.extend(view.modes(scene));
    modes
}

/// At the right end of the rule, or at its left if that leaves more room beside the underline.
fn draw_modes(modes: &[String], underline: Range<usize>, rule: Rect, theme: &Theme, buffer: &mut Buffer) {
    if modes.is_empty() {
        return;
    }
    let label = vec![gap(1), span(modes.join(" · "), theme.muted), gap(1)];
    let end = usize::from(inset(rule).width);
    let room_before = underline.start.saturating_sub(3);
    let room_after = end.saturating_sub(underline.end + 1);
    if room_after < spans::width(&label) && room_before > room_after {
        put(buffer, skip_columns(rule, 2), 0, spans::cut(label, room_before));
    } else {
        let label = spans::cut(label, room_after);
        put(buffer, skip_columns(rule, end - spans::width(&label)), 0, label);
    }
}

/// The last row counts those that have none of their own.
fn draw_sessions(scene: &Scene<'_>, area: Rect, buffer: &mut Buffer) {
    let Scene { data, theme, .. } = *scene;
    let in_sight = usize::from(area.height).saturating_sub(data.has_queue().into());
    let mut rows = sessions::rows(scene, area.width.into(), in_sight);
    if let Some(id) = &data.overview.next_task {
        let line = vec![
            span("→ ", theme.accent),
            span(data.shown_id(id), theme.accent),
            span(" waits for the next session", theme.muted),
        ];
        rows.push((line, String::new()));
    }
    if data.has_queue() {
        // It comes before the rows that have no room.
        let place = rows.len().min(usize::from(area.height).saturating_sub(1));
        rows.insert(place, (queue::summary(scene), String::new()));
    }
    let height = usize::from(area.height);
    let hidden = rows.len().saturating_sub(height);
    for (row, (line, when)) in rows.into_iter().enumerate() {
        let right = if hidden > 0 && row + 1 == height { format!("+{hidden} more") } else { when };
        let right = if right.is_empty() { Vec::new() } else { vec![span(right, theme.muted)] };
        put(buffer, area, row, spread(line, right, 30, area.width.into()));
    }
}

/// Checks that run, blocked tasks, problems and unread changes, and where there is room the last thing that happened.
fn attention(app: &App, scene: &Scene<'_>) -> Spans {
    let Scene { data, theme, .. } = *scene;
    let mut parts = Vec::new();
    if let Some(activity) = app.checking.activity() {
        parts.push(vec![span(activity, theme.accent)]);
    }
    let blocked = app.browser.views.inbox.count_blocked();
    if blocked > 0 {
        parts.push(vec![span(format!("⊘ {blocked} blocked"), theme.warning)]);
    }
    let problems = data.faults.iter().filter(|fault| fault.counts()).count();
    if problems > 0 {
        parts.push(vec![span(format!("{} {}", scene.key(Action::Problems), count(problems, "fault")), theme.error)]);
    }
    let unread = scene.unread().count();
    if unread > 0 {
        parts.push(vec![span(format!("• {unread} unread"), theme.accent)]);
    }
    // A running session has a row of its own for that.
    if data.overview.running.is_empty()
        && (parts.is_empty() || app.shared.size.width >= WIDE_FROM_COLUMNS)
        && let Some(entry) = data.audit.entries.last()
        && let Some(at) = entry.time
    {
        let actor = if entry.agent == PERSON { "you" } else { &entry.agent };
        parts.push(vec![span(format!("{actor} acted {}", time::ago(at, scene.now)), theme.muted)]);
    }
    spans::dotted(parts, theme)
}
