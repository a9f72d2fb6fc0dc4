//! What is made from the commands' own definitions: completions, man pages and `docs/cli.md`.

use std::path::Path;
use std::{fs, io};

use clap::{Arg, Command, CommandFactory, ValueHint};
use clap_complete::Shell;
use serde_json::json;

use crate::cli::args::Cli;
use crate::cli::output::Output;
use crate::error::{Error, Result};
use crate::model::task::TYPES;
use crate::model::text::decode;
use crate::tui;

const NAME: &str = env!("CARGO_PKG_NAME");

/// Offers the usual words for a flag that also takes others, and file names only where a path belongs.
fn with_suggestions(command: Command) -> Command {
    command.mut_args(suggest).mut_subcommands(with_suggestions)
}

fn suggest(argument: Arg) -> Arg {
    if let Some(words) = usual_words(&argument) {
        return argument.value_parser(words);
    }
    if argument.get_action().takes_values() && argument.get_value_hint() == ValueHint::Unknown {
        return argument.value_hint(ValueHint::Other);
    }
    argument
}

fn usual_words(argument: &Arg) -> Option<Vec<&'static str>> {
    match argument.get_long()? {
        "status" => Some(vec!["todo", "in_progress", "blocked", "done", "cancelled"]),
        "priority" => Some(vec!["P0", "P1", "P2", "P3", "none"]),
        "type" if argument.get_possible_values().is_empty() => Some(TYPES.into()),
        "theme" => Some(tui::theme_files().map(|(name, _)| name).collect()),
        _ => None,
    }
}

pub fn completions(shell: Shell, output: Output) -> Result<()> {
    // The generator would offer hidden commands too.
    let all = with_suggestions(Cli::command());
    let shown = all.get_subcommands().filter(|command| !command.is_hide_set());
    let mut command =
        Command::new(NAME).version(env!("CARGO_PKG_VERSION")).args(all.get_arguments()).subcommands(shown);
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, NAME, &mut script);
    // For bash it spells a program's dash in two ways, so that no case past the first word would match.
    let mut script = decode(&script).replace(&NAME.replace('-', "__subcmd__"), &NAME.replace('-', "__"));
    if shell == Shell::Bash {
        script = script.replace("-F _meridian__tui ", "-F _meridian__tui__with_values ");
        script += include_str!("completion.bash");
    }
    output.print(|| json!({"shell": shell.to_string(), "script": script}), || script.clone())
}

struct Page {
    file: String,
    text: String,
}

fn page(mut command: Command) -> io::Result<Page> {
    // The synopsis that would be made up leaves out the flags' values.
    let usage = command.render_usage().to_string();
    let usage: Vec<&str> = usage.trim_start_matches("Usage:").lines().map(str::trim).collect();
    let man = clap_mangen::Man::new(command.override_usage(usage.join("\n"))).source(concat!(
        env!("CARGO_PKG_NAME"),
        " ",
        env!("CARGO_PKG_VERSION")
    ));
    let mut text = Vec::new();
    man.render(&mut text)?;
    Ok(Page { file: man.get_filename(), text: decode(&text).replace(".SH EXTRA", ".SH NOTES") })
}

fn write_pages(command: &Command, folder: &Path) -> io::Result<()> {
    let Page { file, text } = page(command.clone())?;
    fs::write(folder.join(file), text)?;
    for inner in command.get_subcommands().filter(|inner| !inner.is_hide_set()) {
        write_pages(inner, folder)?;
    }
    Ok(())
}

pub fn man(folder: Option<&Path>, output: Output) -> Result<()> {
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    let Some(folder) = folder else {
        let page = page(command)?.text;
        return output.print(|| json!({"page": page}), || page.clone());
    };
    let failure = |error| Error::io("write to", folder, &error);
    fs::create_dir_all(folder).map_err(failure)?;
    write_pages(&command, folder).map_err(failure)?;
    output.print(
        || json!({"folder": folder.to_string_lossy()}),
        || format!("Wrote the man pages to {}", folder.display()),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn flag(argument: &Arg) -> String {
        let mut words = Vec::new();
        if let Some(long) = argument.get_long() {
            words.push(format!("--{long}"));
        } else if let Some(short) = argument.get_short() {
            words.push(format!("-{short}"));
        }
        let mut help = argument.get_help().map(ToString::to_string).unwrap_or_default();
        if argument.get_action().takes_values()
            && let Some([value, ..]) = argument.get_value_names()
        {
            words.push(value.to_string());
            let choices: Vec<String> =
                argument.get_possible_values().iter().map(|choice| choice.get_name().to_owned()).collect();
            if !choices.is_empty() {
                help.push_str(&format!(" ({})", choices.join(", ")));
            }
        }
        format!("- `{}`: {help}\n", words.join(" "))
    }

    fn describe(command: &Command, path: &str, text: &mut String) {
        let is_root = path.is_empty();
        if is_root || !command.has_subcommands() {
            let is_shown =
                |flag: &&Arg| !flag.is_hide_set() && flag.get_id() != "help" && (is_root || !flag.is_global_set());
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
        let mut command = Cli::command();
        let mut text =
            "# Command reference\n\n<!-- Made from src/cli/args/ by `INSTA_UPDATE=always tests/run`. -->\n".to_owned();
        command.build();
        describe(&command, "", &mut text);
        crate::testing::assert_generated("docs/cli.md", &text);
    }
}
