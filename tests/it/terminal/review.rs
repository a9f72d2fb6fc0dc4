//! Reviewing an agent's changes, which reach the screen from other threads.

use serde_json::json;

use crate::support::bridge::Bridge;
use crate::support::files::write;
use crate::support::sandbox::Sandbox;

#[test]
fn the_diff_and_its_colours_arrive_and_a_comment_goes_back() {
    let project = Sandbox::empty();
    project.write("task-backlog.yaml", "tasks:\n- {id: TASK-001, title: Limit tries, status: todo}\n");
    project.git("init -q");
    let mut bridge = Bridge::start(&project);
    bridge.manage(&json!({"taskId": "TASK-001", "status": "in_progress"}));
    bridge.call("bash", &json!({"command": "./edit"}), || {
        write(&project.root.join("limit.py"), "import time\nTRIES = 50\n")
    });

    let mut pty = project.open();
    pty.see("Limit tries").send("D").see("import time").until("a coloured keyword", |pty| {
        let screen = pty.screen();
        let (row, line) = (0..).zip(screen.rows(0, 60)).find(|(_, line)| line.contains("import time")).unwrap();
        let column = line[..line.find("import").unwrap()].chars().count() as u16;
        screen.cell(row, column).unwrap().fgcolor() != screen.cell(row, column + 7).unwrap().fgcolor()
    });
    pty.send("\rGcFive, not fifty\r").see("1 comment").send("R\r").see("Sent back");
    let record = project.read("tasks/TASK-001/TASK-001-reviews.jsonl");
    assert!(record.contains(r#""code":"TRIES = 50","text":"Five, not fifty""#), "{record}");
}
