//! Themes and keys of the user's own.

use ratatui::style::{Color, Modifier};

use crate::project::Personal;
use crate::testing::Sandbox;
use crate::tui::preferences::{Colour, Preferences};
use crate::tui::tests::Dashboard;

fn personal(files: &[(&str, &str)]) -> (Sandbox, Personal) {
    let folder = Sandbox::new(files);
    let personal = Personal { folder: Some(folder.path("")), recent_file: None };
    (folder, personal)
}

#[test]
fn the_default_uses_only_the_terminals_own_colours() {
    let mut dashboard = Dashboard::demo(140, 40);
    let names: Vec<&str> = dashboard.app.shared.preferences.themes.iter().map(|(name, _)| name.as_str()).collect();
    assert_eq!(names, ["default", "dusk", "ember", "forest", "high-contrast", "light", "slate"]);
    for cell in dashboard.buffer().content {
        assert_eq!(cell.bg, Color::Reset);
        assert!(!matches!(cell.fg, Color::Rgb(..) | Color::Indexed(_) | Color::White | Color::Black));
    }
}

#[test]
fn no_color_leaves_the_selection_visible() {
    let mut dashboard = Dashboard::demo(140, 40);
    let (_folder, personal) = personal(&[("config.yaml", "theme: dusk")]);
    dashboard.app.shared.preferences = Preferences::load(&personal, None, Colour::Unwanted).unwrap();
    for keys in ["1", "2", "3", "4", "?"] {
        for cell in dashboard.press(keys).buffer().content {
            assert_eq!((cell.fg, cell.bg), (Color::Reset, Color::Reset), "{keys}");
        }
    }
    let selected = dashboard.press("esc 1").locate("012 P1");
    assert!(dashboard.buffer()[selected].modifier.contains(Modifier::REVERSED));
}

#[test]
fn a_user_theme_lists_only_what_it_changes() {
    let (_folder, personal) =
        personal(&[("config.yaml", "\u{feff}Theme: mine\r\n"), ("themes/mine.yaml", "accent: 'bold #ff8800'")]);
    let theme = Preferences::load(&personal, None, Colour::Wanted).unwrap().theme;
    assert_eq!((theme.accent.fg, theme.error.fg), (Some(Color::Rgb(255, 136, 0)), Some(Color::Red)));
}

#[test]
fn mistakes_are_named_and_the_defaults_serve() {
    let files =
        [("config.yaml", "theme: nope\nkeys: {statz: x, status: hyper-x}"), ("themes/odd.yaml", "accent: #ff8800")];
    let (_folder, personal) = personal(&files);
    let complaints = Preferences::load(&personal, None, Colour::Wanted).unwrap().complaints.join("\n");
    for expected in ["no theme \"nope\"", "\"statz\" is not a command", "\"hyper-x\" is not a key", "in quotes"] {
        assert!(complaints.contains(expected), "{complaints}");
    }
    assert!(Preferences::load(&personal, Some("nope"), Colour::Wanted).is_err());
}

#[test]
fn a_rebound_key_moves_in_footer_and_help_too() {
    const MENU: &str = "Status of";
    let (_folder, personal) = personal(&[("config.yaml", "keys:\n  status: [x, f2]")]);
    let mut dashboard = Dashboard::demo(80, 40);
    dashboard.app.shared.preferences = Preferences::load(&personal, None, Colour::Wanted).unwrap();
    dashboard.shows("x status").press("s").lacks(MENU).press("x").shows(MENU).press("esc ?").shows("x F2");
}

#[test]
fn saving_a_theme_keeps_the_rest_of_the_config() {
    let (folder, personal) = personal(&[("config.yaml", "# mine\ntheme: dusk # dark\nkeys: {}\n")]);
    personal.save_theme("light").unwrap();
    assert_eq!(folder.read("config.yaml"), "# mine\ntheme: light # dark\nkeys: {}\n");
}
