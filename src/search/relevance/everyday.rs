//! The words that any request to a programmer may hold.
//!
//! In a store of thirty memories every word is rare, so the store alone cannot tell "file" from "migration".

use std::collections::HashSet;
use std::sync::LazyLock;

use crate::search::language::Language;
use crate::search::tokens::fold;

const ENGLISH: &str = "
    able above accept access action actual adjust after against allow along app appear application apply argument around
    ask attribute automatically available avoid base based basic become begin behavior behaviour behind below between
    big block both branch break broken bug build button case cause class clean cleanup clear click close column command
    comment commit common complete component condition config configuration configure consistent contain content context
    control convert copy count cover create current custom data debug default define delete depend description detail
    directly directory disable display doc document documentation down drop during early easy edit either element empty
    enable end ensure entry error event example exist existing expect explicit extra extract fail failure false fast
    feature few field file fill find flag folder follow form format found full function general generate group handle
    handler hand hard header help helper hide high id ignore implement implementation import improve include info
    information initial input inside instead instance introduce issue item job key kind large latest layout left less
    level library limit line link list live load local logic long loop low main manual match message method miss missing
    mode model modify module move multiple name necessary normal note null number object old open operation option
    optional order original outside output own page parameter part pass path per place point possible prefer prepare
    prevent previous print process project proper properly property provide read real reason reduce refactor reference
    reject related remove rename replace repo report repository request require reset resolve response rest result
    return review row rule save screen script section select send separate server service set setting setup several
    short side simple simplify since single size skip slow small sort source specific split state status stay step store
    string structure style support switch system table tab target temporary test text title tool top total true turn two
    three type under unit unless until unused update upgrade usage user valid validate value variable version via view
    warning within without word zero
";

/// German, Russian, Chinese and Japanese. German is not stemmed here, so its forms are spelt out.
const OTHERS: &str = "
    anzeigen aufruf befehl beispiel benutzer datei dateien daten entferne entfernen ergebnis erstelle erstellen fehler feld
    funktion funktionen klasse liste lösche löschen methode namen neue neuen ordner projekt prüfe prüfen seite tabelle
    umbenennen wert werte zeile
    вызов данные значение имя класс кнопка команда метод настройка обновить ошибка папка переименовать переменная поле
    пользователь пример проверить проект результат создать список страница строка таблица текст тест удалить файл функция
    按钮 变量 参数 创建 错误 方法 返回 更新 功能 函数 检查 结果 列表 命令 配置 删除 设置 实现 数据 文档 文件 显示 项目 页面
    用户 支持 字段 测试
    エラー クラス コマンド データ テスト ファイル プロジェクト ページ ボタン メソッド ユーザー リスト 画面 関数 機能 結果 削除
    作成 実装 処理 設定 表示 変数
";

/// For a folded word.
pub fn is_everyday(word: &str) -> bool {
    static STEMS: LazyLock<HashSet<String>> = LazyLock::new(|| {
        ENGLISH.split_whitespace().chain(OTHERS.split_whitespace()).map(|word| stem(&fold(word))).collect()
    });
    STEMS.contains(&stem(word))
}

fn stem(word: &str) -> String {
    Language::stems(word, &[]).into_iter().next().map_or_else(|| word.to_owned(), |(_, stem)| stem)
}
