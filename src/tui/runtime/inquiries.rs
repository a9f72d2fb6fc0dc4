//! The threads that answer slow questions, so that neither a key nor a change ever waits for one. The latest wins.

use std::path::Path;
use std::sync::mpsc::{Sender, channel};
use std::thread;

use directories::BaseDirs;

use crate::project::{Personal, Project};
use crate::tui::runtime::channel::Outbox;
use crate::tui::state::event::{Answer, Event, InboxSize, Neighbour, Question};
use crate::{agent, hosts};

/// A thread for each kind, since one may take seconds.
pub struct Inquiries {
    words: Sender<String>,
    code: Sender<Question>,
    stats: Sender<Question>,
    projects: Sender<Question>,
}

impl Inquiries {
    pub fn start(project: &Project, personal: &Personal, outbox: &Outbox) -> Self {
        Self {
            words: start_interpreter(project.clone(), outbox.clone()),
            code: start_answerer(project.clone(), personal.clone(), outbox.clone()),
            stats: start_answerer(project.clone(), personal.clone(), outbox.clone()),
            projects: start_answerer(project.clone(), personal.clone(), outbox.clone()),
        }
    }

    pub fn interpret(&self, words: String) {
        self.words.send(words).ok();
    }

    pub fn ask(&self, question: Question) {
        let thread = match question {
            Question::Code(_) => &self.code,
            Question::Stats { .. } => &self.stats,
            Question::Projects => &self.projects,
        };
        thread.send(question).ok();
    }
}

/// Of the questions that came while it was busy, the thread answers only the last.
fn start_thread<Asked: Send + 'static>(answer: impl Fn(Asked) + Send + 'static) -> Sender<Asked> {
    let (sender, queue) = channel();
    thread::spawn(move || {
        while let Ok(first) = queue.recv() {
            answer(queue.try_iter().last().unwrap_or(first));
        }
    });
    sender
}

fn start_interpreter(project: Project, outbox: Outbox) -> Sender<String> {
    start_thread(move |words: String| outbox.tell(Event::Interpreted { meaning: project.meaning_of(&words), words }))
}

fn start_answerer(project: Project, personal: Personal, outbox: Outbox) -> Sender<Question> {
    start_thread(move |question| answer(&project, &personal, question, |answer| outbox.tell(Event::Answered(answer))))
}

pub fn answer(project: &Project, personal: &Personal, question: Question, mut tell: impl FnMut(Answer)) {
    match question {
        Question::Code(task) => tell(Answer::Code(task.id.clone(), project.code_of(&task))),
        Question::Stats { memories, since } => tell(Answer::Stats(project.stats(&memories, since))),
        Question::Projects => {
            let projects = Project::all_known(Some(project), personal, project.actor(), hosts::ALL);
            let mut listed: Vec<Neighbour> = projects.iter().map(neighbour).collect();
            tell(Answer::Projects(listed.clone()));
            for (position, project) in projects.iter().enumerate() {
                listed[position].inbox = Some(inbox_size(project));
                tell(Answer::Projects(listed.clone()));
            }
        }
    }
}

fn inbox_size(project: &Project) -> InboxSize {
    let (items, _) = agent::waiting(project, false);
    InboxSize { items: items.len(), holds_an_agent: items.iter().any(|item| item.holds.is_some()) }
}

fn neighbour(project: &Project) -> Neighbour {
    let root = project.root().to_owned();
    let mut place = root.clone();
    if let Some(user) = BaseDirs::new()
        && let Ok(in_home) = root.strip_prefix(user.home_dir())
    {
        place = Path::new("~").join(in_home);
    }
    Neighbour { label: project.label(), place: place.display().to_string(), inbox: None, root }
}
