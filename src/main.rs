fn main() -> std::process::ExitCode {
    meridian_tui::run()
}
