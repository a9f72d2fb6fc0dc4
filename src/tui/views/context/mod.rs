//! What an agent is given: the sections of its block, and the memories that are in it or did not fit.
//!
//! A row's position is among the view's own entries, since it mixes sections with memories.

mod commands;
mod rows;
mod sizes;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use crate::agent::{Block, Overview};
use crate::model::activity::presence::Running;
use crate::model::memory::Memory;
use crate::project::{Document, Request};
use crate::tui::action::Action;
use crate::tui::state::data::{Change, Data, Subject};
use crate::tui::state::detail::{Description, RowDescription};
use crate::tui::state::event::Effect;
use crate::tui::state::layout::{Layout, Shape, Strip};
use crate::tui::state::pane::Pane;
use crate::tui::state::response::{Offer, Response};
use crate::tui::state::scene::Scene;
use crate::tui::theme::Theme;
use crate::tui::views::common::empty::EmptyText;
use crate::tui::views::common::links::RowLinks;
use crate::tui::views::common::mixed_search::MixedSearch;
use crate::tui::views::common::references;
use crate::tui::views::common::rows::{ItemText, draw_list};
use crate::tui::views::context::commands::ContextCommand;
use crate::tui::views::context::rows::Entry;
use crate::tui::views::memory::rows::{When, memory_line};
use crate::tui::views::model::{RowSource, ViewHelp, ViewModel};
use crate::tui::views::tasks::plan;
use crate::tui::views::{memory, tasks};
use crate::tui::widgets::page::Page;
use crate::tui::widgets::paint::put;
use crate::tui::widgets::spans::span;

/// Whose context shows.
#[derive(Default)]
enum Session {
    #[default]
    FirstRunning,
    /// By its id. Once it has ended, a new one shows.
    Running(String),
    New,
}

#[derive(Default)]
pub struct ContextView {
    session: Session,
    entries: Vec<Entry>,
}

impl ContextView {
    /// Among the overview's blocks, where a new session's follows those of the running ones.
    fn place(&self, overview: &Overview) -> usize {
        let new_session = overview.running.len();
        match &self.session {
            Session::FirstRunning => 0,
            Session::Running(id) => {
                overview.running.iter().position(|session| session.id == *id).unwrap_or(new_session)
            }
            Session::New => new_session,
        }
    }

    fn block<'a>(&self, overview: &'a Overview) -> Option<&'a Block> {
        overview.contexts.as_ref()?.get(self.place(overview))
    }

    fn running<'a>(&self, overview: &'a Overview) -> Option<&'a Running> {
        overview.running.get(self.place(overview))
    }

    fn next_session(&mut self, overview: &Overview) {
        let place = (self.place(overview) + 1) % (overview.running.len() + 1);
        self.session = match overview.running.get(place) {
            Some(session) => Session::Running(session.id.clone()),
            None => Session::New,
        };
    }

    fn selected_entry(&self, scene: &Scene<'_>) -> Option<Entry> {
        Some(self.entries[scene.selected()?])
    }

    fn selected_memory<'a>(&self, scene: &Scene<'a>) -> Option<&'a Memory> {
        match self.selected_entry(scene)? {
            Entry::Memory(position) => Some(scene.data.memory(position)),
            Entry::Section(_) => None,
        }
    }

    /// The file behind the selected section, from `.meridian/`.
    fn selected_guide<'a>(&self, scene: &Scene<'a>) -> Option<&'a str> {
        let Entry::Section(position) = self.selected_entry(scene)? else { return None };
        let section = &self.block(&scene.data.overview)?.sections[position];
        if section.is_guide { Some(&section.name) } else { None }
    }

    fn describe_memory(&self, memory: &Memory, scene: &Scene<'_>) -> Description {
        let mut page = Page::default();
        if let Some(session) = self.running(&scene.data.overview)
            && let Some(recalled) = session.recalled.iter().find(|recalled| recalled.id == memory.id)
        {
            page.text(&format!("Recalled because {}", recalled.why), scene.theme.accent);
            page.space();
        }
        page.append(memory::detail::text_page(memory, scene));
        memory::detail::describe_with(memory, Vec::new(), references::after_unseen(&memory.id, page, scene), scene)
    }
}

fn describe_section(block: &Block, position: usize, theme: &Theme) -> Description {
    let section = &block.sections[position];
    let size = format!("{} characters with its heading, as the agent gets it", section.chars);
    Description::Row(RowDescription {
        title: vec![span(&section.name, theme.heading)],
        facts: vec![span(size, theme.muted)],
        tabs: Vec::new(),
        page: plan::source(block.section_text(section), theme),
    })
}

impl ViewModel for ContextView {
    fn take_in(&mut self, change: Change, _: &Data, _: &mut Vec<Effect>) -> bool {
        change == Change::Overview
    }

    fn refresh(&mut self, pane: &mut Pane, source: &RowSource<'_>, _: &mut Vec<Effect>) {
        let data = source.data;
        let search = MixedSearch::of(pane, data, source.now);
        let listing = match self.block(&data.overview) {
            Some(block) => rows::list(block, self.running(&data.overview), data.memories(), &search),
            None => rows::Listing::default(),
        };
        self.entries = listing.entries;
        let found = search.into_found(&listing.rows);
        pane.set_rows(listing.rows, found);
    }

    fn subject(&self, position: usize) -> Option<Subject> {
        match self.entries[position] {
            Entry::Memory(memory) => Some(Subject::Memory(memory)),
            Entry::Section(_) => None,
        }
    }

    fn offer(&self, action: Action, scene: &Scene<'_>) -> Option<Offer> {
        let offer = match ContextCommand::of(action, self.selected_entry(scene))? {
            ContextCommand::ChooseProjectType | ContextCommand::ToggleTdd => Offer::Available,
            ContextCommand::NextSession => {
                Offer::only_if(!scene.data.overview.running.is_empty(), "no session is running")
            }
            ContextCommand::Memory(command) => command.offer(self.selected_memory(scene), scene),
            ContextCommand::EditGuide => {
                Offer::only_if(self.selected_guide(scene).is_some(), "this section is not a guide")
            }
            ContextCommand::PinSection => Offer::refused("only a memory can be pinned"),
            ContextCommand::ArchiveSection => Offer::refused("this cannot be archived from here"),
        };
        Some(offer)
    }

    fn run(&mut self, action: Action, scene: &Scene<'_>) -> Option<Response> {
        let overview = &scene.data.overview;
        let response = match ContextCommand::of(action, self.selected_entry(scene))? {
            ContextCommand::ChooseProjectType => Response::picker(commands::project_type_menu(&overview.settings)),
            ContextCommand::ToggleTdd => Response::perform(Request::Configure {
                project_type: None,
                tdd_mode: Some(!overview.settings.tdd_mode),
            }),
            ContextCommand::NextSession => {
                self.next_session(overview);
                Response::Refresh
            }
            ContextCommand::Memory(command) => command.run(self.selected_memory(scene), scene),
            ContextCommand::EditGuide => {
                Response::edit(Document::File { file: self.selected_guide(scene)?.to_owned(), task: None }, None)
            }
            ContextCommand::PinSection | ContextCommand::ArchiveSection => Response::Nothing,
        };
        Some(response)
    }

    fn follow(&self, position: usize, scene: &Scene<'_>) -> Response {
        let links = match self.entries[position] {
            Entry::Memory(position) => {
                let memory = scene.data.memory(position);
                memory::detail::row_links(memory, scene.data.memories()).starting_with(&memory.id)
            }
            Entry::Section(_) => RowLinks::default(),
        };
        links.follow(scene)
    }

    fn text_to_copy(&self, position: usize, scene: &Scene<'_>) -> String {
        match (self.entries[position], self.block(&scene.data.overview)) {
            (Entry::Memory(memory), _) => scene.data.memory(memory).summary.clone(),
            (Entry::Section(section), Some(block)) => block.section_text(&block.sections[section]).to_owned(),
            (Entry::Section(_), None) => String::new(),
        }
    }

    fn shape(&self) -> Shape {
        Shape { list_percent_beside: Some(46), strip: Strip::AboveList, ..Shape::LIST }
    }

    fn draw(&self, scene: &Scene<'_>, layout: &Layout, buffer: &mut Buffer) {
        let Some(block) = self.block(&scene.data.overview) else { return };
        draw_list(scene, layout.list, buffer, |position, width| {
            let spans = match self.entries[position] {
                Entry::Memory(memory) => memory_line(scene.data.memory(memory), When::Day, width, scene),
                Entry::Section(section) => sizes::section_line(block, section, width, scene),
            };
            ItemText { subject: self.subject(position), spans }
        });
    }

    fn draw_strip(&self, scene: &Scene<'_>, area: Rect, buffer: &mut Buffer) {
        let overview = &scene.data.overview;
        if let Some(block) = self.block(overview) {
            let width = usize::from(area.width.saturating_sub(1));
            put(buffer, area, 0, sizes::total_line(block, &overview.settings, width, scene.theme));
        }
    }

    fn describe(&self, scene: &Scene<'_>, _: usize) -> Description {
        match (self.selected_entry(scene), self.block(&scene.data.overview)) {
            (Some(Entry::Memory(position)), _) => self.describe_memory(scene.data.memory(position), scene),
            (Some(Entry::Section(position)), Some(block)) => describe_section(block, position, scene.theme),
            (Some(Entry::Section(_)), None) | (None, _) => Description::EMPTY,
        }
    }

    fn empty_text(&self, scene: &Scene<'_>) -> EmptyText {
        if scene.data.overview.contexts.is_none() {
            EmptyText::new("Reading the guides…", "")
        } else if scene.pane.has_search() {
            EmptyText::no_matches(scene)
        } else {
            tasks::empty_text(scene)
        }
    }

    fn modes(&self, scene: &Scene<'_>) -> Vec<String> {
        match self.running(&scene.data.overview) {
            Some(session) => vec![format!("for {}", session.agent)],
            None => vec!["for a new session".to_owned()],
        }
    }

    fn help(&self) -> ViewHelp {
        memory::HELP
    }
}
