//! Recognising the commands that test, lint or build.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::model::fields;
use crate::model::fields::Fields;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Check {
    Tests,
    Lint,
    Build,
}

/// Programs that run whatever their next words name.
const RUNNERS: [&str; 31] = [
    "npm", "pnpm", "yarn", "bun", "npx", "bunx", "deno", "node", "cargo", "go", "make", "just", "task", "mvn", "mvnw",
    "gradle", "gradlew", "dotnet", "mix", "python", "python3", "uv", "poetry", "bundle", "rake", "composer", "swift",
    "turbo", "sh", "bash", "time",
];

const RUNS_NOTHING: [&str; 9] =
    ["--version", "--help", "-h", "--collect-only", "--co", "--no-run", "--list", "--listTests", "--dry-run"];

impl Check {
    pub const ALL: [Self; 3] = [Self::Tests, Self::Lint, Self::Build];

    pub fn name(self) -> &'static str {
        match self {
            Self::Tests => "the tests",
            Self::Lint => "the linter",
            Self::Build => "the build",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Tests => "tests",
            Self::Lint => "lint",
            Self::Build => "build",
        }
    }

    fn programs(self) -> &'static [&'static str] {
        match self {
            Self::Tests => {
                &["pytest", "jest", "vitest", "mocha", "rspec", "phpunit", "tox", "ctest", "unittest", "nextest"]
            }
            Self::Lint => &[
                "eslint",
                "biome",
                "oxlint",
                "ruff",
                "flake8",
                "pylint",
                "mypy",
                "rubocop",
                "golangci-lint",
                "shellcheck",
            ],
            Self::Build => &["tsc"],
        }
    }

    fn verbs(self) -> &'static [&'static str] {
        match self {
            Self::Tests => &["test", "tests", "--test", "spec"],
            Self::Lint => &["lint", "clippy", "vet"],
            Self::Build => &["build", "compile", "typecheck", "check"],
        }
    }

    fn is_named_in(self, word: &str) -> bool {
        word.split([':', '/', '.', '_']).any(|part| self.verbs().contains(&part) || self.programs().contains(&part))
    }

    fn is_run_by(self, words: &[&str]) -> bool {
        let Some((program, arguments)) = words.split_first() else { return false };
        let program = program.replace('\\', "/");
        let name = program.rsplit('/').next().unwrap_or(&program);
        let name = [".exe", ".cmd", ".bat"].iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(name);
        if self.programs().contains(&name) {
            return true;
        }
        if program.contains('/') && self.is_named_in(&program) {
            return true;
        }
        let installs = arguments.first().is_some_and(|verb| ["install", "add", "i", "remove", "get"].contains(verb));
        if !RUNNERS.contains(&name) || installs {
            return false;
        }
        // Only a shell runs the path that it is given.
        let runs_paths = matches!(name, "sh" | "bash");
        arguments.iter().take(4).any(|word| (runs_paths || !word.contains('/')) && self.is_named_in(word))
    }

    /// Those among the brief's validation commands.
    pub fn in_brief(brief: &Fields) -> Vec<Self> {
        let Some(Value::Object(validation)) = fields::get(brief, "validation") else { return Vec::new() };
        fields::list(validation, "commands").iter().flat_map(|command| Self::in_command(command)).collect()
    }

    pub fn in_command(command: &str) -> Vec<Self> {
        let mut steps: Vec<Vec<&str>> = Vec::new();
        for step in command.split(['&', '|', ';', '\n', '(']) {
            let words: Vec<&str> = step.split_whitespace().skip_while(|word| word.contains('=')).collect();
            if !words.iter().any(|word| RUNS_NOTHING.contains(word)) {
                steps.push(words);
            }
        }
        Self::ALL.into_iter().filter(|check| steps.iter().any(|words| check.is_run_by(words))).collect()
    }
}

/// After a pipe, `;`, `||` or a lone `&`, the exit code is another command's.
pub fn exit_code_is_its_own(command: &str) -> bool {
    let bare = command.trim().replace("&&", " ").replace(">&", " ").replace("&>", " ");
    !bare.contains(['|', ';', '\n', '&'])
}

/// Whether a command is another with more words that are no flags or variables, such as one test's name.
pub fn is_narrower(command: &str, whole: &str) -> bool {
    let words: Vec<&str> = command.split_whitespace().collect();
    let whole: Vec<&str> = whole.split_whitespace().collect();
    let Some(added) = words.strip_prefix(whole.as_slice()) else { return false };
    added.iter().any(|word| !word.starts_with('-') && !word.contains(['=', '>']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_spellings_are_recognised() {
        for command in [r".\gradlew.bat test", "npm.cmd test", r".venv\Scripts\pytest.exe"] {
            assert_eq!(Check::in_command(command), [Check::Tests], "{command}");
        }
    }

    #[test]
    fn a_command_in_the_background_has_no_exit_code_of_its_own() {
        assert!(!exit_code_is_its_own("npm test &"));
        assert!(exit_code_is_its_own("cd api && npm test >out 2>&1"));
    }
}
