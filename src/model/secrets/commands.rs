//! Passwords that are known by their place in a command or a call.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::model::secrets::extent::Value;
use crate::model::secrets::formats::compile;
use crate::model::secrets::values::{Look, look_of};
use crate::model::secrets::{Kind, Secret, lookalikes, values};

const MAX_COMMAND_BYTES: usize = 200;

pub(super) fn find(text: &str) -> Vec<Secret> {
    let mut ranges = command_passwords(text);
    ranges.extend(flag_passwords(text));
    ranges.extend(snmp_passwords(text));
    ranges.extend(argument_passwords(text));
    ranges.extend(enclosed_passwords(text));
    ranges.into_iter().map(|range| Secret { kind: Kind::Password, range }).collect()
}

/// Programs that take a password after a flag which does not say so.
fn command_passwords(text: &str) -> Vec<Range<usize>> {
    static BEFORE: LazyLock<Regex> = LazyLock::new(|| {
        compile(concat!(
            // Outside quotes, an operator ends curl's arguments. A lone `&` may be part of an address.
            r#"(?-u:\b)(?:curl (?:[^\n|;&"'`]|"[^\n"]*"|'[^\n']*'|&[a-z]|\\\n)*?(?:-u|--user) +["']?[^ \n:]+:"#,
            r"|(?:mysql|mariadb)[a-z-]* (?:[^\n|;&`]*? )?-p",
            r"|(?:7z[az]?|rar|unrar) (?:[^\n|;&`]*? )?-p",
            r"|net use [^\n]*?/user:[^ \n]+ +",
            r"|u: [^ \n]+ (?:/ )?p: ",
            r"|openssl (?:enc|aes[a-z0-9-]*) (?:[^\n|;&`]*? )?-k +",
            r"|smbclient (?:[^\n|;&`]*? )?-U +[^ \n%]+%",
            r"|[xw]freerdp3? (?:[^\n|;&`]*? )?/p:",
            r"|rclone config (?:[^\n|;&`]*? )?pass +",
            r"|sshpass +-p *",
            r"|redis-cli (?:[^\n|;&`]*? )?-a +",
            r"|(?:(?:docker|podman|az|oc|registry) login|mongo(?:sh|dump|restore)?) (?:[^\n|;&`]*? )?-p +",
            r"|ldap[a-z]+ (?:[^\n|;&`]*? )?-w +",
            r"|htpasswd -[A-Za-z]*b[A-Za-z]* [^ \n]+ [^ \n]+ ",
            r"|(?:unzip|zip) (?:[^\n|;&`]*? )?-P +",
            r"|ssh-keygen (?:[^\n|;&`]*? )?-N +",
            r"|rabbitmqctl (?:add_user|change_password) [^ \n]+ ",
            r"|(?:sqlcmd|mosquitto_[ps]ub) (?:[^\n|;&`]*? )?-P +",
            r"|(?:osql|isql|bcp|tsql|ipmitool|ssh-keygen) (?:[^\n|;&`]*? )?-P +",
            r"|(?:rdesktop|cypher-shell|psexec|certutil|amqp-[a-z]+) (?:[^\n|;&`]*? )?-p +",
            r"|signtool sign (?:[^\n|;&`]*? )?/p +",
            r"|security add-[a-z]+-password (?:[^\n|;&`]*? )?-w +",
            r"|lftp (?:[^\n|;&`]*? )?-u +[^ \n,]+,",
            r"|mc (?:alias set|config host add) [^ \n]+ http[^ \n]+ [^ \n]+ ",
            r"|pass(?:in|out|word)? pass:",
            r"|(?i-u:identified by) +)",
        ))
    });
    let mut ranges = Vec::new();
    for before in BEFORE.find_iter(text) {
        let Some(value) = Value::at(text, before.end()) else { continue };
        let is_prose =
            before.as_str().to_lowercase().starts_with("identified") && !text[before.end()..].starts_with('\'');
        let is_next_flag = text[before.end()..].starts_with('/') && before.as_str().starts_with("net use");
        if !is_prose && !is_next_flag && values::may_be_password(&text[value.range.clone()]) {
            ranges.push(value.range);
        }
    }
    ranges
}

/// In any other program `-p` may as well be a port or a project, so the value has to look like a password.
fn flag_passwords(text: &str) -> Vec<Range<usize>> {
    static FLAG: LazyLock<Regex> = LazyLock::new(|| compile(r"( (?:-[uU]|--user(?:name)?) +[^ \n]+)? -[pP] +"));
    let mut ranges = Vec::new();
    for flag in FLAG.captures_iter(text) {
        let Some(value) = Value::at(text, flag.get_match().end()) else { continue };
        let written = &text[value.range.clone()];
        let start = flag.get_match().start();
        let command =
            text[text.floor_char_boundary(start.saturating_sub(MAX_COMMAND_BYTES))..start].rsplit('\n').next();
        // After `-p` and a space, these take a database's name.
        let is_mysql = command.is_some_and(|command| command.contains("mysql") || command.contains("mariadb"));
        let follows_user = flag.get(1).is_some() && !is_mysql && !written.contains([':', '/', '=']);
        if matches!(look_of(written), Look::Random | Look::Mixed) && (follows_user || values::is_strong(written)) {
            ranges.push(value.range);
        }
    }
    ranges
}

/// SNMP's programs take up to three secrets at once.
fn snmp_passwords(text: &str) -> Vec<Range<usize>> {
    static COMMAND: LazyLock<Regex> =
        LazyLock::new(|| compile(r"(?-u:\b)snmp(?:bulk)?(?:walk|get|getnext|set|table|trap) [^\n|;`]*"));
    static FLAG: LazyLock<Regex> = LazyLock::new(|| compile(" -[AXc] +"));
    let mut ranges = Vec::new();
    for command in COMMAND.find_iter(text) {
        for flag in FLAG.find_iter(command.as_str()) {
            let Some(value) = Value::at(text, command.start() + flag.end()) else { continue };
            let written = &text[value.range.clone()];
            if values::may_be_password(written) && !values::is_in(written, "public private community") {
                ranges.push(value.range);
            }
        }
    }
    ranges
}

/// In a program that has no rule: what can hardly be anything but a password, after a short flag or a usual user.
fn argument_passwords(text: &str) -> Vec<Range<usize>> {
    static BEFORE: LazyLock<Regex> = LazyLock::new(|| compile(r" (?:-[AaKkPpWwXx]|admin|root|postgres|sa) "));
    let mut ranges = Vec::new();
    for before in BEFORE.find_iter(text) {
        let Some(value) = Value::at(text, before.end()) else { continue };
        let written = &text[value.range.clone()];
        let is_strong = values::is_strong(written) && !lookalikes::is_joined_name(written);
        let is_respelled = look_of(written) == Look::Mixed && lookalikes::is_respelled(written);
        if (is_strong || is_respelled) && values::may_be_password(written) {
            ranges.push(value.range);
        }
    }
    ranges
}

/// Passwords that are known by what is around them: a pipe into a login, an address without a scheme, a form's test.
fn enclosed_passwords(text: &str) -> Vec<Range<usize>> {
    static ENCLOSED: LazyLock<Regex> = LazyLock::new(|| {
        compile(concat!(
            r#"echo (?:-n )?["']?([^ \n"'|]+)["']? *\| *(?:sudo -S|[^\n|]*--password-stdin)"#,
            r"|[a-z]:([^ \n:]+)@tcp\(",
            r#"|echo ["']?[a-z0-9_-]+:([^ \n"'|]+)["']? *\| *(?:sudo )?chpasswd"#,
            r#"|[Pp]assword[\]"']*\)\.(?:type|fill|sendKeys|send_keys)\(["']([^\n"']+)["']"#,
            r#"|getConnection\([^\n,]+, *[^\n,]+, *"([^\n"]+)"\)"#,
            r#"|auth *= *\( *["'][^\n"']+["'], *["']([^\n"']+)["'] *\)"#,
            r"|(?:sqlplus |oracle:thin:)[A-Za-z0-9_]+/([^ \n@]+)",
        ))
    });
    let mut ranges = Vec::new();
    for enclosed in ENCLOSED.captures_iter(text) {
        let Some(password) = enclosed.iter().skip(1).flatten().next() else { continue };
        if values::may_be_password(password.as_str()) {
            ranges.push(password.range());
        }
    }
    ranges
}
