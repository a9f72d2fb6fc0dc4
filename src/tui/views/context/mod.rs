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
use crate::model::activity::worktree::Site;
use crate::model::guide::GuideSection;
use crate::model::memory::Memory;
use crate::model::settings::SettingsEdit;
use crate::project::{CODE_GUIDE, Document, Request};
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
    /// Of this worktree, if it has one.
    #[default]
    FirstRunning,
    /// By its id. Once it has ended, a new one shows.
    Running(String),
    New,
}

#[derive(Default)]
pub struct ContextView {
    session: Session,
    /// The one that the entries were worked out for. Their positions are among the data of its site.
    shown: Option<Running>,
    entries: Vec<Entry>,
}

impl ContextView {
    /// Nothing while a new session's context shows.
    fn running<'a>(&self, overview: &'a Overview) -> Option<&'a Running> {
        let mut running = overview.running.iter();
        match &self.session {
            Session::FirstRunning => running.min_by_key(|session| session.site != Site::Here),
            Session::Running(id) => running.find(|session| session.id == *id),
            Session::New => None,
        }
    }

    fn next_session(&mut self, overview: &Overview) {
        let place = overview.running.iter().position(|session| Some(session) == self.shown.as_ref());
        self.session = match overview.running.get(place.map_or(0, |place| place + 1)) {
            Some(session) => Session::Running(session.id.clone()),
            None => Session::New,
        };
    }

    /// Of the context that shows.
    fn site(&self) -> Site {
        self.shown.as_ref().map(|session| session.site.clone()).unwrap_or_default()
    }

    /// `overview` is that of its site.
    fn block<'a>(&self, overview: &'a Overview) -> Option<&'a Block> {
        let contexts = overview.contexts.as_ref()?;
        match &self.shown {
            Some(session) => contexts.running.get(&session.id),
            None => Some(&contexts.new),
        }
    }

    fn selected_entry(&self, scene: &Scene<'_>) -> Option<Entry> {
        Some(self.entries[scene.selected()?])
    }

    fn selected_memory<'a>(&self, scene: &Scene<'a>) -> Option<&'a Memory> {
        match self.selected_entry(scene)? {
            Entry::Memory(position) => Some(scene.data.memory(position)),
            Entry::Section(_) | Entry::GuideSection(_) => None,
        }
    }

    fn selected_guide_section<'a>(&self, scene: &Scene<'a>) -> Option<&'a GuideSection> {
        let Entry::GuideSection(position) = self.selected_entry(scene)? else { return None };
        guide(&scene.data.overview).get(position)
    }

    /// The file behind the selected section, from `.meridian/`.
    fn selected_guide<'a>(&self, scene: &Scene<'a>) -> Option<&'a str> {
        let position = match self.selected_entry(scene)? {
            Entry::Section(position) => position,
            Entry::GuideSection(_) => return Some(CODE_GUIDE),
            Entry::Memory(_) => return None,
        };
        let section = &self.block(&scene.data.overview)?.sections[position];
        if section.is_guide { Some(&section.name) } else { None }
    }

    fn describe_memory(&self, memory: &Memory, scene: &Scene<'_>) -> Description {
        let mut page = Page::default();
        if let Some(session) = &self.shown
            && let Some(recalled) = session.recalled.iter().find(|recalled| recalled.id == memory.id)
        {
            page.text(&format!("Recalled because {}", recalled.why), scene.theme.accent);
            page.space();
        }
        page.append(memory::detail::text_page(memory, scene));
        memory::detail::describe_with(memory, Vec::new(), references::after_unseen(&memory.id, page, scene), scene)
    }
}

fn guide(overview: &Overview) -> &[GuideSection] {
    overview.contexts.as_ref().map_or(&[], |contexts| &contexts.guide)
}

fn describe_guide_section(section: &GuideSection, theme: &Theme) -> Description {
    let fate = if section.is_sent { "sent with every request" } else { "not sent" };
    Description::Row(RowDescription {
        title: vec![span(&section.heading, theme.heading)],
        facts: vec![span(format!("{} characters of {CODE_GUIDE}, {fate}", section.text.chars().count()), theme.muted)],
        tabs: Vec::new(),
        page: plan::source(&section.text, theme),
    })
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
        self.shown = self.running(&source.data.overview).cloned();
        let data = source.data.at(&self.site()).unwrap_or(source.data);
        let search = MixedSearch::of(pane, data, source.now);
        let listing = match self.block(&data.overview) {
            Some(block) => rows::list(block, guide(&data.overview), self.shown.as_ref(), data.memories(), &search),
            None => rows::Listing::default(),
        };
        self.entries = listing.entries;
        let found = search.into_found(&listing.rows);
        pane.set_rows(listing.rows, found);
    }

    fn subject(&self, position: usize) -> Option<Subject> {
        let (site, subject) = self.origin(position);
        if site == Site::Here { subject } else { None }
    }

    fn origin(&self, position: usize) -> (Site, Option<Subject>) {
        match self.entries[position] {
            Entry::Memory(memory) => (self.site(), Some(Subject::Memory(memory))),
            Entry::Section(_) | Entry::GuideSection(_) => (self.site(), None),
        }
    }

    fn offer(&self, action: Action, scene: &Scene<'_>) -> Option<Offer> {
        let has_sessions = !scene.data.overview.running.is_empty();
        let scene = &scene.at(&self.site());
        let offer = match ContextCommand::of(action, self.selected_entry(scene))? {
            ContextCommand::ChooseProjectType | ContextCommand::ToggleTdd => Offer::Available,
            ContextCommand::NextSession => Offer::only_if(has_sessions, "no session is running"),
            ContextCommand::Memory(command) => command.offer(self.selected_memory(scene), scene),
            ContextCommand::EditGuide => {
                Offer::only_if(self.selected_guide(scene).is_some(), "this section is not a guide")
            }
            ContextCommand::PinSection => Offer::refused("only a memory can be pinned"),
            ContextCommand::ArchiveSection => Offer::refused("only the sections under CODE GUIDE can be switched off"),
            ContextCommand::SwitchGuideSection => match self.selected_guide_section(scene)? {
                section if section.is_floor() => Offer::refused("the security floor is always sent"),
                section => Offer::Worded(if section.is_sent { "switch off" } else { "switch on" }),
            },
        };
        Some(offer)
    }

    fn run(&mut self, action: Action, scene: &Scene<'_>) -> Option<Response> {
        let all_sites = &scene.data.overview;
        let scene = &scene.at(&self.site());
        let overview = &scene.data.overview;
        let response = match ContextCommand::of(action, self.selected_entry(scene))? {
            ContextCommand::ChooseProjectType => Response::picker(commands::project_type_menu(&overview.settings)),
            ContextCommand::ToggleTdd => Response::perform(Request::Configure(SettingsEdit {
                tdd_mode: Some(!overview.settings.tdd_mode),
                ..SettingsEdit::default()
            })),
            ContextCommand::SwitchGuideSection => {
                Response::perform(commands::switching(self.selected_guide_section(scene)?))
            }
            ContextCommand::NextSession => {
                self.next_session(all_sites);
                Response::Refresh
            }
            ContextCommand::Memory(command) => command.run(self.selected_memory(scene), scene),
            ContextCommand::EditGuide => {
                Response::edit(Document::File { file: self.selected_guide(scene)?.to_owned(), task: None }, None)
            }
            ContextCommand::PinSection | ContextCommand::ArchiveSection => Response::Nothing,
        };
        Some(response.at(&self.site()))
    }

    fn follow(&self, position: usize, scene: &Scene<'_>) -> Response {
        let scene = &scene.at(&self.site());
        let links = match self.entries[position] {
            Entry::Memory(position) => {
                let memory = scene.data.memory(position);
                memory::detail::row_links(memory, scene.data.memories()).starting_with(&memory.id)
            }
            Entry::Section(_) | Entry::GuideSection(_) => RowLinks::default(),
        };
        links.follow(scene).at(&self.site())
    }

    fn text_to_copy(&self, position: usize, scene: &Scene<'_>) -> String {
        let scene = &scene.at(&self.site());
        match (self.entries[position], self.block(&scene.data.overview)) {
            (Entry::Memory(memory), _) => scene.data.memory(memory).summary.clone(),
            (Entry::Section(section), Some(block)) => block.section_text(&block.sections[section]).to_owned(),
            (Entry::GuideSection(section), _) => guide(&scene.data.overview)[section].text.clone(),
            (Entry::Section(_), None) => String::new(),
        }
    }

    fn shape(&self) -> Shape {
        Shape { list_percent_beside: Some(46), strip: Strip::AboveList, ..Shape::LIST }
    }

    fn draw(&self, scene: &Scene<'_>, layout: &Layout, buffer: &mut Buffer) {
        let scene = &scene.at(&self.site());
        let Some(block) = self.block(&scene.data.overview) else { return };
        draw_list(scene, layout.list, buffer, |position, width| {
            let spans = match self.entries[position] {
                Entry::Memory(memory) => memory_line(scene.data.memory(memory), When::Day, width, scene),
                Entry::Section(section) => sizes::section_line(block, section, width, scene),
                Entry::GuideSection(section) => {
                    sizes::guide_section_line(&guide(&scene.data.overview)[section], width, scene)
                }
            };
            ItemText { subject: self.subject(position), spans }
        });
    }

    fn draw_strip(&self, scene: &Scene<'_>, area: Rect, buffer: &mut Buffer) {
        let scene = &scene.at(&self.site());
        let overview = &scene.data.overview;
        if let Some(block) = self.block(overview) {
            let width = usize::from(area.width.saturating_sub(1));
            put(buffer, area, 0, sizes::total_line(block, &overview.settings, width, scene.theme));
        }
    }

    fn describe(&self, scene: &Scene<'_>, _: usize) -> Description {
        let scene = &scene.at(&self.site());
        match (self.selected_entry(scene), self.block(&scene.data.overview)) {
            (Some(Entry::Memory(position)), _) => self.describe_memory(scene.data.memory(position), scene),
            (Some(Entry::Section(position)), Some(block)) => describe_section(block, position, scene.theme),
            (Some(Entry::GuideSection(position)), _) => {
                describe_guide_section(&guide(&scene.data.overview)[position], scene.theme)
            }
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
        let overview = &scene.data.overview;
        match &self.shown {
            Some(session) if overview.has_sessions_elsewhere => {
                vec![format!("for @{} {}", session.worktree.name(), session.topic)]
            }
            Some(session) if overview.running.len() > 1 => vec![format!("for {}: {}", session.agent, session.topic)],
            Some(session) => vec![format!("for {}", session.agent)],
            None => vec!["for a new session".to_owned()],
        }
    }

    fn help(&self) -> ViewHelp {
        memory::HELP
    }
}
