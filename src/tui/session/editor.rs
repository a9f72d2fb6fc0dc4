//! Handing text to `$EDITOR`, and commits to git's pager.

use std::io;
use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use crate::error::{Error, Result};
use crate::project::{Document, Draft, Project};
use crate::tui::app::{EditJob, Event, Tone};

/// These open a file at a line when given `+12`.
const TAKE_A_LINE: [&str; 8] = ["vi", "vim", "nvim", "nano", "emacs", "emacsclient", "micro", "kak"];

/// Runs a job with `launch` as the editor. Whatever goes wrong, typed text stays on disk and the event says where.
pub fn edit(project: &Project, job: EditJob, launch: impl Fn(&Path, Option<usize>) -> Result<()>) -> Event {
    let opened = match job {
        EditJob::Document(document, line) => project.open_draft(document).map(|draft| (draft, line)),
        EditJob::Conflict(draft) => project.reopen_with_conflicts(&draft).map(|draft| (draft, None)),
        EditJob::Link(link) => {
            return match project.linked_file(&link).and_then(|(path, line)| launch(&path, line)) {
                Ok(()) => Event::Notice(Tone::Success, format!("Back from {link}")),
                Err(error) => Event::Notice(Tone::Error, error.to_string()),
            };
        }
    };
    let (draft, line) = match opened {
        Ok(opened) => opened,
        Err(error) => return Event::Notice(Tone::Error, error.to_string()),
    };
    let event = match (launch(&draft.path, line), draft.is_edited(), &draft.document) {
        (Err(error), true, _) => {
            return left_behind(project, &draft, &format!("{}, so nothing was saved", error.cause));
        }
        (Err(error), false, _) => Event::Notice(Tone::Error, error.to_string()),
        (Ok(()), false, _) => Event::Notice(Tone::Info, "Nothing was changed".to_owned()),
        (Ok(()), true, Document::Scratch(_)) => {
            draft.text().map_or_else(|error| Event::Notice(Tone::Error, error.to_string()), Event::Edited)
        }
        (Ok(()), true, _) => return Event::Drafted(draft),
    };
    draft.discard();
    event
}

pub fn left_behind(project: &Project, draft: &Draft, why: &str) -> Event {
    Event::Notice(Tone::Warning, format!("{why}. Your text is in {}", project.draft_location(draft)))
}

pub fn left_earlier(project: &Project) -> Option<Event> {
    let drafts = project.newly_left_drafts();
    let text = format!("Text that was not saved is in {}", drafts.join(", "));
    (!drafts.is_empty()).then_some(Event::Notice(Tone::Warning, text))
}

/// Splits the variable as a shell would, but runs none, so that a file's name is never a command.
pub fn launch(path: &Path, line: Option<usize>) -> Result<()> {
    let set =
        ["VISUAL", "EDITOR"].iter().filter_map(|name| std::env::var(name).ok()).find(|value| !value.trim().is_empty());
    let editor = set.unwrap_or_else(|| if cfg!(windows) { "notepad" } else { "vi" }.to_owned());
    // A backslash escapes nothing on Windows, which takes either slash in a path.
    let editor = if cfg!(windows) { editor.replace('\\', "/") } else { editor };
    let words = if Path::new(&editor).is_file() { Some(vec![editor.clone()]) } else { shlex::split(&editor) };
    let failure = |cause: String| Error::new(cause).hint("set $EDITOR to an editor, such as nano or \"code --wait\"");
    let Some([program, arguments @ ..]) = words.as_deref() else {
        return Err(failure(format!("cannot make sense of the editor {editor}")));
    };
    let takes_a_line =
        Path::new(program).file_stem().is_some_and(|name| TAKE_A_LINE.iter().any(|known| name == *known));
    let place = line.filter(|_| takes_a_line).map(|line| format!("+{line}"));
    match Command::new(program).args(arguments).args(place).arg(path).status() {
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
