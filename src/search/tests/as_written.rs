//! Commands, flags, versions and names with marks in them.

use crate::search::tests::{assert_finds, found, marked, notes};

#[test]
fn a_name_with_marks_outranks_its_bare_word() {
    let index = notes(&[
        "C client: the C client is a small client in C.",
        "The older bindings, which few people still build, include a C++ client.",
        "Some of our customers asked for a C# client.",
        "Net income, net of tax: net.",
        "The importer that the accountants use is built on .NET 8.",
        "Force the issue, and force it with force.",
        "Before a release, nobody pushes with `--force` to the main branch.",
        "Status: a status of 429 is status 429.",
        "The payment provider's log shows status:429 when we are too quick.",
        "A list is a list, and ls makes a list.",
        "To see the hidden files in that folder too, run ls -a there.",
    ]);
    for (query, first) in [
        ("C client", 0),
        ("C++ client", 1),
        ("c# client", 2),
        ("C#", 2),
        ("Ｃ＋＋", 1),
        ("net", 3),
        (".NET", 4),
        ("force", 5),
        ("--force", 6),
        ("status:429", 8),
        ("ls -a ", 10),
    ] {
        assert_eq!(found(&index, query).first(), Some(&first), "query: {query}");
    }
}

#[test]
fn a_version_is_found_with_or_without_its_v() {
    assert_finds(
        &notes(&["Pinned to v2.4.1.", "Fixed in 3.0.2", "Not 2.4.10 or 2.41", "The v2 API", "On python3.11"]),
        &[("2.4.1", &[0]), ("v2.4.1", &[0]), ("V3.0.2", &[1]), ("２．４．１", &[0]), ("v2 ", &[3]), ("3.11", &[4])],
    );
}

#[test]
fn highlights_take_in_the_marks() {
    assert_eq!(marked("C++", "C or C++?"), ["C++"]);
    assert_eq!(marked("--force", "push --force"), ["--force"]);
    assert_eq!(marked("ls -a ", "a plain ls -a"), ["ls", "-a"]);
    assert_eq!(marked("2.4.1", "in v2.4.1."), ["v2.4.1"]);
    assert_eq!(marked("status:429", "on status:429, wait"), ["status:429"]);
}
