//! The files that a plan names in its prose.

/// Without a folder or backticks, only these tell a file's name from `e.g.` or `user.email`.
const CODE_ENDINGS: &str =
    "c cc cpp cs css go h html java js json jsx kt lock md mjs php py rb rs sh sql swift toml ts tsx vue yaml yml";

/// The paths, folders and patterns in a plan's text.
pub fn named_files(plan: &str) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for word in plan.replace('\\', "/").split(|mark: char| mark.is_whitespace() || "`\"',;|<>".contains(mark)) {
        let word = word.rsplit("](").next().unwrap_or(word).trim_start_matches("**").trim_start_matches(['(', '@']);
        let name = word.split([':', '#']).next().unwrap_or(word).trim_end_matches(['.', ')', '!', '?']);
        let name = name.trim_start_matches("./").trim_end_matches('*').trim_end_matches("**/");
        if !word.contains("://") && is_path(name) && !names.iter().any(|known| known == name) {
            names.push(name.to_owned());
        }
    }
    names
}

fn is_path(name: &str) -> bool {
    // A leading slash is a route far more often than a file.
    if name.starts_with('/') || name.starts_with(".meridian/") {
        return false;
    }
    let file = name.rsplit('/').next().unwrap_or(name);
    match file.rsplit_once('.') {
        None => name.ends_with('/'),
        Some((_, ending)) if name.contains('/') => ending.starts_with(char::is_alphabetic),
        Some((_, ending)) => CODE_ENDINGS.split(' ').any(|known| known == ending),
    }
}

/// Plans often leave out the first folders of a path.
pub fn covers(name: &str, path: &str) -> bool {
    let name = format!("/{name}");
    let path = format!("/{path}");
    if let Some((start, _)) = name.split_once('*')
        && let Some((_, end)) = name.rsplit_once('*')
    {
        return path.contains(start) && path.ends_with(end);
    }
    path.ends_with(&name) || (name.ends_with('/') && path.contains(&name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_told_from_prose() {
        let plan = "Edit `src/a.ts:12`, **lib/b.rs** and (./c.py). See [docs](docs/auth.md#x), e.g. user.email and/or\n\
            POST /v1/login.json, 1/2.5, https://example.com/a.html, tests under test/auth/ and src\\win.cs, `db/**/*.sql`";
        assert_eq!(
            named_files(plan),
            ["src/a.ts", "lib/b.rs", "c.py", "docs/auth.md", "test/auth/", "src/win.cs", "db/**/*.sql"]
        );
    }

    #[test]
    fn a_name_covers_its_file_folder_or_pattern() {
        for (name, inside, outside) in [
            ("a.ts", "src/a.ts", "src/data.ts"),
            ("test/auth/", "api/test/auth/x.ts", "test/author.ts"),
            ("db/**/*.sql", "db/up/1.sql", "db/up/1.ts"),
        ] {
            assert!(covers(name, inside) && !covers(name, outside), "{name}");
        }
    }
}
