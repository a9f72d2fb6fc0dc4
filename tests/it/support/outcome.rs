//! How a program ended, and what it printed.

use std::process::{Child, Command, Output};

use serde_json::Value;

#[derive(Debug)]
pub struct Outcome {
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    /// Runs the command to its end.
    pub fn of(command: &mut Command) -> Self {
        Self::new(command.output().unwrap())
    }

    pub fn wait_for(child: Child) -> Self {
        Self::new(child.wait_with_output().unwrap())
    }

    fn new(output: Output) -> Self {
        Self {
            code: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!(self.code, Some(0), "{self:?}");
        self.stdout
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.success()).unwrap()
    }

    /// Checks the shape that every refusal has, and gives its text.
    #[track_caller]
    pub fn refusal(self) -> String {
        assert_eq!((self.code, self.stdout.as_str()), (Some(1), ""), "{self:?}");
        let lines: Vec<&str> = self.stderr.lines().collect();
        let [.., error, hint] = lines[..] else { panic!("{self:?}") };
        assert!(error.starts_with("error: ") && hint.starts_with("hint: "), "{self:?}");
        self.stderr
    }
}

/// One key of each item of a JSON list.
#[track_caller]
pub fn column(list: &Value, key: &str) -> Vec<String> {
    let items = list.as_array().unwrap();
    items.iter().map(|item| item[key].as_str().unwrap().to_owned()).collect()
}
