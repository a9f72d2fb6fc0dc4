//! The `meridian-tui` program. All of it is in the library.

fn main() -> std::process::ExitCode {
    meridian_tui::run()
}
