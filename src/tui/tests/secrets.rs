//! Secrets in typed text, and what a purge leaves behind.

use crate::testing::Sandbox;
use crate::tui::tests::Dashboard;

const TYPED: &str = "Log in with password hunter2x";

const QUESTION: &str = "Mask it?";
const MASKED: &str = "; masked";

fn asked() -> Dashboard {
    let mut dashboard = Dashboard::open(Sandbox::new(&[]), 60, 24);
    dashboard.press("n").write(TYPED).press("enter").shows(QUESTION).shows("a password in the title");
    assert!(dashboard.files.project().tasks().backlog().tasks.is_empty());
    dashboard
}

#[test]
fn a_secret_is_masked_once_the_person_agrees() {
    let mut dashboard = asked();
    dashboard.press("enter").shows(MASKED);
    assert_eq!(dashboard.task("1").title, "Log in with password [redacted]");
}

#[test]
fn a_person_can_keep_it_as_written() {
    let mut dashboard = asked();
    dashboard.press("w").lacks(MASKED);
    assert_eq!(dashboard.task("1").title, TYPED);
    dashboard.press("n").write(TYPED).press("enter").shows(QUESTION).press("enter").shows(MASKED);
}

#[test]
fn closing_the_question_gives_the_typed_text_back() {
    let mut dashboard = asked();
    dashboard.press("esc").lacks(QUESTION).shows(TYPED);
    assert!(dashboard.files.project().tasks().backlog().tasks.is_empty());
}

#[test]
fn a_purge_lists_the_files_that_still_hold_the_text() {
    let memory = "{\"id\":\"mem-0001\",\"summary\":\"Try Xk7mQ2vLp9\"}\n";
    let files = Sandbox::new(&[("memory.jsonl", memory), ("CODE_GUIDE.md", "Xk7mQ2vLp9")]);
    Dashboard::open(files, 100, 24).press("3 X").write("purge").press("enter").shows("be in .meridian/CODE_GUIDE.md");
}
