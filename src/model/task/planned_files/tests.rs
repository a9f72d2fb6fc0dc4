use super::*;

fn named_files(plan: &str) -> Vec<String> {
    PlannedFiles::in_text(plan).named
}

fn forbidden_files(plan: &str) -> Vec<String> {
    PlannedFiles::in_text(plan).forbidden
}

#[test]
fn paths_are_told_from_prose() {
    let plan = "Edit `src/a.ts:12`, **lib/b.rs** and (./c.py). Add [docs](docs/auth.md#x), e.g. user.email and/or\n\
        POST /v1/login.json, 1/2.5, https://example.com/a.html, tests under test/auth/ and src\\win.cs, `db/**/*.sql`";
    assert_eq!(
        named_files(plan),
        ["src/a.ts", "lib/b.rs", "c.py", "docs/auth.md", "test/auth/", "src/win.cs", "db/**/*.sql"]
    );
}

#[test]
fn only_files_that_are_to_change_are_planned() {
    let cases: [(&str, &[&str]); 16] = [
        ("Fix `timed.py`.\n- Edit src/x/timed.py, that is x/timed.py", &["src/x/timed.py"]),
        ("Edit a/mod.rs and b/mod.rs, each mod.rs", &["a/mod.rs", "b/mod.rs"]),
        ("Edit README.md and docs/README.md", &["README.md", "docs/README.md"]),
        ("Edit `Makefile`, `web/Dockerfile` and `.gitignore`", &["Makefile", "web/Dockerfile", ".gitignore"]),
        ("Add `src/{a,b}.rs`, `app/(shop)/[id]/page.tsx`", &["src/a.rs", "src/b.rs", "app/(shop)/[id]/page.tsx"]),
        ("Pass user.name/user.email to `<root>/a.py` and `web/node_modules/b.js`", &[]),
        ("```\nCall `tools/scripts/pack BASE HEAD`\n```", &["tools/scripts/pack"]),
        ("Move `src/auth` on `feature/auth`", &["src/auth"]),
        ("Use Node.js, React/Next.js, `res.json()`, `.ts` files and `.hidden` in App.js", &["App.js"]),
        ("Check with `pytest tests/test_a.py` and `python tools/x.py > out.csv`", &["out.csv"]),
        ("Run `scripts/seed.sh`. Run pytest tests/a.py, then fix b.py", &["b.py"]),
        ("Write a.py like b.py (see `docs/c.md`)\n## References\n- d.py", &["a.py"]),
        ("```sh\nnode tools/x.js\ngit mv a.py b.py\n```", &["a.py", "b.py"]),
        ("```ts\n// src/a.ts\nimport b from './b.js'\n```", &["src/a.ts"]),
        ("```\nsrc/\n  a.ts  # new\npytest tests/b.py\n```", &["src/", "a.ts"]),
        ("Do not change the signatures in a.py", &[]),
    ];
    for (plan, planned) in cases {
        assert_eq!(named_files(plan), planned, "{plan}");
        assert_eq!(forbidden_files(plan), [""; 0], "{plan}");
    }
}

#[test]
fn a_file_to_leave_alone_is_not_planned() {
    for plan in [
        "## Out of scope\n- x.py\n### Later\nTidy x.py\n## Steps\n- Edit a.py",
        "Edit a.py\r\n\r\n## 4. Non-Goals (for now)\r\n\r\nRewriting `x.py`.",
        "## What we're NOT doing\n```\nx.py\n```\n# Steps\na.py",
        "**Files not to touch:**\n- `x.py`\n**Files:**\n- `a.py`",
        "Do not touch:\nx.py\n\nEdit a.py",
        "Out of scope: x.py\n1. Edit a.py",
        "- Do not modify:\n  - x.py\n- Edit a.py",
        "Edit a.py. Out of scope: x.py",
        "Do not edit x.py. Edit a.py.",
        "Don’t touch `x.py`; change `a.py` instead",
        "Fix a.py without changing the existing x.py",
        "Edit a.py and leave x.py alone",
        "The work is all in one file, which is a.py, and we must **not** modify\nx.py",
        "Edit a.py. `x.py` must not be changed.",
        "Edit a.py, with no changes to x.py",
        "- `a.py`: add a flag\n- `x.py` (unchanged)",
        "| a.py | Add a flag |\n| x.py | No changes |",
    ] {
        assert_eq!((named_files(plan), forbidden_files(plan)), (vec!["a.py".into()], vec!["x.py".into()]), "{plan}");
    }
    assert_eq!(forbidden_files("Never edit x.py, `gen/` or y.py"), ["x.py", "gen/", "y.py"]);
}

#[test]
fn words_that_only_sound_like_a_ban_forbid_nothing() {
    for plan in [
        "## Skip unchanged rows\nEdit src/a.py",
        "Do not forget to edit src/a.py",
        "Edit src/a.py\n## Out of scope\nRewriting all of a.py",
        "Keep the API of src/a.py unchanged",
        "`src/a.py`: do not change the order, only add a row",
    ] {
        assert_eq!((named_files(plan), forbidden_files(plan)), (vec!["src/a.py".into()], vec![]), "{plan}");
    }
}

#[test]
fn the_narrower_name_decides() {
    let plan = "Edit `src/`, `*.sql` and vendor/fix.c. Do not touch src/keys.py, `old/` or `vendor/`.";
    let paths = ["src/a.py", "src/keys.py", "db/1.sql", "old/1.sql", "vendor/fix.c", "vendor/b.c", "c.py"];
    let mut planned = paths.to_vec();
    planned.retain(|path| PlannedFiles::in_text(plan).includes(path) == Some(true));
    assert_eq!(planned, ["src/a.py", "db/1.sql", "vendor/fix.c"]);
}

#[test]
fn a_name_covers_its_file_folder_or_pattern() {
    for (name, inside, outside) in [
        ("a.ts", "src/a.ts", "src/data.ts"),
        ("test/auth/", "api/test/auth/x.ts", "test/author.ts"),
        ("src/auth", "src/auth/x.ts", "src/author.ts"),
        ("db/**/*.sql", "db/up/1.sql", "db/up/1.ts"),
    ] {
        assert!(covers(name, inside) && !covers(name, outside), "{name}");
    }
}
