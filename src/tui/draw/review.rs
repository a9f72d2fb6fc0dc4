//! A plan under review, which takes the place of the view.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use crate::model::text::count;
use crate::tui::app::{App, Review, ReviewTab};
use crate::tui::draw::detail::tab_row;
use crate::tui::draw::{paint_selection, put, scrollbar};
use crate::tui::layout::inset;
use crate::tui::pages;
use crate::tui::spans::{gap, span, spread};

pub fn draw(app: &App, area: Rect, buffer: &mut Buffer) {
    let (Some(review), theme) = (&app.review, app.theme()) else { return };
    let [header, text] = Review::areas(area);
    let (header, width) = (inset(header), usize::from(inset(header).width));
    let title = app.tasks().find(&review.id).map_or("", |task| &app.tasks().tasks[task].title);
    let remark = match app.detail.files.comments.len() {
        0 => pages::plan::badge(review.plan.state(), theme).map(|(word, style)| span(word, style)),
        comments => Some(span(count(comments, "comment"), theme.warning)),
    };
    let title = vec![span(app.shown_id(&review.id), theme.accent), gap(2), span(title, theme.heading)];
    put(buffer, header, 0, spread(title, remark.into_iter().collect(), 20, width));
    put(buffer, header, 1, tab_row(review.tabs.iter().map(ReviewTab::name), review.tab, theme));
    let selection = review.selection();
    for (row, (number, line)) in
        review.lines.iter().enumerate().skip(review.scroll).take(text.height.into()).enumerate()
    {
        let cursor = if selection.contains(&number) { span("▌", theme.accent) } else { gap(1) };
        put(buffer, text, row, [vec![cursor, gap(1)], line.line.spans.clone()].concat());
        if selection.contains(&number) {
            paint_selection(app, buffer, Rect { y: text.y + row as u16, height: 1, width: text.width - 1, ..text });
        }
    }
    scrollbar(app, buffer, text, review.scroll, review.lines.len());
}
