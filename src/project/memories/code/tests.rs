use std::fs;

use serde_json::json;

use crate::model::memory::Memory;
use crate::model::memory::staleness::CodeState;
use crate::project::inbox::Kind;
use crate::project::{Direction, ListEdit, MemoryEdit, NewMemory, OperationReport, Request};
use crate::testing::Sandbox;

const AUTH: &str = "import hashlib\n\n\ndef sign_token(token):\n    digest = hashlib.sha1(token)\n    return digest.hexdigest()\n\n\ndef other():\n    return 1\n";
const CITED: &str = "src/auth.py:4-6";

struct Repository(Sandbox);

impl Repository {
    fn new() -> Self {
        let repository = Self(Sandbox::new(&[]));
        repository.0.git("init -q -b main");
        repository.write(".gitignore", ".meridian/\n.env\n").write("src/auth.py", AUTH).commit("Start", "01-01");
        repository
    }

    fn write(&self, path: &str, text: &str) -> &Self {
        let path = self.0.root().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
        self
    }

    /// The sandbox's clock stands in March.
    fn commit(&self, subject: &str, day: &str) -> &Self {
        self.git("add -A").git(&format!("commit -q -m '{subject}' --date=2026-{day}T12:00:00Z"))
    }

    fn git(&self, line: &str) -> &Self {
        self.0.git(line);
        self
    }

    fn perform(&self, request: Request) -> OperationReport {
        self.0.project().perform(&request).unwrap()
    }

    fn save(&self, summary: &str, links: &[&str]) -> OperationReport {
        let links = links.iter().map(|link| link.to_string()).collect();
        self.perform(Request::AddMemory(NewMemory { summary: summary.into(), links, ..NewMemory::default() }))
    }

    /// As an earlier release wrote it, with no record of the code.
    fn had(&self, day: &str, summary: &str, links: &[&str]) -> &Self {
        let line =
            json!({"id": "mem-0001", "timestamp": format!("2026-{day}T09:00:00Z"), "summary": summary, "links": links});
        self.0.write("memory.jsonl", format!("{line}\n"));
        self
    }

    fn edit(&self, edit: MemoryEdit) -> OperationReport {
        self.perform(Request::EditMemories { ids: vec!["1".into()], edit })
    }

    fn memory(&self) -> Memory {
        self.0.project().keep_up().unwrap();
        self.0.project().memories().memories().live().last().unwrap().clone()
    }

    fn state(&self) -> CodeState {
        self.memory().code.as_deref().cloned().unwrap_or_default()
    }

    fn reason(&self) -> String {
        self.state().reason()
    }

    fn inbox(&self) -> Vec<(Kind, String)> {
        self.memory();
        let project = self.0.project();
        let set = project.memories();
        let items = project.inbox(project.tasks().backlog(), set.memories(), &[]).items(&[], set.memories(), false);
        items.into_iter().map(|item| (item.kind, item.title)).collect()
    }
}

#[test]
fn lines_that_move_are_followed_and_lines_that_change_make_it_stale() {
    let repository = Repository::new();
    repository.save("Tokens are signed with SHA-1.", &[CITED]);
    let stored = repository.0.read("memory.jsonl");
    assert_eq!(repository.state(), CodeState::default());

    let moved = format!("# Signing\r\n\r\n{}", AUTH.replace('\n', "\r\n").replace("return 1", "return 2"));
    repository.write("src/auth.py", &moved).commit("Describe it", "04-01");
    assert_eq!((repository.state().followed(CITED), repository.inbox()), ("src/auth.py:6-8", vec![]));

    repository.write("src/auth.py", &moved.replace("sha1", "sha256"));
    assert_eq!(repository.reason(), "the lines at src/auth.py:4-6 have changed (now src/auth.py:6-8)");
    assert_eq!(repository.state().changes[0].commit, None);
    let change = repository.commit("Use SHA-256", "04-02").state().changes.remove(0);
    assert!(change.commit.unwrap().ends_with(" Use SHA-256"));
    assert_eq!(change.before.unwrap().replace("sha1", "sha256"), change.after.unwrap());
    assert_eq!(repository.inbox(), [(Kind::Stale, "Tokens are signed with SHA-1.".into())]);

    repository.write("src/auth.py", AUTH);
    assert_eq!((repository.inbox(), repository.0.read("memory.jsonl")), (vec![], stored));
}

#[test]
fn still_true_cites_the_lines_as_they_are_now_and_can_be_undone() {
    let repository = Repository::new();
    repository.save("Sign with sign_token.", &[CITED]);
    let changed = format!("# Signing\n{}", AUTH.replace("sign_token", "sign"));
    repository.write("src/auth.py", &changed);
    assert_eq!(repository.state().changes.len(), 2);

    assert_eq!(repository.edit(MemoryEdit::still_true()).summary, "Confirmed mem-0001");
    assert_eq!((repository.memory().links.clone(), repository.inbox()), (vec!["src/auth.py:5-7".into()], vec![]));
    assert!(!repository.commit("Rename it", "04-01").memory().is_stale());
    repository.write("src/auth.py", &changed.replace("sha1", "md5"));
    assert_eq!(repository.reason(), "the lines at src/auth.py:5-7 have changed");

    repository.write("src/auth.py", &changed).perform(Request::Reverse { direction: Direction::Undo, skip: false });
    assert_eq!(repository.state().changes.len(), 2);
    let confirm = Request::EditMemories { ids: vec!["1".into()], edit: MemoryEdit::still_true() };
    assert!(repository.0.agent().perform(&confirm).is_err());
}

#[test]
fn only_a_new_text_ends_staleness() {
    for is_recorded in [true, false] {
        let repository = Repository::new();
        if is_recorded {
            repository.save("Sign with sign_token.", &[CITED]);
        } else {
            repository.had("01-05", "Sign with sign_token.", &[CITED]);
        }
        repository.write("src/auth.py", &AUTH.replace("sign_token", "sign")).commit("Rename it", "02-01");
        let add = |item: &str| ListEdit { add: vec![item.into()], ..ListEdit::default() };
        repository.edit(MemoryEdit { tags: add("auth"), links: add("src/auth.py:10"), ..MemoryEdit::default() });
        repository.edit(MemoryEdit { pinned: Some(true), reviewed: true, ..MemoryEdit::default() });
        assert_eq!(repository.state().changes.len(), 2, "{is_recorded}");
        repository.edit(MemoryEdit { summary: Some("Sign with `sign`.".into()), ..MemoryEdit::default() });
        assert_eq!(repository.state(), CodeState::default());
    }
}

#[test]
fn a_merge_is_stale_where_its_parts_were() {
    let repository = Repository::new();
    repository.save("Sign with sign_token.", &[CITED]);
    repository.save("Tokens expire.", &[]);
    repository.write("src/auth.py", &AUTH.replace("sign_token", "sign"));
    repository.perform(Request::MergeMemories { ids: vec!["1".into(), "2".into()], summary: None });
    assert_eq!(repository.state().changes.len(), 2);
}

#[test]
fn lines_are_followed_into_another_file_but_an_old_copy_does_not_count() {
    let repository = Repository::new();
    repository.save("Tokens are signed with SHA-1.", &[CITED]);
    fs::rename(repository.0.root().join("src/auth.py"), repository.0.root().join("tokens.py")).unwrap();
    assert_eq!(repository.inbox(), [(Kind::Upkeep, "Relink mem-0001 to tokens.py:4-6".into())]);
    repository.write("src/auth.py", "def other():\n    return 1\n").commit("Split it", "04-01");
    assert_eq!(repository.inbox(), [(Kind::Upkeep, "Relink mem-0001 to tokens.py:4-6".into())]);

    repository.write("src/auth.py", AUTH).commit("Have both", "04-02");
    repository.write("src/auth.py", &AUTH.replace("sha1", "sha256"));
    assert_eq!(repository.reason(), "the lines at src/auth.py:4-6 have changed");
}

#[test]
fn an_older_memory_is_judged_by_the_history() {
    let repository = Repository::new();
    repository.write("scripts/deploy.sh", "make\n").write("src/keys.py", "KEYS = 2\n").commit("Add more", "01-02");
    let text = "Call sign_token, never hmac_sign. Ship with scripts/deploy.sh. Keys are in src/keys.py, and rebuildAll is to come.";
    assert_eq!(repository.had("01-05", text, &[]).reason(), "");

    repository.write("src/auth.py", &AUTH.replace("sign_token", "sign_payload"));
    repository.write("CHANGELOG.md", "sign_token is now sign_payload\n").git("rm -q scripts/deploy.sh");
    repository.git("mv src/keys.py src/secrets.py").commit("Tidy up", "02-01");
    assert_eq!(
        repository.reason(),
        "sign_token is no longer in the code; scripts/deploy.sh is gone; src/keys.py is now src/secrets.py"
    );
    let changes = repository.state().changes;
    assert!(changes.iter().all(|change| change.commit.as_ref().unwrap().ends_with(" Tidy up")), "{changes:?}");
    assert!(changes[0].after.as_ref().unwrap().contains("def sign_payload"));
    // By then they had gone.
    assert_eq!(repository.had("02-05", text, &[]).reason(), "");
}

#[test]
fn a_memory_that_reports_a_removal_is_not_stale_for_it() {
    let repository = Repository::new();
    repository.write("src/auth.py", &AUTH.replace("sign_token", "sign_payload")).commit("Rename it", "01-05");
    assert_eq!(repository.had("01-05", "Renamed sign_token to sign_payload.", &[]).reason(), "");
    repository.write("src/auth.py", "").commit("Drop it", "02-01");
    assert_eq!(repository.reason(), "sign_payload is no longer in the code");

    let repository = Repository::new();
    repository.write("src/auth.py", &AUTH.replace("sign_token", "sign_payload"));
    repository.save("sign_token heißt jetzt sign_payload.", &[]);
    assert_eq!(repository.commit("Rename it", "04-01").reason(), "");
}

#[test]
fn a_branch_that_lacks_the_code_proposes_nothing() {
    let repository = Repository::new();
    repository
        .write("src/cache.py", "def warm_cache():\n    pass\n")
        .write("src/auth.py", &AUTH.replace("sha1", "sha256"));
    repository.save("warm_cache in src/cache.py runs first.", &["src/cache.py:1-2", "src/cache.py", CITED]);
    repository.git("switch -q -c feature").commit("Add a cache", "04-01");
    assert_eq!(repository.git("switch -q main").inbox(), []);
    assert_eq!(repository.state(), CodeState::default());

    repository.git("merge -q feature").git("rm -q src/cache.py").commit("Drop the cache", "04-02");
    assert_eq!(repository.inbox(), [(Kind::Stale, "warm_cache in src/cache.py runs first.".into())]);
    assert_eq!(repository.git("switch -q --detach main~2").git("branch -q -D main").inbox(), []);
}

#[test]
fn code_that_changes_before_any_commit_is_noticed() {
    let repository = Repository::new();
    repository.write("src/auth.py", "def check_age():\n    return 18\n");
    repository.save("check_age gives the limit.", &["src/auth.py:2"]);
    repository.write("src/auth.py", "def age():\n    return 21\n");
    assert_eq!(repository.reason(), "the lines at src/auth.py:2 have changed; check_age is no longer in the code");
}

#[test]
fn without_git_cited_lines_are_still_checked() {
    let repository = Repository(Sandbox::new(&[]));
    repository.write("src/auth.py", AUTH).save("Sign with sign_token.", &[CITED]);
    repository.write("src/auth.py", &AUTH.replace("sign_token", "sign"));
    assert_eq!(repository.reason(), "the lines at src/auth.py:4-6 have changed");
}

#[test]
fn a_sparse_checkout_makes_nothing_stale() {
    let repository = Repository::new();
    repository.write("docs/a.html", "a").commit("Add docs", "01-02");
    repository.save("Sign with sign_token in src/auth.py.", &[CITED]);
    repository.git("sparse-checkout set docs");
    assert!(!repository.0.root().join("src").exists());
    assert_eq!(repository.state(), CodeState::default());
}

#[test]
fn lines_that_cannot_be_recorded_are_named() {
    let repository = Repository::new();
    repository.write(".env", "PORT=80\n").write("conf.py", "password = \"Zq8!vn2Lp0xw\"\n");
    let report =
        repository.save("A note.", &["src/auth.py:90-95", "src/auth.py:2", "none.py:1", ".env:1", "conf.py:1"]);
    let causes: Vec<&str> = report.warnings.iter().map(|warning| warning.rsplit(": ").next().unwrap()).collect();
    assert_eq!(
        causes,
        [
            "src/auth.py ends at line 10",
            "they are blank",
            "none.py is no text file in this project",
            "git ignores .env",
            "they seem to hold a secret"
        ]
    );
    assert!(!repository.memory().fields.contains_key("cited"));
}

#[test]
fn a_purge_leaves_no_name_among_the_checks() {
    let repository = Repository::new();
    repository.save("The door opens to open_sesame_now, says sign_token.", &[]);
    repository.had("01-05", "The door opens to open_sesame_now, says sign_token.", &[]).memory();
    let holds_it =
        || repository.0.all_files().values().any(|file| String::from_utf8_lossy(file).contains("open_sesame"));
    assert!(holds_it());
    repository.perform(Request::PurgeMemories(vec!["1".into()]));
    assert!(!holds_it());
}

#[test]
fn a_new_text_that_still_gives_a_missing_name_is_still_stale() {
    let repository = Repository::new();
    repository.save("Sign with sign_token.", &[]);
    repository.write("src/auth.py", &AUTH.replace("sign_token", "sign")).commit("Rename it", "04-01");
    repository.edit(MemoryEdit { summary: Some("Always sign with sign_token.".into()), ..MemoryEdit::default() });
    assert_eq!(repository.reason(), "sign_token is no longer in the code");
    repository.edit(MemoryEdit { summary: Some("sign_token was renamed.".into()), ..MemoryEdit::default() });
    assert_eq!(repository.reason(), "");
}

#[test]
fn a_short_line_is_followed_into_a_file_that_was_moved_without_git() {
    let repository = Repository::new();
    repository.save("The digest is SHA-1.", &["src/auth.py:5"]);
    fs::rename(repository.0.root().join("src/auth.py"), repository.0.root().join("src/sign.py")).unwrap();
    assert_eq!(repository.state().followed("src/auth.py:5"), "src/sign.py:5");
    assert_eq!(repository.reason(), "");
}

#[test]
fn a_comment_does_not_keep_a_renamed_name_alive() {
    let is_stale_beside = |line: &str| {
        let repository = Repository::new();
        repository.save("Sign with sign_token.", &[]);
        repository.write("src/auth.py", &format!("{line}\n{}", AUTH.replace("sign_token", "sign")));
        repository.memory().is_stale()
    };
    for comment in ["# Was sign_token.", "x = 'a' // sign_token", "/** sign_token */", " * sign_token", "-- sign_token"]
    {
        assert!(is_stale_beside(comment), "{comment}");
    }
    for code in ["sign_token = sign # old", "call('a # b', sign_token)", "/* a */ sign_token()", "#define sign_token"] {
        assert!(!is_stale_beside(code), "{code}");
    }
}
