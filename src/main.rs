//! The `meridian-tui` program. All of it is in the library.

/// A command on a large project spends a third of its time in the system's allocator and its page faults.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    meridian_tui::run()
}
