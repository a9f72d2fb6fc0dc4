//! Random operations on files in random styles. The seed is fixed, so every run tries the same cases.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::store::fs::disk::NOTHING_CHANGED;

#[derive(Clone, Debug)]
struct Style {
    indent: &'static str,
    crlf: bool,
    bom: bool,
    final_newline: bool,
    head: &'static str,
    tail: &'static str,
    entries: Vec<Entry>,
    /// For each memory, what stands above it and whether its JSON is spaced.
    memories: Vec<(&'static str, bool)>,
}

#[derive(Clone, Debug)]
struct Entry {
    above: &'static str,
    quote: &'static str,
    dependencies: &'static str,
    extra: &'static str,
    has_brief: bool,
}

fn one_of(options: &'static [&'static str]) -> impl Strategy<Value = &'static str> {
    select(options)
}

prop_compose! {
    fn entry()(
        above in one_of(&["", "", "\n", "# Banner\n", "\n  # About it\n", "\n# Loose\n\n", "\n\n"]),
        quote in one_of(&["", "'", "\""]),
        dependencies in one_of(&[
            "",
            "depends_on: []\n",
            "depends_on: [@]  # why\n",
            "dependencies:\n  - @\n",
            "blocked_by:\n- @ # why\n",
            "depends_on: @\n",
            "dependencies: [\n  @,\n  ]\n",
        ]),
        extra in one_of(&["", "priority: high\n", "notes: |\n  status: todo\n\n  # text\n", "meta: {a: 1}\n# inner\nz: 1\n"]),
        has_brief: bool,
    ) -> Entry {
        Entry { above, quote, dependencies, extra, has_brief }
    }
}

prop_compose! {
    fn style()(
        indent in one_of(&["", "  ", "    "]),
        (crlf, bom, final_newline) in any::<(bool, bool, bool)>(),
        head in one_of(&["", "# Mine\n\n", "---\nsummary:\n  tasks: 3\n  status: todo\n"]),
        tail in one_of(&["", "\n", "\n# End\n", "phases:\n- id: 1\n  tasks: [TASK-001]\n"]),
        entries in vec(entry(), 1..5),
        memories in vec((one_of(&["", "", "\n", "{\"id\":\"mem-0009\",\"summ\n", "not json\n\n"]), any::<bool>()), 1..5),
    ) -> Style {
        Style { indent, crlf, bom, final_newline, head, tail, entries, memories }
    }
}

impl Style {
    fn saved(&self, text: &str) -> String {
        let text = if self.final_newline { text } else { text.trim_end_matches('\n') };
        format!(
            "{}{}",
            if self.bom { "\u{feff}" } else { "" },
            text.replace('\n', if self.crlf { "\r\n" } else { "\n" })
        )
    }

    /// The backlog in which task `done` is done. Each task may wait for the one before it.
    fn backlog(&self, done: usize) -> String {
        let mut text = format!("{}tasks:\n", self.head);
        for (Entry { above, quote, dependencies, extra, .. }, number) in self.entries.iter().zip(1..) {
            let status = if number == done { "done" } else { "pending" };
            let previous = format!("{quote}TASK-{:03}{quote}", number - 1);
            let dependencies = if number > 1 { dependencies.replace('@', &previous) } else { String::new() };
            text += &format!("{above}{}- id: {quote}TASK-{number:03}{quote}\n", self.indent);
            let keys =
                format!("title: {quote}Task {number}{quote}\n{extra}status: {quote}{status}{quote}\n{dependencies}");
            for line in keys.lines() {
                text += &if line.is_empty() { "\n".to_owned() } else { format!("{}  {line}\n", self.indent) };
            }
        }
        self.saved(&(text + self.tail))
    }

    /// The memories, of which number `pinned` is pinned.
    fn memory(&self, pinned: usize) -> String {
        let line = |(&(above, spaced), number): (&(&str, bool), usize)| {
            let pin = if number == pinned { r#", "pinned": true"# } else { "" };
            let line = format!(r#"{{"id": "mem-{number:04}", "summary": "Caf\u00e9{number}", "n": 1.50{pin}}}"#);
            format!("{above}{}\n", if spaced { line } else { line.replace(' ', "") })
        };
        self.saved(&self.memories.iter().zip(1..).map(line).collect::<String>())
    }

    fn sandbox(&self) -> Sandbox {
        let sandbox = Sandbox::new(&[(BACKLOG, &self.backlog(0)), (MEMORY, &self.memory(0))]);
        for (_, number) in self.entries.iter().zip(1..).filter(|(entry, _)| entry.has_brief) {
            sandbox.write(
                &task_file(number, ".yaml"),
                self.saved("title: Old\nstatus: todo # mine\ndepends_on: []\npriority:\n"),
            );
            sandbox.write(&task_file(number, "-plan.md"), self.saved("- [ ] Step\n"));
        }
        sandbox
    }
}

fn request() -> impl Strategy<Value = Request> {
    (0..18, 1..5_u8, 1..5_u8).prop_map(|(kind, first, second)| {
        let one = &first.to_string();
        let other = &second.to_string();
        let both = &format!("{first} {second}");
        match kind {
            0 => add("New: one !P1"),
            1 => set_status(both, Status::Done),
            2 => set_priority(both, Priority::KNOWN[usize::from(second)].clone()),
            3 => set_title(one, "It's #1: new"),
            4 => set_dependencies(one, other),
            5 => set_dependencies(one, ""),
            6 => reorder(one, Side::Before, other),
            7 => reorder(one, Side::After, other),
            8 => note(one, "Noted"),
            9 | 10 => Request::ArchiveTasks(typed(both)),
            11 => Request::RestoreTasks(typed(one)),
            12 => decide(one, PlanAction::Approve),
            13 => remember("New"),
            14 => reword(both, "Other"),
            15 => archive_memories(both),
            16 => Request::RestoreMemories(typed(one)),
            _ => merge(both),
        }
    })
}

fn config() -> Config {
    Config { cases: 128, rng_seed: RngSeed::Fixed(2026), failure_persistence: None, ..Config::default() }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_status_and_a_pin_change_nothing_but_their_value(style in style(), pick in 0..12_usize) {
        let sandbox = style.sandbox();
        let task = pick % style.entries.len() + 1;
let memory = pick % style.memories.len() + 1;
        sandbox.run(set_status(&task.to_string(), Status::Done));
        sandbox.run(pin(&memory.to_string(), true));
        prop_assert_eq!(sandbox.read(BACKLOG), style.backlog(task));
        prop_assert_eq!(sandbox.read(MEMORY), style.memory(memory));
    }

    #[test]
    fn any_edit_stays_inside_its_entry(style in style(), pick in 0..12_usize) {
        let sandbox = style.sandbox();
        let number = pick % style.entries.len() + 1;
        let id = number.to_string();
let before = style.backlog(0);
        let wanted = if number > 2 { words("TASK-001") } else { Vec::new() };
        let depends_on = ListEdit { set: Some(wanted.clone()), ..ListEdit::default() };
        let change = TaskEdit { title: Some("A: b".into()), priority: Some(Priority::P3), depends_on, ..TaskEdit::default() };
        prop_assert_eq!(sandbox.run(edit(&id, change)).warnings, [""; 0]);

        let task = sandbox.task(&id);
let after = sandbox.read(BACKLOG);
        prop_assert_eq!((task.title.as_str(), task.priority.clone(), task.depends_on.clone()), ("A: b", Priority::P3, wanted));
        let start = before.find(&format!("Task {number}")).unwrap() - 1;
        let next = format!("{}TASK-{:03}", style.entries.get(number).map_or("", |entry| entry.quote), number + 1);
        let end = before.find(&format!("- id: {next}")).or(before.find("phases:")).unwrap_or(before.len());
        prop_assert!(after.starts_with(&before[..start]) && after.ends_with(&before[end..]), "{after:?}");
        prop_assert_eq!(after.ends_with('\n'), style.final_newline);
        prop_assert_eq!(after.matches('\r').count(), if style.crlf { after.matches('\n').count() } else { 0 });
    }

    #[test]
    fn undo_restores_the_bytes_and_redo_gives_them_again(style in style(), requests in vec(request(), 1..12)) {
        let sandbox = style.sandbox();
        let mut states = vec![sandbox.content()];
        for request in requests {
            match sandbox.project().perform(&request) {
                Ok(report) if report.undoable => states.push(sandbox.content()),
                outcome => {
                    // Only the rules may refuse, never the style of a file.
                    prop_assert!(!outcome.as_ref().is_err_and(|error| error.cause.contains(NOTHING_CHANGED)), "{outcome:?}");
                    sandbox.assert_content(states.last().unwrap());
                }
            }
        }
        for state in states.iter().rev().skip(1) {
            sandbox.run(UNDO);
            sandbox.assert_content(state);
        }
        for state in &states[1..] {
            sandbox.run(REDO);
            sandbox.assert_content(state);
        }
    }
}
