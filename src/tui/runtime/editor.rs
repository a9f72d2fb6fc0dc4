//! Handing text to `$EDITOR`, and commits to git's pager.

use std::io;
use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use crate::error::{Error, Result};
use crate::project::{Document, Draft, Project};
use crate::tui::state::event::{CodePlace, EditJob, Event};
use crate::tui::state::message::Tone;

/// These open a file at a line when given `+12`.
const TAKE_A_LINE: [&str; 8] = ["vi", "vim", "nvim", "nano", "emacs", "emacsclient", "micro", "kak"];

/// Runs a job with `launch` as the editor. Whatever goes wrong, typed text stays on disk and the event says where.
pub fn edit(project: &Project, job: EditJob, launch: impl Fn(&Path, Option<usize>) -> Result<()>) -> Event {
    try_edit(project, job, launch).unwrap_or_else(|error| Event::failure(&error))
}

fn try_edit(project: &Project, job: EditJob, launch: impl Fn(&Path, Option<usize>) -> Result<()>) -> Result<Event> {
    let (draft, line) = match job {
        EditJob::Document(document, line) => (project.open_draft(document)?, line),
        EditJob::Conflict(draft) => (project.reopen_with_conflicts(&draft)?, None),
        EditJob::Link(link) => {
            let (path, line) = project.linked_file(&link)?;
            launch(&path, line)?;
            return Ok(Event::Notice(Tone::Success, format!("Back from {link}")));
        }
        EditJob::Code(CodePlace { path, version, line }) => {
            let line = line.map(|line| project.line_in_folder(&path, &version, line));
            launch(&project.linked_file(&path)?.0, line)?;
            return Ok(Event::Notice(Tone::Success, format!("Back from {path}")));
        }
    };
    let launched = launch(&draft.path, line);
    if !draft.is_edited() {
        draft.discard();
        launched?;
        return Ok(Event::Notice(Tone::Info, "Nothing was changed".to_owned()));
    }
    if let Err(error) = launched {
        return Ok(left_behind(project, &draft, &format!("{}, so nothing was saved", error.cause)));
    }
    if !matches!(draft.document, Document::Scratch(_)) {
        return Ok(Event::Drafted(draft));
    }
    let text = draft.text();
    draft.discard();
    Ok(Event::Edited(text?))
}

pub fn left_behind(project: &Project, draft: &Draft, why: &str) -> Event {
    Event::Notice(Tone::Warning, format!("{why}. Your text is in {}", project.draft_location(draft)))
}

pub fn left_earlier(project: &Project) -> Option<Event> {
    let drafts = project.newly_left_drafts();
    if drafts.is_empty() {
        return None;
    }
    Some(Event::Notice(Tone::Warning, format!("Text that was not saved is in {}", drafts.join(", "))))
}

fn chosen_editor() -> String {
    for name in ["VISUAL", "EDITOR"] {
        if let Ok(editor) = std::env::var(name)
            && !editor.trim().is_empty()
        {
            // A backslash escapes nothing on Windows, which takes either slash in a path.
            return if cfg!(windows) { editor.replace('\\', "/") } else { editor };
        }
    }
    if cfg!(windows) { "notepad".to_owned() } else { "vi".to_owned() }
}

/// Splits the variable as a shell would, but runs none, so that a file's name is never a command.
pub fn launch(path: &Path, line: Option<usize>) -> Result<()> {
    let editor = chosen_editor();
    let words = if Path::new(&editor).is_file() { Some(vec![editor.clone()]) } else { shlex::split(&editor) };
    let failure = |cause: String| Error::new(cause).hint("set $EDITOR to an editor, such as nano or \"code --wait\"");
    let Some([program, arguments @ ..]) = words.as_deref() else {
        return Err(failure(format!("cannot make sense of the editor {editor}")));
    };
    let takes_a_line =
        Path::new(program).file_stem().is_some_and(|name| TAKE_A_LINE.iter().any(|known| name == *known));
    let mut command = Command::new(program);
    command.args(arguments);
    if takes_a_line && let Some(line) = line {
        command.arg(format!("+{line}"));
    }
    match command.arg(path).status() {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(Error::new(format!("{program} ended with {status}"))),
        Err(error) => Err(failure(format!("cannot start {program}: {error}"))),
    }
}

/// A pager that does not wait, such as `cat`, would only flash.
pub fn page(project: &Project, hash: &str) -> Result<()> {
    const GLANCE: Duration = Duration::from_millis(300);
    let start = Instant::now();
    project.commits().page(hash)?;
    if start.elapsed() < GLANCE {
        writeln!(io::stdout(), "\nPress Enter to return.")?;
        io::stdin().read_line(&mut String::new())?;
    }
    Ok(())
}
