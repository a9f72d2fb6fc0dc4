//! Has cargo build again when an embedded folder changes.

fn main() {
    // These are embedded by a macro, which cannot tell cargo what it read.
    println!("cargo::rerun-if-changed=fixtures/demo");
    println!("cargo::rerun-if-changed=fixtures/demo-story");
    println!("cargo::rerun-if-changed=themes");
    println!("cargo::rerun-if-changed=plugin/project");
    println!("cargo::rerun-if-changed=plugin/opencode");
}
