//! What is made from the commands' own definitions: completions, man pages and `docs/cli.md`.

use std::{fs, path::Path};

use clap::CommandFactory;
use serde_json::json;

use super::{args::Cli, output::Output};
use crate::{
    error::{Error, Result},
    model::text::decode,
};

pub fn completions(shell: clap_complete::Shell, output: Output) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), env!("CARGO_PKG_NAME"), &mut script);
    output.print(|| json!({"shell": shell.to_string(), "script": decode(&script)}), || decode(&script))
}

pub fn man(folder: Option<&Path>, output: Output) -> Result<()> {
    let Some(folder) = folder else {
        let mut page = Vec::new();
        clap_mangen::Man::new(Cli::command()).render(&mut page)?;
        return output.print(|| json!({"page": decode(&page)}), || decode(&page));
    };
    let written = fs::create_dir_all(folder).and_then(|()| clap_mangen::generate_to(Cli::command(), folder));
    written.map_err(|error| Error::io("write to", folder, &error))?;
    output.print(
        || json!({"folder": folder.to_string_lossy()}),
        || format!("Wrote the man pages to {}", folder.display()),
    )
}

#[cfg(test)]
mod tests {
    use clap::{Arg, Command};

    use super::*;

    fn flag(argument: &Arg) -> String {
        let value =
            argument.get_value_names().and_then(|names| names.first()).filter(|_| argument.get_action().takes_values());
        let name = argument
            .get_long()
            .map(|long| format!("--{long}"))
            .or(argument.get_short().map(|short| format!("-{short}")));
        let words: Vec<String> = name.into_iter().chain(value.map(ToString::to_string)).collect();
        let choices: Vec<String> =
            argument.get_possible_values().iter().map(|choice| choice.get_name().to_owned()).collect();
        let choices =
            if value.is_none() || choices.is_empty() { String::new() } else { format!(" ({})", choices.join(", ")) };
        format!(
            "- `{}`: {}{choices}\n",
            words.join(" "),
            argument.get_help().map(ToString::to_string).unwrap_or_default()
        )
    }

    fn describe(command: &Command, path: &str, text: &mut String) {
        let is_root = path.is_empty();
        if is_root || !command.has_subcommands() {
            let is_shown =
                |own: &&Arg| !own.is_hide_set() && own.get_id() != "help" && (is_root || !own.is_global_set());
            let flags: String = command.get_arguments().filter(is_shown).map(flag).collect();
            let title = if is_root { command.get_name() } else { path };
            *text += format!("\n## {title}\n\n{}\n\n{flags}", command.get_about().unwrap()).trim_end();
            text.push('\n');
        }
        for inner in command.get_subcommands().filter(|inner| !inner.is_hide_set() && inner.get_name() != "help") {
            describe(inner, format!("{path} {}", inner.get_name()).trim(), text);
        }
    }

    #[test]
    fn the_command_reference_is_current() {
        let (mut command, mut text) = (
            Cli::command(),
            "# Command reference\n\n<!-- Made from src/cli/args/ by `INSTA_UPDATE=always tests/run`. -->\n".to_owned(),
        );
        command.build();
        describe(&command, "", &mut text);
        crate::testing::assert_generated("docs/cli.md", &text);
    }
}
