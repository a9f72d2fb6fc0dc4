//! Telling the name of a file, folder or pattern from the other words of a plan.

/// Without a folder, only these tell a file's name from `e.g.` or `user.email`.
const ENDINGS: &str = "astro bash c cc cfg cjs conf cpp cs csproj css csv dart ex exs go gradle graphql h hpp html ini \
    ipynb java js json jsonc jsonl jsx kt kts lock lua md mdx mjs mts php png prisma proto ps1 py pyi rb rs rst scala \
    scss sh sql svelte svg swift tf toml ts tsx txt vue xml yaml yml zig";
const WHOLE_NAMES: &str = "Makefile makefile GNUmakefile Dockerfile Containerfile Justfile justfile Gemfile Rakefile \
    Procfile Pipfile Jenkinsfile Caddyfile CODEOWNERS go.mod go.sum MANIFEST.in .env .gitattributes .gitmodules \
    .editorconfig .gitkeep .htaccess";
/// These are files in backticks, and words outside them.
const QUOTED_NAMES: [&str; 3] = ["LICENSE", "VERSION", "BUILD"];
const LIBRARIES: &str = "node next nuxt vue react angular express nest three d3 chart ember backbone alpine solid \
    day moment p5 pdf highlight video auth nextauth fuse socket electron";
/// `src/auth` is a path, where `feature/auth` and `application/json` are not.
const USUAL_FOLDERS: &str = "src lib app apps bin cmd pkg internal packages crates scripts docs test tests .github";
const NOT_SOURCE: &str = ".. .meridian .git node_modules .venv __pycache__";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Written {
    AsCode,
    AsProse,
}

/// The name in one word, without the punctuation, emphasis or line number around it.
pub fn in_word(word: &str, written: Written) -> Option<&str> {
    if word.contains("://") {
        return None;
    }
    let word = word.rsplit("](").next().unwrap_or(word);
    let word = if word.starts_with("**/") { word } else { word.trim_start_matches("**") };
    let name = word.trim_start_matches(['(', '@']).split([':', '#']).next()?;
    let name = name.trim_end_matches(['.', ')', '!', '?', '*']).trim_start_matches("./").trim_end_matches("**/");
    if is_path(name, written) { Some(name) } else { None }
}

fn is_path(name: &str, written: Written) -> bool {
    let (folders, file) = name.rsplit_once('/').unwrap_or(("", name));
    let first = name.split('/').next().unwrap_or_default();
    // A leading slash is a route far more often than a file.
    let is_elsewhere = name.starts_with(['/', '~', '$', '-', '!'])
        || name.split('/').any(|part| is_listed(NOT_SOURCE, part))
        || [".com", ".org", ".io", ".dev"].iter().any(|domain| first.ends_with(domain) && !folders.is_empty());
    if is_elsewhere || name.contains(['=', '<', '>']) || file.contains(['(', '{']) || is_library(file, folders) {
        return false;
    }
    if is_listed(WHOLE_NAMES, file) || file.starts_with("Dockerfile.") || is_dotfile(file) {
        return true;
    }
    match file.rsplit_once('.') {
        // `user.name/user.email` is a choice of two fields.
        Some((_, ending)) if first.rfind('.') > Some(0) && !folders.is_empty() => is_listed(ENDINGS, ending),
        Some((_, ending)) if !folders.is_empty() => ending.starts_with(char::is_alphabetic),
        // `.ts` and `.test.ts` are kinds of files.
        Some((_, ending)) => !file.starts_with('.') && is_listed(ENDINGS, ending),
        None if file.is_empty() => folders.contains(char::is_alphabetic),
        None if folders.is_empty() => written == Written::AsCode && QUOTED_NAMES.contains(&file),
        None => written == Written::AsCode && folders.split('/').any(|folder| is_listed(USUAL_FOLDERS, folder)),
    }
}

/// Such as `Node.js`, also after another: `React/Next.js`.
fn is_library(file: &str, folders: &str) -> bool {
    let is_alone = folders.is_empty() || (folders.starts_with(char::is_uppercase) && !folders.contains('/'));
    let stem = file.strip_suffix(".js").unwrap_or_default();
    is_alone && (stem.starts_with(char::is_uppercase) || stem == "node") && is_listed(LIBRARIES, &stem.to_lowercase())
}

/// Not a CSS class or a method.
fn is_dotfile(file: &str) -> bool {
    let Some(name) = file.strip_prefix('.') else { return false };
    let endings = ["ignore", "rc", "-version", ".json", ".yaml", ".yml", ".toml", "rc.js", "rc.cjs"];
    name.starts_with("env.") || (name != "src" && endings.iter().any(|ending| name.ends_with(ending)))
}

fn is_listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}
