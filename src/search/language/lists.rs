//! The word lists. Stop words are NLTK's, which keep to grammar, or where it has none those of Stopwords ISO. No library
//! lists what people say to a programmer, so the words of conversation are our own.

use rust_stemmers::Algorithm;

#[derive(Clone, Copy, PartialEq)]
pub enum Script {
    Latin,
    Cyrillic,
    Arabic,
    /// One that no stemmer reads.
    Other,
}

impl Script {
    /// Whether a folded letter is of this script.
    pub fn has(self, c: char) -> bool {
        match self {
            Self::Latin => c.is_ascii_lowercase(),
            Self::Cyrillic => matches!(c, 'а'..='џ' | 'ґ'),
            Self::Arabic => matches!(c, 'ء'..='ي'),
            Self::Other => false,
        }
    }
}

pub struct Lists {
    pub script: Script,
    pub stemmer: Option<Algorithm>,
    /// One on each line.
    pub stop_words: &'static str,
    /// Grammar that the library's list lacks.
    pub more_stop_words: &'static str,
    /// Words of conversation and of any request to a programmer, which name no subject of their own. One that the library
    /// calls a stop word is not one here, so search finds it.
    pub chatter: &'static str,
}

/// The list that `build.rs` wrote for a language.
macro_rules! stop_words {
    ($code:literal) => {
        include_str!(concat!(env!("OUT_DIR"), "/stop-words-", $code, ".txt"))
    };
}

/// Stop words by the libraries, or pairs of them, which in a note on software say something.
pub const TELLING_WORDS: &str = "
    above after below between down during few further own under until won
    estado estados
    任务 安全 应用 限制 移动 范围 允许 处理 规定 转变 练习 行为 结果 加入 避免 防止 说明 反应 战斗 复杂 最大 扩大 集中 每天 适用
    上下 中间 一致 存在 上升 个人 严格 代替 保持 有效 特殊 相似 相对 相等 绝对 组成 结合 最高 大量 多数 本地 并行 对比 归并 自行
    시간 설치 기준 시각
";

/// Stop words of some language that are also commands, names or English words.
pub const PROGRAMMERS_WORDS: &str = "
    ai al als au bin ce ci co con da dan de del den des di die dir door dos du el em en era es est et eu fa fare go ha hat
    hay ho id io ja ko la le li lo ls ma man men met min mit mod na ne ni non nu ob om op os pa par per pl po pro ra se
    sed sei sem si sim sin solo son su sum ta tag te ti tu ton todo toe tot um un van var vi vim war zo
";

/// English comes first.
pub const LANGUAGES: [Lists; 19] = [
    Lists {
        script: Script::Latin,
        stemmer: Some(Algorithm::English),
        stop_words: stop_words!("en"),
        more_stop_words: "also anything could might must please shall something us whether whose would",
        chatter: "
            actually add afternoon agree agreed ahead all almost already alright always amazing another answer anyway
            awesome back bad before best better bit bye call cannot carry change changes check cheers code come continue
            cool correct day different done each else enough even evening every everything exactly explain far feel fine
            finish first fix get give go going good got great happen happened hello help hey hi hmm hold idea keep know
            last later leave let lgtm like little lol look looks lot love make makes many maybe mean mind minute moment
            more morning most much need needs never new next nice nope nothing now off oh ok okay once one only other out
            over perfect problem proceed put question quick quite ready really resume right run same say second see seems
            sense show sorry sound sounds start still stop stuff sure take tell thank thanks thing things think through
            thx time today tomorrow try understand up use wait want way well work working works worries write wrong yeah
            yep yes yet",
    },
    Lists {
        script: Script::Latin,
        stemmer: Some(Algorithm::German),
        stop_words: stop_words!("de"),
        more_stop_words: "
            beim dabei dafür daran darauf darf darum davon deshalb dürfen hast hätte kannst könntest müssen sollen
            sollten wann wäre warum wem wen wer weshalb wieso woher wohin womit wurde wurden",
        chatter: "
            abend ach ahnung ändern alles antwort aussehen benutzen besser bis bitte brauchen dank danke denken eben egal
            einfach einverstanden entschuldigung erklären erledigt erst erstmal falsch fertig fort fortfahren fahr frage
            ganz geht gehen gemacht genau genug gerade gern gerne gibt gleich glauben gut guten gute hallo heute helfen
            hilf hilfe idee immer ja kein klar klasse klingt kurz lass lassen leg leider lieber los mach mal mehr moment
            morgen nächste nächsten natürlich nee nein neu nochmal nötig ordnung passt perfekt prima probier reicht richtig
            sag sagen schau schön schon sehen sieht später stimmt stopp super tag toll tschüss tut leid verstanden verstehe
            versuch versuchen verwenden vielen vielleicht warte warten weiter weitermachen weiß wirklich wunderbar zeig
            funktioniert arbeit",
    },
    Lists {
        script: Script::Latin,
        stemmer: Some(Algorithm::Spanish),
        stop_words: stop_words!("es"),
        more_stop_words: "así aquí cuál puede puedes podemos debe",
        chatter: "
            acuerdo adelante adiós ahora bien buen buenas bueno buenos claro continúa continuar dale déjalo después días
            entendido espera exacto falta favor funciona genial gracias hace hacer haz hazlo hecho hola inténtalo intenta
            listo luego mañana mejor momento muchas necesario noches nuevo parece perdón perfecto seguir sigue siguiente
            tardes trabajo vale vamos vez",
    },
    Lists {
        script: Script::Latin,
        stemmer: Some(Algorithm::French),
        stop_words: stop_words!("fr"),
        more_stop_words: "ça cela cet cette comment doit faut peut peux pourquoi quand quel quelle quoi si tout très",
        chatter: "
            accord allez alors attends beaucoup bien bon bonjour bonne bonsoir compris continuer demain désolé encore
            essaie exactement faire fais fait génial journée laisse maintenant marche merci nécessaire non oui parfait
            plaît plus réessaie revoir rien salut suite super tard tomber travail va vas voilà",
    },
    Lists {
        script: Script::Latin,
        stemmer: Some(Algorithm::Portuguese),
        stop_words: stop_words!("pt"),
        more_stop_words: "aqui assim deve onde pode porque tudo",
        chatter: "
            agora beleza bem boa bom certo continua continuar deixa dia entendi espera faz favor frente funciona novo
            obrigada obrigado oi olá ótimo perfeito precisa pronto prossiga segue seguir sim tchau tenta trabalho valeu",
    },
    Lists {
        script: Script::Latin,
        stemmer: Some(Algorithm::Italian),
        stop_words: stop_words!("it"),
        more_stop_words: "cosa così deve può puoi quando",
        chatter: "
            adesso aspetta avanti bene benissimo buongiorno capito certo ciao continua esatto fatto favore funziona grazie
            lascia lavoro mille ora ottimo perfetto procedi prosegui pure riprova serve va vai",
    },
    Lists {
        script: Script::Latin,
        stemmer: Some(Algorithm::Dutch),
        stop_words: stop_words!("nl"),
        more_stop_words: "waar waarom wanneer welke",
        chatter: "
            alsjeblieft bedankt dank dankjewel doe doorgaan ga gedaan goed goedemorgen graag hallo hoi klaar klopt laat nee
            nodig opnieuw prima probeer verder wacht wel",
    },
    Lists {
        script: Script::Latin,
        stemmer: Some(Algorithm::Swedish),
        stop_words: stop_words!("sv"),
        more_stop_words: "varför ska",
        chatter: "behövs bra fortsätt försök gärna hej igen klart kör mycket nej okej perfekt snälla tack toppen vänta",
    },
    Lists {
        script: Script::Latin,
        stemmer: None,
        stop_words: stop_words!("pl"),
        more_stop_words: "",
        chatter: "cześć dalej dobra dobry działa dzięki dziękuję dzień gotowe jasne kontynuuj proszę spróbuj super świetnie zrób",
    },
    Lists {
        script: Script::Latin,
        stemmer: None,
        stop_words: stop_words!("tr"),
        more_stop_words: "bir mi",
        chatter: "dene devam ederim edelim et evet gerek güzel harika hayır iyi lütfen merhaba oldu sağol tamam tekrar teşekkür teşekkürler yok",
    },
    // Without their accents, the library's Vietnamese stop words spell half of the language.
    Lists {
        script: Script::Latin,
        stemmer: None,
        stop_words: "",
        more_stop_words: "của không là này những và",
        chatter: "bạn cảm cần chào đi được làm nhé nhiều ơn rồi tiếp tốt tục vâng xin",
    },
    Lists {
        script: Script::Cyrillic,
        stemmer: Some(Algorithm::Russian),
        stop_words: stop_words!("ru"),
        more_stop_words: "
            должен должна должны какие каким каких какое каком какую которая которые который наш наша наши нам почему
            сколько чём эта это этим этих",
        chatter: "
            ага большое верно вечер вопрос вроде выглядит готово давай давайте дальше делай делать день добавь добрый доброе
            думаю завтра замечательно здорово здравствуйте знаю идея извини именно исправь используем использовать ладно минуту
            можешь молодец неважно неправильно нормально нужно нужен нужна объясни ок окей оставь отлично ошибся погоди подожди пожалуйста пойдёт
            позже пока покажи получилось помоги понял поняла понятно попробуй посмотри правильно привет продолжай продолжим продолжить
            просто работа работает сделай сделать сделано сегодня секунду скажи следующий снова согласен спасибо стоп супер точно утро хватит хочу
            хорошая ясно очень",
    },
    Lists {
        script: Script::Cyrillic,
        stemmer: None,
        stop_words: stop_words!("uk"),
        more_stop_words: "і це",
        chatter: "будь гаразд далі добре дякую зрозуміло ласка потрібно привіт продовжуй треба чудово",
    },
    Lists {
        script: Script::Arabic,
        stemmer: Some(Algorithm::Arabic),
        stop_words: stop_words!("ar"),
        more_stop_words: "",
        chatter: "استمر أكمل تابع تمام جزيلا جيد حسنا شكرا فضلك مرحبا ممتاز",
    },
    Lists {
        script: Script::Other,
        stemmer: None,
        stop_words: stop_words!("hi"),
        more_stop_words: "",
        chatter: "अच्छा आगे कृपया जारी ठीक धन्यवाद नमस्ते बढ़ो रखें रखो शुक्रिया हाँ",
    },
    Lists {
        script: Script::Other,
        stemmer: None,
        stop_words: stop_words!("zh"),
        more_stop_words: "不 没 没有 都 很 太 还 再 会 请 些 里 這 們 嗎 沒 沒有 這個 這樣 什麼 怎麼 為什麼 請",
        chatter: "
            好 行 做 看 说 试 先 想 帮 改 来 去 吧 一遍 下一步 不用 不错 不对 不好意思 你好 您好 再见 早上好 晚上好 明天 明白 懂 没事 没错 没问题
            多谢 感谢 谢谢 辛苦 麻烦 抱歉 对不起 稍等 收到 算了 完美 棒 搞定 干得 漂亮 试试 看起来 就这样 帮我 帮忙 修改 添加 暂时 刚才 工作
            謝謝 繼續 問題 不錯",
    },
    Lists {
        script: Script::Other,
        stemmer: None,
        stop_words: stop_words!("ja"),
        more_stop_words: "",
        chatter: "
            了解 承知 大丈夫 完璧 完了 問題 必要 不要 結構 今日 明日 今回 一度 一旦 全部 本当 感謝 最高 以上 失礼 続行 作業 確認 対応 修正 追加 方法 場合
            次 今 後 先 前 方 事 時 感 気 少々 有難 御座 宜 素晴 頑張 オーケー オッケー サンキュー ナイス ストップ",
    },
    Lists {
        script: Script::Other,
        stemmer: None,
        stop_words: stop_words!("ko"),
        more_stop_words: "는 은 도 합니다 합니까 하나요 입니다 습니다 세요 요",
        chatter: "
            감사 계속 고마워 고맙 괜찮아 괜찮 네 다시 됐어 부탁 수고 안녕 알겠 없어 완벽 좋아 좋네 좋 주세요 줘 진행 필요 하세요 해 해요 해줘",
    },
    Lists {
        script: Script::Other,
        stemmer: None,
        stop_words: stop_words!("th"),
        more_stop_words: "",
        chatter: "ขอบคุณ ครับ ค่ะ ดี ต่อ ทำ สวัสดี โอเค",
    },
];
