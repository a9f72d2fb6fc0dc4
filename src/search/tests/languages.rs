//! Spelling, stems, stop words and small talk beyond English.

use crate::search::tests::{assert_finds, marked, notes};
use crate::search::{fuzzy_rank, has_content, subject_terms};

fn subjects(text: &str) -> Vec<String> {
    subject_terms(text).into_iter().map(|term| term.text).collect()
}

#[test]
fn text_is_found_and_marked_however_it_is_spelt_or_encoded() {
    for (query, text) in [
        ("nhap", "nhập"),
        ("dang", "Đăng"),
        ("blad", "błąd"),
        ("strasse", "Straße"),
        ("STRAßE", "Strasse"),
        ("nhập", "nha\u{323}\u{302}p"),
        ("redis", "Ｒｅｄｉｓ"),
        ("file", "ﬁle"),
        ("ガイド", "ｶﾞｲﾄﾞ"),
        ("ガイド", "カ\u{3099}イト\u{3099}"),
        ("한글", "\u{1112}\u{1161}\u{11AB}\u{1100}\u{1173}\u{11AF}"),
        ("елка", "Ёлка"),
        ("слой", "слои\u{306}"),
        ("οδος", "ΟΔΌΣ"),
        ("كتب", "كَتَبَ"),
        ("परीक्षण", "परीक्षण"),
    ] {
        // The space rules out a prefix.
        let query = format!("{query} ");
        assert_finds(&notes(&["other", text]), &[(&query, &[1])]);
        assert_eq!(marked(&query, text), [text]);
        assert_eq!(fuzzy_rank(&query, ["other", text]), [1], "query: {query}");
    }
}

#[test]
fn a_mark_that_makes_another_word_is_kept() {
    assert_finds(&notes(&["バス", "パス"]), &[("パス", &[1])]);
}

#[test]
fn a_word_finds_its_other_forms_in_the_language_of_the_note() {
    let index = notes(&[
        "Die Verbindung wird nach einer Minute getrennt.",
        "Миграция базы запускается вручную.",
        "The server is behind a proxy.",
        "We serve the files from a bucket.",
    ]);
    for (word, forms) in [("verbindungen", ["verbindung"]), ("миграциями", ["миграция"]), ("servers", ["server"])]
    {
        let found = index.vocabulary.forms_of(word);
        let found: Vec<&str> = found.iter().map(|&id| index.vocabulary.term(id).text.as_str()).collect();
        assert_eq!(found, forms);
    }
}

#[test]
fn words_that_german_runs_together_are_found_by_their_parts() {
    let index = notes(&["Die Rechnungsnummern sind immer lückenlos.", "Der Bestand wird nicht reserviert."]);
    assert_finds(&index, &[("Nummer ", &[0]), ("Lagerbestand ", &[1])]);
    assert!(notes(&["The backlog is a list of the tasks."]).vocabulary.forms_of("backlogger").is_empty());
}

#[test]
fn a_stop_word_of_one_language_is_a_word_in_another() {
    assert_eq!(subjects("Why do the workers die in the war room?"), ["workers", "die", "war", "room"]);
    assert_eq!(subjects("MIT man page in bin"), ["mit", "man", "page", "bin"]);
    assert_eq!(subjects("test index state system"), ["test", "index", "state", "system"]);
    assert_eq!(subjects("Warum ist die Datei nicht in /usr/bin?"), ["datei", "usr", "bin"]);

    let german = notes(&["Die Tests laufen auf dem Server.", "Die Datenbank ist nicht repliziert."]);
    assert_finds(&german, &[("die Datenbank ", &[1])]);
    let english = notes(&["Workers die when they are idle.", "Workers are started by the queue."]);
    assert_finds(&english, &[("die ", &[0])]);
}

#[test]
fn small_talk_has_no_content() {
    let talk = [
        "thanks, go on",
        "mach bitte weiter",
        "danke, passt so",
        "ok, weiter",
        "это не нужно",
        "спасибо, продолжайте",
        "続けてください",
        "了解です、ありがとうございます",
        "好的，继续",
        "谢谢，没问题",
        "gracias, sigue",
        "merci, c'est parfait",
        "obrigado, pode continuar",
        "grazie, va bene così",
        "dzięki, kontynuuj",
        "cảm ơn, tiếp tục đi",
        "계속해 주세요",
        "👍",
    ];
    let with_content: Vec<_> = talk.into_iter().filter(|text| has_content(text)).map(subjects).collect();
    assert_eq!(with_content, Vec::<Vec<String>>::new());
}

#[test]
fn a_question_keeps_its_subject() {
    assert_eq!(subjects("Wie werden die Passwörter gespeichert?"), ["passworter", "gespeichert"]);
    assert_eq!(subjects("Почему падает сборка?"), ["падает", "сборка"]);
    assert_eq!(subjects("デプロイの手順を教えてください"), ["デプロイ", "手順"]);
    assert_eq!(subjects("鍵はどこですか"), ["鍵"]);
    assert_eq!(subjects("本地的缓存在哪里"), ["本地", "缓存"]);
    assert_eq!(subjects("用户的密码是怎么加密的？"), ["用户", "密码", "加密"]);
}

#[test]
fn the_seam_between_two_chinese_words_is_no_subject() {
    let terms = notes(&["缓存在十分钟后过期"]).subject_terms("缓存过期时间");
    assert_eq!(terms.iter().map(|term| term.text.as_str()).collect::<Vec<_>>(), ["缓存", "过期", "时间"]);
}
