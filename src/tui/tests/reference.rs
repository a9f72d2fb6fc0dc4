//! The command table, and the key reference that is made from it.

use crate::tui::commands::SECTIONS;
use crate::tui::keymap::Key;
use crate::tui::{View, commands};

#[test]
fn no_key_means_two_things() {
    for command in commands::all() {
        assert!(command.keys.split_whitespace().all(|key| Key::parse(key).is_some()), "{}", command.name);
        for other in commands::all() {
            let shares_a_key =
                command.keys.split_whitespace().any(|key| other.keys.split_whitespace().any(|taken| taken == key));
            if command.name == other.name {
                assert_eq!((command.keys, command.action), (other.keys, other.action));
            } else if matches!((command.name, other.name), ("closed", "comment") | ("comment", "closed")) {
                // Both have had `c` since the first release, one in the views and one in a review.
                assert!(command.in_review != other.in_review && command.views.is_empty() != other.views.is_empty());
            } else {
                assert!(!shares_a_key, "{} and {}", command.name, other.name);
            }
        }
    }
}

#[test]
fn the_key_reference_is_current() {
    let mut text =
        "# Keys\n\n<!-- Made from src/tui/commands.rs by `INSTA_UPDATE=always tests/run`. -->\n\n".to_owned();
    text += "`?` shows the keys of the current view. The name is what [`keys:`](settings.md#keys) calls the command.\n";
    for (title, commands) in SECTIONS {
        text += &format!("\n## {title}\n\n| Keys | Does | Views | Name |\n|---|---|---|---|\n");
        for command in commands {
            let keys: Vec<String> = command.keys.split_whitespace().map(|key| format!("`{key}`")).collect();
            let mut views: Vec<&str> = command.views.iter().map(|view| view.name()).collect();
            if command.views == View::ALL {
                views = vec!["all"];
            }
            if command.in_review {
                views.push("review");
            }
            let views = views.join(", ");
            let keys = if keys.is_empty() { "palette".to_owned() } else { keys.join(" ") };
            text += &format!("| {keys} | {} | {views} | `{}` |\n", command.label, command.name);
        }
    }
    crate::testing::assert_generated("docs/keys.md", &text);
}
