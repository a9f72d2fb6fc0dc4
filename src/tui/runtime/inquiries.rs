//! The threads that answer slow questions, so that neither a key nor a change ever waits for one. The latest wins.

use std::cell::OnceCell;
use std::path::Path;
use std::sync::Weak;
use std::sync::mpsc::{Sender, channel};
use std::thread;
use std::time::{Duration, Instant};

use directories::BaseDirs;

use crate::model::review::ChangedFile;
use crate::project::{Personal, Project};
use crate::tui::runtime::channel::Outbox;
use crate::tui::runtime::colourer;
use crate::tui::state::compared::Compared;
use crate::tui::state::event::{Answer, Event, InboxSize, Neighbour, Question};
use crate::tui::state::first_steps::FirstSteps;
use crate::tui::widgets::diff::syntax::ColourJob;
use crate::{agent, hosts};

/// How many files git is asked for at once: a screenful first, and then enough to keep its starts few.
const FIRST_FILES: usize = 8;
const LATER_FILES: usize = 100;
const LARGE_FROM_LINES: usize = 2_000;
const LONGEST_WAIT: Duration = Duration::from_millis(100);

/// A question, and the project that it is about.
type Inquiry = (Project, Question);

/// A thread for each kind, since one may take seconds. Those of a review start with the first one.
pub struct Inquiries {
    words: Sender<String>,
    code: Sender<Inquiry>,
    stats: Sender<Inquiry>,
    projects: Sender<Inquiry>,
    first_steps: OnceCell<Sender<Inquiry>>,
    review: OnceCell<Sender<Inquiry>>,
    comments: OnceCell<Sender<Inquiry>>,
    diffs: OnceCell<Sender<Inquiry>>,
    colours: OnceCell<Sender<ColourJob>>,
    personal: Personal,
    outbox: Outbox,
}

impl Inquiries {
    pub fn start(project: &Project, personal: &Personal, outbox: &Outbox) -> Self {
        Self {
            words: start_interpreter(project.clone(), outbox.clone()),
            code: start_answerer(personal.clone(), outbox.clone()),
            stats: start_answerer(personal.clone(), outbox.clone()),
            projects: start_answerer(personal.clone(), outbox.clone()),
            first_steps: OnceCell::new(),
            review: OnceCell::new(),
            comments: OnceCell::new(),
            diffs: OnceCell::new(),
            colours: OnceCell::new(),
            personal: personal.clone(),
            outbox: outbox.clone(),
        }
    }

    pub fn colour(&self, job: ColourJob) {
        self.colours.get_or_init(|| colourer::start(self.outbox.clone())).send(job).ok();
    }

    pub fn interpret(&self, words: String) {
        self.words.send(words).ok();
    }

    pub fn ask(&self, project: Project, question: Question) {
        let start = || start_answerer(self.personal.clone(), self.outbox.clone());
        let thread = match question {
            Question::Code(_) => &self.code,
            Question::Stats { .. } => &self.stats,
            Question::Projects => &self.projects,
            Question::FirstSteps { .. } => self.first_steps.get_or_init(start),
            Question::Review(_) => self.review.get_or_init(start),
            Question::Comments(_) => self.comments.get_or_init(start),
            Question::Diffs { .. } => self.diffs.get_or_init(start),
        };
        thread.send((project, question)).ok();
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

fn start_answerer(personal: Personal, outbox: Outbox) -> Sender<Inquiry> {
    start_thread(move |(project, question)| {
        answer(&project, &personal, question, |answer| outbox.tell(Event::Answered(answer)))
    })
}

pub fn answer(project: &Project, personal: &Personal, question: Question, mut tell: impl FnMut(Answer)) {
    match question {
        Question::Code(task) => tell(Answer::Code(task.id.clone(), project.code_of(&task))),
        Question::Stats { memories, since } => tell(Answer::Stats(project.stats(&memories, since))),
        Question::FirstSteps { opens_menu } => {
            tell(Answer::FirstSteps { steps: FirstSteps::read(project), opens_menu })
        }
        Question::Review(task) => tell(Answer::Review(task.id.clone(), Box::new(project.review_of(&task)))),
        Question::Comments(task) => tell(Answer::Comments(task.id.clone(), project.comments_on_code(&task))),
        Question::Diffs { files, wanted } => {
            let (first, rest) = files.split_at(files.len().min(FIRST_FILES));
            for batch in [first].into_iter().chain(rest.chunks(LATER_FILES)) {
                compare(project, batch, &wanted, &mut tell);
            }
        }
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

fn compare(project: &Project, files: &[ChangedFile], wanted: &Weak<()>, tell: &mut impl FnMut(Answer)) {
    if wanted.strong_count() == 0 {
        return;
    }
    let contents = match project.contents_of(files) {
        Ok(contents) => contents,
        Err(error) => {
            let unread = |file: &ChangedFile| Compared::without_lines(file.clone(), format!("Not shown: {error}"));
            return tell(Answer::Diffs(files.iter().map(unread).collect()));
        }
    };
    let mut ready = Vec::new();
    let mut told_at = Instant::now();
    for (file, contents) in files.iter().zip(contents) {
        if wanted.strong_count() == 0 {
            return;
        }
        // Those that are ready need not wait for a large one.
        let is_large = file.lines.is_some_and(|lines| lines.added + lines.removed > LARGE_FROM_LINES);
        if !ready.is_empty() && (is_large || told_at.elapsed() > LONGEST_WAIT) {
            tell(Answer::Diffs(std::mem::take(&mut ready)));
            told_at = Instant::now();
        }
        ready.push(Compared::new(file.clone(), contents));
    }
    tell(Answer::Diffs(ready));
}

fn inbox_size(project: &Project) -> InboxSize {
    let (items, _) = agent::waiting_here(project, false);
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
