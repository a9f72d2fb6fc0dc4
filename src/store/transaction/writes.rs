//! Putting prepared files in place while other programs, which do not take our lock, may be writing too.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::PathBuf;

use crate::error::{Error, ErrorKind, Result};
use crate::store::fs::disk;
use crate::store::fs::disk::Replacement;
use crate::store::{FOLDER, Store};

pub enum Method {
    Replace(Replacement),
    /// For logs, and because people follow `memory.jsonl` with `tail -f`, which a rename would cut off.
    Append(Vec<u8>),
    Remove,
}

/// One file, as it was read and as it is to be.
pub struct Write<'a> {
    pub file: &'a str,
    pub path: PathBuf,
    pub before: Option<&'a [u8]>,
    pub after: Option<&'a [u8]>,
}

impl Write<'_> {
    fn check_unchanged(&self) -> Result<()> {
        if disk::read(&self.path)?.as_deref() == self.before {
            return Ok(());
        }
        Err(self.raced())
    }

    fn raced(&self) -> Error {
        let cause = format!("nothing was changed: another program changed {FOLDER}/{} at the same moment", self.file);
        Error::new(cause).hint("its change was kept; try again").kind(ErrorKind::Raced)
    }

    fn make(&self, store: &Store, method: Method) -> Result<()> {
        match method {
            Method::Append(text) => {
                // Others may have appended meanwhile, but the text does not belong on a file that was replaced.
                if !disk::read(&self.path)?.unwrap_or_default().starts_with(self.before.unwrap_or_default()) {
                    return Err(self.raced());
                }
                disk::append(&self.path, &text)
            }
            Method::Replace(replacement) => {
                let old = File::open(&self.path).ok();
                self.check_unchanged()?;
                replacement.install()?;
                if let Some(old) = old {
                    self.carry_over(old);
                }
                Ok(())
            }
            Method::Remove => {
                self.check_unchanged()?;
                disk::remove(&self.path)?;
                disk::prune(&store.path(self.file), &store.folder);
                Ok(())
            }
        }
    }

    /// What another program appended between the check and the rename went to the file that was replaced.
    fn carry_over(&self, mut old: File) {
        let known = self.before.map_or(0, <[u8]>::len) as u64;
        let mut added = Vec::new();
        if old.seek(SeekFrom::Start(known)).and_then(|_| old.read_to_end(&mut added)).is_ok() && !added.is_empty() {
            // Our own change has been made, and must not be reported as failed.
            disk::append(&self.path, &added).ok();
        }
    }

    /// Says whether the file is as it was. One that someone else has written since is left alone.
    fn take_back(&self) -> bool {
        if !disk::read(&self.path).is_ok_and(|now| now.as_deref() == self.after) {
            return false;
        }
        match self.before {
            Some(content) => disk::replace(&self.path, content).is_ok(),
            None => disk::remove(&self.path).is_ok(),
        }
    }
}

/// Makes all the writes in order, or takes back those that were made. The error says if one could not be.
pub fn make_all(store: &Store, writes: Vec<(Write<'_>, Method)>) -> Result<()> {
    for (write, _) in &writes {
        write.check_unchanged()?;
    }
    let mut made: Vec<Write<'_>> = Vec::new();
    for (write, method) in writes {
        if let Err(error) = write.make(store, method) {
            // The latest first, and no further than the first that stays: that leaves what a crash would.
            while made.last().is_some_and(Write::take_back) {
                made.pop();
            }
            if made.is_empty() {
                return Err(error);
            }
            let files: Vec<String> = made.iter().map(|write| format!("{FOLDER}/{}", write.file)).collect();
            let cause = format!("the change was made in {} but not in {FOLDER}/{}", files.join(", "), write.file);
            return Err(Error::new(cause).hint("`meridian-tui doctor` shows what is left to mend"));
        }
        made.push(write);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Sandbox;

    fn replacing<'a>(files: &Sandbox, file: &'a str, before: Option<&'a str>, after: &'a str) -> (Write<'a>, Method) {
        let path = files.path(file);
        let method = Method::Replace(Replacement::prepare(&path, after.as_bytes()).unwrap());
        (Write { file, path, before: before.map(str::as_bytes), after: Some(after.as_bytes()) }, method)
    }

    #[test]
    fn a_change_that_is_overtaken_halfway_is_taken_back() {
        let files = Sandbox::new(&[("a", "old"), ("c", "old")]);
        // The third stands in for another program, by writing the file that comes last.
        let writes = vec![
            replacing(&files, "a", Some("old"), "new"),
            replacing(&files, "b", None, "new"),
            replacing(&files, "c", Some("old"), "theirs"),
            replacing(&files, "c", Some("old"), "new"),
        ];
        assert_eq!(make_all(files.project().store(), writes).unwrap_err().kind, ErrorKind::Raced);
        assert_eq!((files.read("a").as_str(), files.path("b").exists()), ("old", false));
    }

    #[test]
    #[cfg(unix)]
    fn a_line_that_went_to_the_replaced_file_is_carried_over() {
        let files = Sandbox::new(&[("a", "old\n")]);
        let (write, Method::Replace(replacement)) = replacing(&files, "a", Some("old\n"), "new\n") else { panic!() };
        let old = File::open(&write.path).unwrap();
        disk::append(&write.path, b"theirs\n").unwrap();
        replacement.install().unwrap();
        write.carry_over(old);
        assert_eq!(files.read("a"), "new\ntheirs\n");
    }
}
