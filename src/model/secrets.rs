//! Masks credentials before they are stored. The name of a variable stays; its value goes.

use std::sync::LazyLock;

use regex::{Captures, Regex};

pub const MASK: &str = "[redacted]";

/// In each rule the group `secret` is what gets masked.
const CERTAIN: [&str; 7] = [
    // In a command, a value given to such a variable or flag is a secret whatever it looks like.
    concat!(
        r"(?-u:\b)(?:[A-Z0-9_]*(?:PASSWORD|PASSWD|_PASS|SECRET|TOKEN|CREDENTIALS",
        r"|(?:API|ACCESS|PRIVATE|SECRET|SIGNING|ENCRYPTION|MASTER)_?KEY)|PASS|SSHPASS)=",
        r#"(?<secret>"[^"$][^"]*"|'[^']+'|[^ \t\n"'`$<{\[;&][^ \t\n"'`;&]*)"#,
    ),
    r#"--(?:[a-z]+-)*(?:password|secret|token|api-key)[= ](?<secret>"[^"$][^"]*"|'[^']+'|[^ \t\n"'`$<{\[;&-][^ \t\n"'`;&]{5,})"#,
    r#"curl [^\n]*?(?:-u|--user) +["']?[^ \n:]+:(?<secret>[^ \n"'$][^ \n"']*)"#,
    r#"(?:(?:mysql|mariadb)[a-z-]* (?:[^\n|;&]*? )?-p|sshpass +-p *|redis-cli (?:[^\n|;&]*? )?-a +|(?:docker|podman) login (?:[^\n|;&]*? )?-p +)["']?(?<secret>[^ \n"'$][^ \n"']*)"#,
    r"(?s)(?<secret>-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*PRIVATE KEY-----|\z))",
    concat!(
        r"(?-u:\b)(?<secret>gh[pousr]_[A-Za-z0-9]{20,}|github_pat_[A-Za-z0-9_]{20,}|glpat-[A-Za-z0-9_-]{20,}",
        r"|npm_[A-Za-z0-9]{30,}|hf_[A-Za-z0-9]{30,}|[sr]k_(?:live|test)_[A-Za-z0-9]{10,}|whsec_[A-Za-z0-9]{16,}",
        r"|xox[abeprs]-[A-Za-z0-9-]{10,}|(?:AKIA|ASIA)[A-Z0-9]{16}|AIza[A-Za-z0-9_-]{35}",
        r"|eyJ[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]{8,})",
    ),
    r"://[^ \n/:@]*:(?<secret>[^ \n/@$<{\[][^ \n/@]*)@",
];

/// These also fit prose and code, so the value itself has to look like a secret.
const LIKELY: [&str; 4] = [
    r#"(?-u:\b)[A-Z0-9_]*(?:PASS|KEY)=["']?(?<secret>[A-Za-z0-9+/][^ \t\n"'`;&]{5,})"#,
    r"(?-u:\b)(?<secret>sk-[A-Za-z0-9_-]{20,})",
    r"(?i-u:bearer|basic|token) +(?<secret>[A-Za-z0-9._~+/=-]{16,})",
    concat!(
        r#"(?i-u:password|passwd|secret|token|(?:api|access|private|secret)[_-]?key)["']? *[=:] *["']?"#,
        r#"(?<secret>[A-Za-z0-9][^ \t\n"'`,;&)]{5,})"#,
    ),
];

static RULES: LazyLock<Vec<(Regex, bool)>> = LazyLock::new(|| {
    let rules = CERTAIN.iter().map(|rule| (rule, true)).chain(LIKELY.iter().map(|rule| (rule, false)));
    rules.map(|(rule, certain)| (Regex::new(rule).expect("the rules are valid"), certain)).collect()
});

fn looks_random(value: &str) -> bool {
    let is_code = value.contains(['(', '<', '[']) || value.contains("env.");
    let is_amount = value.trim_end_matches(|character: char| !character.is_ascii_digit()).len() < 4
        && value.starts_with(|character: char| character.is_ascii_digit())
        && value.len() < 12;
    let mixed = value.contains(|character: char| character.is_ascii_digit()) && value.contains(char::is_alphabetic);
    mixed && !is_code && !is_amount
}

/// Whether an argument of this name holds a secret.
pub fn is_secret_name(name: &str) -> bool {
    let name = super::text::squash(name);
    ["password", "secret", "token", "apikey", "authorization"].iter().any(|ending| name.ends_with(ending))
}

pub fn mask(text: &str) -> String {
    RULES.iter().fold(text.to_owned(), |text, (rule, certain)| {
        let masked = rule.replace_all(&text, |found: &Captures<'_>| {
            let whole = found.get_match();
            match found.name("secret").filter(|secret| *certain || looks_random(secret.as_str())) {
                Some(secret) => [&text[whole.start()..secret.start()], MASK, &text[secret.end()..whole.end()]].concat(),
                None => whole.as_str().to_owned(),
            }
        });
        masked.into_owned()
    })
}

#[cfg(test)]
mod tests {
    use super::mask;

    #[test]
    fn values_go_and_names_stay() {
        let token = format!("ghp_{}", "a1B2".repeat(9));
        assert_eq!(mask(&format!("push with {token} today")), "push with [redacted] today");
        assert_eq!(mask("DB_PASSWORD=hunter2hunter npm start"), "DB_PASSWORD=[redacted] npm start");
        assert_eq!(
            mask("API_KEY='only letters' deploy --token swordfish -v"),
            "API_KEY=[redacted] deploy --token [redacted] -v"
        );
        assert_eq!(mask("DB_PASS=swordfish MAPS_KEY=x7Kq92mZ"), "DB_PASS=[redacted] MAPS_KEY=[redacted]");
        assert_eq!(mask("curl -s -u shop:swordfish localhost"), "curl -s -u shop:[redacted] localhost");
        assert_eq!(mask("mysql -u shop -pswordfish shop"), "mysql -u shop -p[redacted] shop");
        assert_eq!(mask("sshpass -p swordfish ssh -p 22 db"), "sshpass -p [redacted] ssh -p 22 db");
        assert_eq!(mask("postgres://shop:swordfish@db/shop"), "postgres://shop:[redacted]@db/shop");
        assert_eq!(mask("Authorization: Bearer abcd1234efgh5678ijkl"), "Authorization: Bearer [redacted]");
    }

    #[test]
    fn prose_and_code_are_left_alone() {
        for text in [
            "Read STRIPE_SECRET_KEY from the environment",
            "token: rotated on every use",
            "Run it with CACHE_BYPASS=1 and SORT_KEY=created_at",
            "mysql -p shop && mkdir -pv out",
            "API_KEY=$API_KEY and token = process.env.TOKEN_V2",
            "secret = sha256(input), token: 15minutes",
            "the task-manager-for-large-backlogs branch",
            "postgres://shop:${PASSWORD}@db and http://localhost:3000/a@b",
        ] {
            assert_eq!(mask(text), text);
        }
    }
}
