//! Where a command runs, and what is recorded of one that outlasts its call.

use std::path::Path;

use serde_json::{Value, json};

use crate::agent::Action;
use crate::hosts::opencode::protocol::Call;
use crate::hosts::opencode::tool_use::{self, PathBases};

#[test]
fn a_command_runs_in_its_workdir_or_else_where_opencode_was_opened() {
    let bases = PathBases { directory: Path::new("/shop/web"), home: Some(Path::new("/home/kim")) };
    for (workdir, expected) in [
        (Value::Null, "/shop/web"),
        (json!(""), "/shop/web"),
        (json!("../api"), "/shop/api"),
        (json!("/srv"), "/srv"),
        (json!("~/lib"), "/home/kim/lib"),
    ] {
        let args = json!({"command": "make", "workdir": workdir});
        let call = Call { call: "1".into(), tool: "shell".into(), args, nested: false };
        let Action::Shell(command) = tool_use::parse(call, &bases).action else { panic!("not a command") };
        assert_eq!(command.directory, Path::new(expected));
    }
}
