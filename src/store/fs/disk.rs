//! Reads and durable writes of single files.

use std::fs::{File, OpenOptions};
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use tempfile::{NamedTempFile, TempPath};

use crate::error::{Error, Result};

pub const MAX_FILE_BYTES: u64 = 64 << 20;
pub const TOO_LARGE: &str = "move its older part to another file";
/// How the cause begins where the state or the style of a file stops an operation.
pub const NOTHING_CHANGED: &str = "nothing was changed";

const TEMPORARY: &str = ".meridian-";
const COMPARED_BYTES: usize = 128 << 10;

pub fn is_temporary(file: &str) -> bool {
    file.rsplit(['/', '\\']).next().is_some_and(|name| name.starts_with(TEMPORARY))
}

/// Removes what killed writers have left in a folder. Only for the holder of the lock, since then no other is at work.
pub(in crate::store) fn sweep(folder: &Path) {
    for entry in entries(folder) {
        if !entry.is_folder && is_temporary(&entry.name) {
            remove(&folder.join(entry.name)).ok();
        }
    }
}

fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

/// The size of a regular file. Anything else is refused, because reading a pipe would hang.
pub fn size(path: &Path) -> Result<Option<u64>> {
    match fs::metadata(path) {
        Ok(metadata) if metadata.is_file() => Ok(Some(metadata.len())),
        Ok(_) => Err(Error::new(format!("{} is not a regular file", path.display())).hint("move it out of the way")),
        Err(error) if is_absent(&error) => Ok(None),
        Err(error) => Err(Error::io("read", path, &error)),
    }
}

pub fn over_the_limit() -> String {
    format!("over the limit of {} MB", MAX_FILE_BYTES >> 20)
}

pub fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    match size(path)? {
        None => Ok(None),
        Some(..=MAX_FILE_BYTES) => match fs::read(path) {
            Ok(bytes) => Ok(Some(bytes)),
            Err(error) if is_absent(&error) => Ok(None),
            Err(error) => Err(Error::io("read", path, &error)),
        },
        Some(_) => Err(Error::new(format!("{} is {}", path.display(), over_the_limit())).hint(TOO_LARGE)),
    }
}

/// Whether the file has just this content, or with none is absent. A buffer for all of a large file costs more than reading it.
pub fn holds(path: &Path, content: Option<&[u8]>) -> Result<bool> {
    if size(path)? != content.map(|content| content.len() as u64) {
        return Ok(false);
    }
    let Some(mut rest) = content else { return Ok(true) };
    let failure = |error| Error::io("read", path, &error);
    let mut file = match File::open(path) {
        Ok(file) => BufReader::with_capacity(COMPARED_BYTES, file),
        Err(error) if is_absent(&error) => return Ok(false),
        Err(error) => return Err(failure(error)),
    };
    loop {
        let part = file.fill_buf().map_err(failure)?;
        let length = part.len();
        match rest.strip_prefix(part) {
            Some(after) if length > 0 => rest = after,
            Some(_) => return Ok(rest.is_empty()),
            None => return Ok(false),
        }
        file.consume(length);
    }
}

/// Empty where there is no such file.
pub fn read_any_size(path: &Path) -> Result<Vec<u8>> {
    match size(path)? {
        Some(_) => read_from(path, 0),
        None => Ok(Vec::new()),
    }
}

pub fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).ok()?.modified().ok()
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Listed {
    pub name: String,
    /// Also for a link to one.
    pub is_folder: bool,
    pub is_link: bool,
}

/// What lies in a folder, sorted by name.
pub fn entries(path: &Path) -> Vec<Listed> {
    let Ok(found) = fs::read_dir(path) else { return Vec::new() };
    let mut listed = Vec::new();
    for entry in found.flatten() {
        let Ok(kind) = entry.file_type() else { continue };
        let Ok(name) = entry.file_name().into_string() else { continue };
        let is_link = kind.is_symlink();
        listed.push(Listed { name, is_folder: kind.is_dir() || (is_link && entry.path().is_dir()), is_link });
    }
    listed.sort();
    listed
}

fn temporary_file_beside(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    // Not `tempfile_in`, whose private mode would stay on a new file.
    tempfile::Builder::new().prefix(TEMPORARY).make_in(folder, |path| File::create_new(path))
}

/// New content, already on disk beside its destination, so that a full disk shows before anything is replaced.
pub struct Replacement {
    /// Closed, because one change may prepare more files than a process can have open.
    file: TempPath,
    path: PathBuf,
}

impl Replacement {
    pub fn prepare(path: &Path, content: &[u8]) -> Result<Self> {
        let write = || -> io::Result<TempPath> {
            let mut file = temporary_file_beside(path)?;
            if let Ok(old) = fs::metadata(path) {
                refuse_read_only(&old)?;
                file.as_file().set_permissions(old.permissions())?;
            }
            file.as_file_mut().write_all(content)?;
            file.as_file().sync_all()?;
            Ok(file.into_temp_path())
        };
        Ok(Self { file: write().map_err(|error| Error::io("write", path, &error))?, path: path.to_owned() })
    }

    pub fn install(self) -> Result<()> {
        self.file.persist(&self.path).map_err(|failure| Error::io("replace", &self.path, &failure.error))?;
        sync_parent(&self.path);
        Ok(())
    }
}

/// A rename would get past a file's own mode, which its owner set for a reason.
fn refuse_read_only(metadata: &fs::Metadata) -> io::Result<()> {
    if metadata.permissions().readonly() { Err(io::ErrorKind::PermissionDenied.into()) } else { Ok(()) }
}

/// Lets a change to several files fail before the first of them is written.
pub fn check_writable(path: &Path) -> Result<()> {
    // Opening a pipe would hang.
    size(path)?;
    let open = OpenOptions::new().append(true).open(path);
    match open.and_then(|file| refuse_read_only(&file.metadata()?)) {
        Err(error) if !is_absent(&error) => Err(Error::io("write", path, &error)),
        _ => Ok(()),
    }
}

pub fn replace(path: &Path, content: &[u8]) -> Result<()> {
    Replacement::prepare(path, content)?.install()
}

/// Whole or not at all, but without waiting for the disk: for state that can be made again.
pub fn replace_quickly(path: &Path, content: &[u8]) -> Result<()> {
    let write = || -> io::Result<()> {
        let mut file = temporary_file_beside(path)?;
        file.write_all(content)?;
        file.persist(path)?;
        Ok(())
    };
    write().map_err(|error| Error::io("write", path, &error))
}

pub fn append(path: &Path, content: &[u8]) -> Result<()> {
    append_then(path, content, File::sync_data)
}

/// Appends as it is, and takes back a write that only partly fitted.
fn append_then(path: &Path, content: &[u8], finish: fn(&File) -> io::Result<()>) -> Result<()> {
    let write = || -> io::Result<()> {
        let mut file = OpenOptions::new().append(true).create(true).open(path)?;
        let before = file.metadata()?;
        refuse_read_only(&before)?;
        let written = file.write_all(content).and_then(|()| finish(&file));
        // Windows does not shorten a file that is open for appending.
        if written.is_err()
            && let Ok(file) = OpenOptions::new().write(true).open(path)
        {
            file.set_len(before.len()).ok();
        }
        written
    };
    write().map_err(|error| Error::io("write", path, &error))
}

pub fn append_lines(path: &Path, lines: &[String]) -> Result<()> {
    append(path, as_next_lines(path, lines)?.as_bytes())
}

/// For the audit log and the metrics, where waiting for the disk would slow every tool call.
pub fn append_lines_quickly(path: &Path, lines: &[String]) -> Result<()> {
    append_then(path, as_next_lines(path, lines)?.as_bytes(), |_| Ok(()))
}

/// The lines with the file's own line ending, after closing a last line that was left open.
pub fn as_next_lines(path: &Path, lines: &[String]) -> Result<String> {
    let length = size(path)?.unwrap_or(0);
    let end = if length == 0 { Vec::new() } else { read_from(path, length.saturating_sub(2))? };
    let newline = newline(&end);
    let opening = if end.is_empty() || end.ends_with(b"\n") { "" } else { newline };
    Ok(format!("{opening}{}{newline}", lines.join(newline)))
}

pub fn read_from(path: &Path, offset: u64) -> Result<Vec<u8>> {
    read_range(path, offset..u64::MAX)
}

pub fn read_range(path: &Path, range: Range<u64>) -> Result<Vec<u8>> {
    let read = || -> io::Result<Vec<u8>> {
        let mut file = File::open(path)?;
        file.seek(SeekFrom::Start(range.start))?;
        let mut bytes = Vec::new();
        file.take(range.end - range.start).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    read().map_err(|error| Error::io("read", path, &error))
}

/// The line ending that a text uses first.
pub fn newline(text: &[u8]) -> &'static str {
    match text.iter().position(|&byte| byte == b'\n') {
        Some(end) if text[..end].ends_with(b"\r") => "\r\n",
        _ => "\n",
    }
}

pub fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if !is_absent(&error) => Err(Error::io("remove", path, &error)),
        _ => Ok(()),
    }
}

pub fn remove_if_empty(folder: &Path) {
    fs::remove_dir(folder).ok();
}

/// Removes the folders above `path` that are empty now, up to `stop`.
pub fn prune(path: &Path, stop: &Path) {
    for folder in path.ancestors().skip(1) {
        if folder == stop || !folder.starts_with(stop) || fs::remove_dir(folder).is_err() {
            return;
        }
    }
}

pub fn rename(from: &Path, to: &Path) -> Result<()> {
    let folder = to.parent().unwrap_or(to);
    let failure = |error| Error::io("move", from, &error);
    fs::create_dir_all(folder).map_err(failure)?;
    fs::rename(from, to).map_err(failure)?;
    sync_parent(to);
    Ok(())
}

/// Makes a rename last through a power cut. Not every system can open a folder, so failure is no error.
fn sync_parent(path: &Path) {
    if let Some(Ok(folder)) = path.parent().map(File::open) {
        folder.sync_all().ok();
    }
}

/// A file that is there only to be locked.
pub fn open_lock(path: &Path) -> io::Result<File> {
    OpenOptions::new().create(true).append(true).read(true).open(path)
}
