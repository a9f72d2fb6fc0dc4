//! Looking for many names at once, in the working tree or in a commit.

use std::collections::{HashMap, HashSet};

use aho_corasick::AhoCorasick;

use crate::model::memory::code_names::NameKind;
use crate::project::memories::code::sources::{Sources, is_code, read_code};
use crate::store::git::history::History;
use crate::store::names::FOLDER;

/// A changelog or a note goes on naming what the code has dropped.
const NOT_CODE: [&str; 22] = [
    "md", "mdx", "markdown", "rst", "adoc", "txt", "jsonl", "log", "patch", "diff", "lock", "map", "snap", "svg",
    "png", "jpg", "gif", "pdf", "mp4", "zip", "gz", "woff2",
];

/// A line of minified code can be the whole file.
const MAX_COMMENT_BYTES: usize = 400;

/// For each name that was found, a file that is it, lies in it or holds it.
pub type Holders = HashMap<String, String>;

pub struct NameSearch {
    paths: HashSet<String>,
    words: Vec<String>,
    matcher: AhoCorasick,
    reads_comments: bool,
    /// The positions of the words in each blob that was read. Commits share most of theirs.
    in_blob: HashMap<String, Vec<usize>>,
    in_commit: HashMap<String, Holders>,
}

impl NameSearch {
    pub fn new<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let names: HashSet<String> = names.into_iter().map(str::to_owned).collect();
        let (words, paths): (Vec<String>, Vec<String>) =
            names.into_iter().partition(|name| NameKind::of(name) == NameKind::Code);
        let matcher = AhoCorasick::new(&words).expect("names are few and short");
        Self {
            paths: paths.into_iter().collect(),
            words,
            matcher,
            reads_comments: false,
            in_blob: HashMap::new(),
            in_commit: HashMap::new(),
        }
    }

    pub fn with_comments(self) -> Self {
        Self { reads_comments: true, ..self }
    }

    /// Reads `first` before the other files, and stops at `max_files`. Outside git it finds nothing.
    pub fn in_working_tree(&self, sources: &Sources<'_>, first: &[&str], max_files: usize) -> Holders {
        let mut holders = Holders::new();
        let Some(files) = sources.files() else { return holders };
        for path in &files.present {
            self.note_path(path, &mut holders);
        }
        let mut code: Vec<&String> = files.present.iter().filter(|path| may_hold_names(path)).collect();
        code.sort_by_key(|path| (!first.contains(&path.as_str()), is_test(path)));
        let all = holders.len() + self.words.len();
        for path in code.into_iter().take(max_files) {
            if holders.len() == all {
                break;
            }
            let file = sources.store.root().join(path);
            if !file.is_symlink()
                && let Some(content) = read_code(&file)
            {
                self.note_words(&self.words_in(&content), path, &mut holders);
            }
        }
        holders
    }

    pub fn in_commit(&mut self, history: History<'_>, commit: &str, name: &str) -> Option<String> {
        if !self.in_commit.contains_key(commit) {
            let holders = self.search_commit(history, commit);
            self.in_commit.insert(commit.to_owned(), holders);
        }
        self.in_commit[commit].get(name).cloned()
    }

    fn search_commit(&mut self, history: History<'_>, commit: &str) -> Holders {
        let mut holders = Holders::new();
        let mut files = history.files(commit);
        for file in &files {
            self.note_path(&file.path, &mut holders);
        }
        files.retain(|file| !self.words.is_empty() && may_hold_names(&file.path));
        files.sort_by_key(|file| is_test(&file.path));
        let unread: Vec<String> =
            files.iter().map(|file| &file.blob).filter(|blob| !self.in_blob.contains_key(*blob)).cloned().collect();
        let found = history
            .digest_blobs(&unread, |content| if is_code(&content) { self.words_in(&content) } else { Vec::new() });
        self.in_blob.extend(unread.into_iter().zip(found));
        for file in &files {
            if let Some(words) = self.in_blob.get(&file.blob) {
                self.note_words(words, &file.path, &mut holders);
            }
        }
        holders
    }

    fn note_path(&self, path: &str, holders: &mut Holders) {
        if self.paths.is_empty() || is_meridians(path) {
            return;
        }
        let mut names = vec![path];
        for (slash, _) in path.match_indices('/') {
            names.extend([&path[..slash], &path[..=slash], &path[slash + 1..]]);
        }
        for name in names.into_iter().filter(|name| self.paths.contains(*name)) {
            if name == path || !holders.contains_key(name) {
                holders.insert(name.to_owned(), path.to_owned());
            }
        }
    }

    fn note_words(&self, words: &[usize], path: &str, holders: &mut Holders) {
        for &word in words {
            holders.entry(self.words[word].clone()).or_insert_with(|| path.to_owned());
        }
    }

    fn words_in(&self, content: &[u8]) -> Vec<usize> {
        let mut words = Vec::new();
        for found in self.matcher.find_overlapping_iter(content) {
            if is_whole_word(content, found.start(), found.end())
                && (self.reads_comments || !is_in_comment(content, found.start()))
            {
                words.push(found.pattern().as_usize());
            }
        }
        words.sort_unstable();
        words.dedup();
        words
    }
}

pub fn holds_word(text: &str, word: &str) -> bool {
    text.match_indices(word).any(|(start, _)| is_whole_word(text.as_bytes(), start, start + word.len()))
}

fn is_whole_word(content: &[u8], start: usize, end: usize) -> bool {
    let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    !content[..start].last().is_some_and(is_part) && !content.get(end).is_some_and(is_part)
}

/// A comment goes on naming what the code has dropped. This reads one line, by the marks that languages share.
fn is_in_comment(content: &[u8], place: usize) -> bool {
    let nearby = &content[place.saturating_sub(MAX_COMMENT_BYTES)..place];
    let line = nearby.rsplit(|&byte| byte == b'\n').next().unwrap_or(nearby);
    let before = String::from_utf8_lossy(line);
    // The inner lines of a block comment. Taking a wrapped product for one does no harm, as no name is defined there.
    if before.trim_start().starts_with("* ") {
        return true;
    }
    let mut quote = None;
    for (at, mark) in before.char_indices() {
        let rest = &before[at..];
        match (quote, mark) {
            (Some(open), _) if open == mark => quote = None,
            (Some(_), _) => {}
            (None, '"' | '\'' | '`') => quote = Some(mark),
            // Without a space before it, each of these is part of an address or an operator.
            (None, _) if at == 0 || before[..at].ends_with(char::is_whitespace) => {
                let is_whole_line = before[..at].trim().is_empty();
                let is_to_line_end =
                    rest.starts_with("# ") || rest.starts_with("//") || (is_whole_line && rest.starts_with("-- "));
                let is_open = |start: &str, end: &str| rest.starts_with(start) && !rest.contains(end);
                if is_to_line_end || is_open("/*", "*/") || is_open("<!--", "-->") {
                    return true;
                }
            }
            (None, _) => {}
        }
    }
    false
}

/// Its own folder, and the plugin that `init` puts in a host's.
fn is_meridians(path: &str) -> bool {
    let mut parts = path.split('/');
    let top = parts.next().unwrap_or_default();
    top == FOLDER || (top.starts_with('.') && parts.any(|part| part.starts_with("meridian")))
}

fn may_hold_names(path: &str) -> bool {
    let file = path.rsplit('/').next().unwrap_or(path).to_lowercase();
    let is_other = file.rsplit_once('.').is_some_and(|(_, ending)| NOT_CODE.contains(&ending));
    !is_meridians(path) && (!is_other || file == "cmakelists.txt" || file.starts_with("requirements"))
}

/// A name is better shown where the product has it.
fn is_test(path: &str) -> bool {
    path.contains("test") || path.contains("spec")
}
