//! Backlog.md: a folder of Markdown files with YAML front matter, one for each task.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use crate::model::fields::Fields;
use crate::model::task::Status;
use crate::model::task::imported::{Origin, Tool};
use crate::model::text::one_line;
use crate::model::{fields, id};
use crate::store::backlog::import::foreign::{ForeignTask, Parent, Record, TaskSource, clean};
use crate::store::backlog::import::sections::{Section, Sections, comments};
use crate::store::backlog::task_list::loose_fields;
use crate::store::format::yaml;
use crate::store::fs::disk;
use crate::store::memory::import::source::read_text;

const TASK_FOLDERS: [&str; 5] = ["tasks", "completed", "drafts", "archive/tasks", "archive/drafts"];
const ROOT_CONFIG: &str = "backlog.config.yml";

/// Backlog.md itself wrote `assignee: @name`, which is not valid YAML, and reads it as if it had quotes.
static BARE_NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)(^\s*- +|^(?:assignee|reporter): *\[?|, *)(@[\w.-]+)").expect("it is valid"));

/// The folder that holds `tasks/`, where `path` is that or the project around it.
pub(super) fn find_folder(path: &Path) -> Option<PathBuf> {
    let named = fields::text(&read_config(&path.join(ROOT_CONFIG)), "backlog_directory").map(PathBuf::from);
    // A clone's file does not lead out of the clone.
    let named =
        named.filter(|named| named.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)));
    let mut folders: Vec<PathBuf> = named.into_iter().map(|named| path.join(named)).collect();
    folders.extend([path.join("backlog"), path.join(".backlog"), path.to_owned()]);
    folders.into_iter().find(|folder| TASK_FOLDERS.iter().any(|name| holds_tasks(&folder.join(name))))
}

pub(super) fn holds_tasks(folder: &Path) -> bool {
    markdown_in(folder).iter().any(|file| read_text(file).is_ok_and(|text| is_task(file, &text)))
}

/// Other tools' memories, and Backlog.md's own decisions, have an id and a status too.
pub(super) fn is_task(file: &Path, text: &str) -> bool {
    let Some((head, _)) = front_matter(text) else { return false };
    let record = loose_fields(head);
    let has = |key| fields::get(&record, key).is_some();
    let is_among_tasks = file.parent().is_some_and(|folder| TASK_FOLDERS.iter().any(|name| folder.ends_with(name)));
    has("id") && has("status") && (is_among_tasks || has("created_date") || has("dependencies") || has("assignee"))
}

pub(super) fn markdown_in(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in disk::entries(folder) {
        let name = entry.name.to_lowercase();
        if name.ends_with(".md") && name != "readme.md" && !name.starts_with('.') {
            files.push(folder.join(entry.name));
        }
    }
    files
}

pub(super) fn read_folder(source: &mut TaskSource, folder: &Path) {
    let files: Vec<PathBuf> = TASK_FOLDERS.iter().flat_map(|name| markdown_in(&folder.join(name))).collect();
    read_files(source, &files);
    for other in ["docs", "decisions"].map(|name| folder.join(name)) {
        if !markdown_in(&other).is_empty() {
            source.warnings.push(format!(
                "{}: left out, because those are no tasks; give that path to import them as memories",
                other.display()
            ));
        }
    }
}

/// They are all of one project.
pub(super) fn read_files(source: &mut TaskSource, files: &[PathBuf]) {
    let Some(first) = files.first() else { return };
    let project = Settings::around(first);
    let mut tasks = Vec::new();
    for file in files {
        match read_text(file) {
            Ok(text) => tasks.extend(project.read_task(file, &clean(&text), &mut source.warnings)),
            Err(error) => source.warnings.push(format!("{}, so it is left out", error.cause)),
        }
    }
    tasks.sort_by_cached_key(|task| {
        let (_, key) = task.origin.key();
        let numbers = key.trim_start_matches("draft-").split('.');
        (key.starts_with("draft-"), numbers.map(|number| number.parse::<u32>().ok()).collect::<Vec<_>>())
    });
    source.tasks.extend(tasks);
}

fn read_config(file: &Path) -> Fields {
    read_text(file).map(|text| loose_fields(&text)).unwrap_or_default()
}

fn front_matter(text: &str) -> Option<(&str, &str)> {
    let (opening, rest) = text.trim_start().split_once('\n')?;
    if opening.trim_end() != "---" {
        return None;
    }
    let mut length = 0;
    for line in rest.split_inclusive('\n') {
        if line.trim_end() == "---" {
            return Some((&rest[..length], &rest[length + line.len()..]));
        }
        length += line.len();
    }
    None
}

/// What a project's other files say about its tasks.
#[derive(Default)]
struct Settings {
    name: Option<String>,
    /// The columns of its board, from left to right.
    statuses: Vec<String>,
    /// Titles by id.
    milestones: HashMap<String, String>,
}

/// Where a task's file lies, wherever it was named from.
fn folder_of(file: &Path) -> PathBuf {
    let file = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
    file.parent().unwrap_or(&file).to_owned()
}

impl Settings {
    fn around(task_file: &Path) -> Self {
        let inner = folder_of(task_file);
        let Some(name) = TASK_FOLDERS.iter().rfind(|name| inner.ends_with(name)) else { return Self::default() };
        let folder = inner.ancestors().nth(name.split('/').count()).unwrap_or(&inner);
        let mut files = vec![folder.join("config.yml"), folder.join("config.yaml")];
        files.extend(folder.ancestors().skip(1).map(|root| root.join(ROOT_CONFIG)));
        let config = files.iter().find(|file| file.is_file()).map(|file| read_config(file)).unwrap_or_default();
        let mut milestones = HashMap::new();
        for file in ["milestones", "archive/milestones"].iter().flat_map(|name| markdown_in(&folder.join(name))) {
            let text = read_text(&file).unwrap_or_default();
            let record = front_matter(&text).map(|(head, _)| loose_fields(head)).unwrap_or_default();
            milestones.extend(fields::text(&record, "id").zip(fields::text(&record, "title")));
        }
        let name = fields::text(&config, "project_name").map(|name| one_line(&name));
        Self { name, statuses: fields::words(&config, "statuses"), milestones }
    }

    /// A board may name its columns in any language. Work starts in the first and ends in the last.
    fn status_by_column(&self, word: &str) -> Option<Status> {
        let is = |column: Option<&String>| column.is_some_and(|column| column.to_lowercase() == word.to_lowercase());
        let has_done = self.statuses.iter().any(|column| Status::read(column) == Status::Done);
        if is(self.statuses.first()) {
            Some(Status::Todo)
        } else if is(self.statuses.last()) && !has_done {
            Some(Status::Done)
        } else {
            None
        }
    }

    fn read_task(&self, file: &Path, text: &str, warnings: &mut Vec<String>) -> Option<ForeignTask> {
        let place = file.display().to_string();
        let Some((head, body)) = front_matter(text) else {
            warnings.push(format!("{place}: left out, because it has no front matter between two lines of ---"));
            return None;
        };
        let mut record = read_head(head, &place, warnings);
        let stem = one_line(&file.file_stem().unwrap_or_default().to_string_lossy());
        let named = stem.split_once(" - ");
        let Some(id) = record.line("id").or_else(|| Some(named?.0.to_owned())) else {
            warnings.push(format!("{place}: left out, because it has no id"));
            return None;
        };
        let title = record.line("title").or_else(|| Some(named?.1.replace('-', " ")));
        let mut task = ForeignTask::new(Origin { tool: Tool::BacklogMd, scope: self.name.clone(), id }, place, title);
        if let Some((prefix, number, "")) = id::split(&task.origin.id)
            && !prefix.eq_ignore_ascii_case("draft")
        {
            task.number = number.try_into().ok();
        }

        let folder = folder_of(file);
        task.is_archived = folder.ends_with("archive/tasks") || folder.ends_with("archive/drafts");
        let status = record.line("status");
        let by_column = self.status_by_column(status.as_deref().unwrap_or_default());
        task.set_status(status.clone(), folder.ends_with("completed").then_some(Status::Done).or(by_column), warnings);
        // The folder is what makes a draft, whatever its status says.
        if folder.ends_with("drafts") && task.status == Status::Todo {
            task.set_status(Some("Draft".to_owned()), None, warnings);
        }
        task.set_priority(record.line("priority"), warnings);
        task.set_kind(record.line("type"));
        task.add_tags(record.words("labels"));
        task.set_created(record.line("created_date"));
        task.add_fact("assignee", &record.words("assignee"));
        let milestone = record.line("milestone").map(|id| self.milestones.get(&id).cloned().unwrap_or(id));
        task.add_fact("milestone", milestone.as_slice());
        let parent = record.line("parent_task_id").or_else(|| record.line("parent"));
        task.parent = parent.map(|id| Parent::Named(task.origin.beside(id)));
        task.depends_on = record.words("dependencies").into_iter().map(|id| task.origin.beside(id)).collect();
        let updated = record.peek("updated_date").or(task.created.clone());
        add_body(&mut task, body, updated.as_deref());
        task.keep_rest(record);
        Some(task)
    }
}

fn read_head(head: &str, place: &str, warnings: &mut Vec<String>) -> Record {
    let parsed = yaml::read_fields(head.as_bytes())
        .or_else(|_| yaml::read_fields(BARE_NAME.replace_all(head, "$1\"$2\"").as_bytes()));
    let record = parsed.unwrap_or_else(|error| {
        warnings.push(format!("{place}: its front matter was read line by line, because it is {}", error.cause));
        let mut record = loose_fields(head);
        // That may have missed something.
        record.insert("front_matter".to_owned(), head.into());
        record
    });
    Record::new(record.into())
}

fn add_body(task: &mut ForeignTask, body: &str, updated: Option<&str>) {
    let mut sections = Sections::of(body);
    task.description = sections.take(Section::Description).unwrap_or_default();
    task.add_criteria("acceptance_criteria", sections.take(Section::Criteria));
    task.add_criteria("definition_of_done", sections.take(Section::DefinitionOfDone));
    task.plan = sections.take(Section::Plan).unwrap_or_default();
    for comment in comments(&sections.take(Section::Comments).unwrap_or_default()) {
        task.add_comment(comment.author, comment.created.as_deref().or(updated), Some(comment.text.trim().to_owned()));
    }
    task.add_note("Implementation notes", updated, sections.take(Section::Notes));
    task.add_note("Final summary", updated, sections.take(Section::Summary));
}
