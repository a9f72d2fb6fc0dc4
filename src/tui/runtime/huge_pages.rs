//! The allocator asks Linux for huge pages. They make a short command much quicker, but give the dashboard nothing, and
//! each of its threads would hold megabytes that it never uses.

/// For the rest of this process.
pub fn forgo() {
    set_forgone(true);
}

/// A child inherits the setting, and a person's checks should run as they do in a shell.
pub fn allowed_for<T>(start_child: impl FnOnce() -> T) -> T {
    set_forgone(false);
    let child = start_child();
    set_forgone(true);
    child
}

#[cfg(target_os = "linux")]
fn set_forgone(is_forgone: bool) {
    // Only memory is at stake.
    rustix::thread::disable_transparent_huge_pages(is_forgone).ok();
}

#[cfg(not(target_os = "linux"))]
fn set_forgone(_: bool) {}
