//! Putting prepared files in place while other programs, which do not take our lock, may be writing too.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::PathBuf;

use crate::error::{Error, ErrorKind, Result};
use crate::store::Store;
use crate::store::fs::disk;
use crate::store::fs::disk::{NOTHING_CHANGED, Replacement};
use crate::store::names::FOLDER;
use crate::store::transaction::size_limits::{check_lines, check_readable};

enum Method {
    Replace(Replacement),
    Append(Vec<u8>),
    Remove,
}

/// One file, as it was read and as it is to be.
pub(super) struct Write<'a> {
    file: &'a str,
    path: PathBuf,
    before: Option<&'a [u8]>,
    after: Option<&'a [u8]>,
}

/// A write for which all that can fail beforehand has been done.
pub(super) struct Prepared<'a> {
    write: Write<'a>,
    method: Method,
}

impl<'a> Write<'a> {
    pub fn new(store: &Store, file: &'a str, before: Option<&'a [u8]>, after: Option<&'a [u8]>) -> Result<Self> {
        let path = store.target(file)?;
        let old = before.unwrap_or_default();
        let new = after.unwrap_or_default();
        if new.len() > old.len() {
            check_readable(file, new)?;
        }
        check_lines(file, old, new)?;
        disk::check_writable(&path)?;
        Ok(Self { file, path, before, after })
    }

    pub fn prepare(self) -> Result<Prepared<'a>> {
        let method = match self.after {
            Some(new) => Method::Replace(Replacement::prepare(&self.path, new)?),
            None => Method::Remove,
        };
        Ok(Prepared { write: self, method })
    }

    /// Where the file only grows, it stays the same file.
    pub(super) fn prepare_appending(self) -> Result<Prepared<'a>> {
        match self.after.and_then(|new| new.strip_prefix(self.before.unwrap_or_default())) {
            Some(added) => Ok(Prepared { write: self, method: Method::Append(added.to_vec()) }),
            None => self.prepare(),
        }
    }
    fn check_unchanged(&self) -> Result<()> {
        if disk::holds(&self.path, self.before)? {
            return Ok(());
        }
        Err(self.raced())
    }

    fn raced(&self) -> Error {
        let cause = format!("{NOTHING_CHANGED}: another program changed {FOLDER}/{} at the same moment", self.file);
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
        if !disk::holds(&self.path, self.after).unwrap_or(false) {
            return false;
        }
        match self.before {
            Some(content) => disk::replace(&self.path, content).is_ok(),
            None => disk::remove(&self.path).is_ok(),
        }
    }
}

/// Makes all the writes in order, or takes back those that were made. The error says if one could not be.
pub(super) fn make_all(store: &Store, writes: Vec<Prepared<'_>>) -> Result<()> {
    for Prepared { write, .. } in &writes {
        write.check_unchanged()?;
    }
    let mut made: Vec<Write<'_>> = Vec::new();
    for Prepared { write, method } in writes {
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

    fn replacing<'a>(files: &Sandbox, file: &'a str, before: Option<&'a str>, after: &'a str) -> Prepared<'a> {
        let path = files.path(file);
        let method = Method::Replace(Replacement::prepare(&path, after.as_bytes()).unwrap());
        let write = Write { file, path, before: before.map(str::as_bytes), after: Some(after.as_bytes()) };
        Prepared { write, method }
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
        assert_eq!(make_all(&Store::at(files.root()), writes).unwrap_err().kind, ErrorKind::Raced);
        assert_eq!(files.read("a"), "old");
        assert!(!files.path("b").exists());
    }

    #[test]
    fn an_edit_that_keeps_the_size_is_noticed_anywhere_in_a_large_file() {
        let old = "a".repeat(300_000);
        for theirs in [format!("b{}", &old[1..]), format!("{}b", &old[1..])] {
            let files = Sandbox::new(&[("a", &theirs)]);
            let writes = vec![replacing(&files, "a", Some(&old), "new")];
            assert_eq!(make_all(&Store::at(files.root()), writes).unwrap_err().kind, ErrorKind::Raced);
        }
    }

    #[test]
    #[cfg(unix)]
    fn a_line_that_went_to_the_replaced_file_is_carried_over() {
        let files = Sandbox::new(&[("a", "old\n")]);
        let Prepared { write, method: Method::Replace(replacement) } = replacing(&files, "a", Some("old\n"), "new\n")
        else {
            panic!()
        };
        let old = File::open(&write.path).unwrap();
        disk::append(&write.path, b"theirs\n").unwrap();
        replacement.install().unwrap();
        write.carry_over(old);
        assert_eq!(files.read("a"), "new\ntheirs\n");
    }
}
