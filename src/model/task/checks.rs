//! Recognising the commands that test, lint or build.

use serde::{Deserialize, Serialize};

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
        ["the tests", "the linter", "the build"][self as usize]
    }

    pub fn label(self) -> &'static str {
        ["tests", "lint", "build"][self as usize]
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

    fn is_run_by(self, words: &[&str]) -> bool {
        let Some((program, rest)) = words.split_first() else { return false };
        let program = &program.replace('\\', "/");
        let name = program.rsplit('/').next().unwrap_or(program);
        let name = [".exe", ".cmd", ".bat"].iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(name);
        let names_it = |word: &&str| {
            word.split([':', '/', '.', '_']).any(|part| self.verbs().contains(&part) || self.programs().contains(&part))
        };
        let installs = rest.first().is_some_and(|verb| ["install", "add", "i", "remove", "get"].contains(verb));
        let arguments = rest.iter().take(4).filter(|word| !word.contains('/') || matches!(name, "sh" | "bash"));
        self.programs().contains(&name)
            || (program.contains('/') && names_it(&program.as_str()))
            || (RUNNERS.contains(&name) && !installs && arguments.copied().any(|word| names_it(&word)))
    }

    /// Those among the brief's validation commands.
    pub fn in_brief(brief: &Fields) -> Vec<Self> {
        let validation = fields::get(brief, "validation").and_then(|validation| validation.as_object());
        let commands = validation.into_iter().flat_map(|validation| fields::list(validation, "commands"));
        commands.flat_map(|command| Self::in_command(&command)).collect()
    }

    pub fn in_command(command: &str) -> Vec<Self> {
        let steps = command
            .split(['&', '|', ';', '\n', '('])
            .map(|step| step.split_whitespace().skip_while(|word| word.contains('=')).collect::<Vec<_>>());
        let steps: Vec<Vec<&str>> =
            steps.filter(|words| !words.iter().any(|word| RUNS_NOTHING.contains(word))).collect();
        Self::ALL.into_iter().filter(|check| steps.iter().any(|words| check.is_run_by(words))).collect()
    }
}

/// After a pipe, `;`, `||` or a lone `&`, the exit code is another command's.
pub fn exit_code_is_its_own(command: &str) -> bool {
    let bare = ["&&", ">&", "&>"].iter().fold(command.trim().to_owned(), |text, operator| text.replace(operator, " "));
    !bare.contains(['|', ';', '\n', '&'])
}

/// Whether a command is another with more words that are no flags or variables, such as one test's name.
pub fn is_narrower(command: &str, whole: &str) -> bool {
    let [words, whole] = [command, whole].map(|text| text.split_whitespace().collect::<Vec<_>>());
    let added = words.iter().skip(whole.len());
    words.starts_with(&whole) && added.into_iter().any(|word| !word.starts_with('-') && !word.contains(['=', '>']))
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
