//! The threads that answer slow questions, so that neither a key nor a change ever waits for one. The latest wins.

use std::sync::mpsc::{Sender, channel};
use std::thread;

use directories::BaseDirs;

use crate::agent;
use crate::hosts;
use crate::project::Personal;
use crate::project::Project;
use crate::tui::app::{Answer, Event, Neighbour, Question};
use crate::tui::session::channel::Outbox;

/// A thread for each kind, since one may take seconds.
pub struct Inquiries {
    words: Sender<String>,
    questions: [Sender<Question>; 3],
}

fn start<Asked: Send + 'static>(answer: impl Fn(Asked) + Send + 'static) -> Sender<Asked> {
    let (sender, queue) = channel();
    thread::spawn(move || queue.iter().for_each(|first| answer(queue.try_iter().last().unwrap_or(first))));
    sender
}

impl Inquiries {
    pub fn start(project: &Project, personal: &Personal, outbox: &Outbox) -> Self {
        let questions = [(); 3].map(|()| {
            let (project, personal, outbox) = (project.clone(), personal.clone(), outbox.clone());
            start(move |question| answer(&project, &personal, question, |answer| outbox.tell(Event::Answered(answer))))
        });
        let (project, outbox) = (project.clone(), outbox.clone());
        let words =
            start(move |words: String| outbox.tell(Event::Interpreted { meaning: project.meaning_of(&words), words }));
        Self { words, questions }
    }

    pub fn interpret(&self, words: String) {
        self.words.send(words).ok();
    }

    pub fn ask(&self, question: Question) {
        let thread = match question {
            Question::Code(_) => 0,
            Question::Stats(..) => 1,
            Question::Projects => 2,
        };
        self.questions[thread].send(question).ok();
    }
}

pub fn answer(project: &Project, personal: &Personal, question: Question, mut tell: impl FnMut(Answer)) {
    match question {
        Question::Code(task) => tell(Answer::Code(task.id.clone(), project.code_of(&task))),
        Question::Stats(memories, since) => tell(Answer::Stats(project.stats(&memories, since))),
        Question::Projects => {
            let projects = Project::all_known(Some(project), personal, project.actor(), hosts::ALL);
            let mut listed: Vec<Neighbour> = projects.iter().map(neighbour).collect();
            tell(Answer::Projects(listed.clone()));
            for (position, project) in projects.iter().enumerate() {
                let (items, _) = agent::waiting(project, false);
                listed[position].waiting = Some((items.len(), items.iter().any(|item| item.holds.is_some())));
                tell(Answer::Projects(listed.clone()));
            }
        }
    }
}

fn neighbour(project: &Project) -> Neighbour {
    let root = project.root().to_owned();
    let in_home =
        BaseDirs::new().and_then(|user| Some(std::path::Path::new("~").join(root.strip_prefix(user.home_dir()).ok()?)));
    Neighbour {
        label: project.label(),
        place: in_home.as_ref().unwrap_or(&root).display().to_string(),
        waiting: None,
        root,
    }
}
