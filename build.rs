//! Has cargo build again when an embedded folder changes, and writes out the stop words for search to embed.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    // These are embedded by a macro, which cannot tell cargo what it read.
    println!("cargo::rerun-if-changed=fixtures/demo");
    println!("cargo::rerun-if-changed=fixtures/demo-story");
    println!("cargo::rerun-if-changed=themes");
    println!("cargo::rerun-if-changed=plugin/project");
    println!("cargo::rerun-if-changed=plugin/opencode");

    // Linked in, the crate would bring the lists of sixty languages, and search uses a few.
    let out = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    for language in stop_words::available_languages() {
        let path = Path::new(&out).join(format!("stop-words-{language}.txt"));
        fs::write(path, stop_words::get(language).join("\n"))?;
    }
    Ok(())
}
