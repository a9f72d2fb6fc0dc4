fn main() {
    // The demo is embedded by a macro, which cannot tell cargo what it read.
    println!("cargo::rerun-if-changed=fixtures/demo");
}
