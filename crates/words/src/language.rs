use rust_stemmers::Algorithm;

/// Particles, auxiliaries and the pieces of inflections, as the dictionary segmenter cuts them.
const JAPANESE: &str = "あ あっ あの あり ある あるいは い いい いう いく いっ いる う うち え お おい および おり \
    か かつ から が き く け こ ここ こと この これ これら さ さらに し しかし した して しま じ す する ず せ そ \
    そして その それ それぞれ た ただし たち ため たら たり だ だが だけ だっ ち っ った って つ つつ て てい てき \
    で でき できる でした です では でも と という とき ところ として とも ど な ない なお なか なかっ ながら なく \
    なっ なった など なら なり なる に において における について にて によって により による に対して に対する \
    ぬ ね の ので のち のみ は ば へ べき ほか ほど ま ました ます また または まで み め も もの もと や よ よう より \
    よる ら られ られる り る れ れる ろ わ を ん \
    えて きた げ ことに これらの させる しない すると せた せて そのため たこ ったが といった とともに となり にかけて \
    にし のう のに はな べ まっ まれ ものの れた れて れな れば われ われる んで";

const THAI: &str = "กว่า กัน กับ การ ก็ ขณะ ของ ขึ้น คือ ความ จะ จาก จึง ซึ่ง ด้วย ตาม ต่อ ถึง ถูก ทั้ง ที่ นั้น นี้ มา มี \
    ยัง ว่า หรือ อยู่ อย่าง อาจ อีก เช่น เป็น เพราะ เพื่อ เมื่อ แต่ และ แล้ว แห่ง โดย ใน ให้ ได้ ไป ไม่ ไว้";

/// Words that French, Italian and Catalan join to the next with an apostrophe.
const ELIDED: [(&str, &str); 3] = [
    ("fr", "c d j l m n s t qu jusqu lorsqu puisqu quoiqu"),
    ("it", "c d l m s t v un all coll dall dell nell sull agl dagl degl negl sugl quell quest"),
    ("ca", "d l m n s t"),
];

/// The code that the tables know a language by: `pt` for `pt-BR`, and `no` for `nb`.
pub(crate) fn base_code(language: &str) -> String {
    let language = language.to_lowercase();
    match language.split(['-', '_']).next().unwrap_or_default() {
        "simple" => "en",
        "nb" | "nn" => "no",
        code => code,
    }
    .to_owned()
}

/// A language's built-in stop words, in order. Many languages have none.
pub fn stop_words(language: &str) -> Vec<&'static str> {
    let code = base_code(language);
    let mut words: Vec<&str> = match &*code {
        "ja" => JAPANESE.split_whitespace().collect(),
        "th" => THAI.split_whitespace().collect(),
        code => stop_words::lookup(code).unwrap_or_default().iter().map(|word| word.trim()).collect(),
    };
    // NLTK has "won" as half of "won't", which is one word here.
    words.retain(|&word| !(word.is_empty() || code == "en" && word == "won"));
    words.sort_unstable();
    words.dedup();
    words
}

pub(crate) fn elided_words(code: &str) -> Vec<&'static str> {
    ELIDED.iter().filter(|(language, _)| *language == code).flat_map(|(_, words)| words.split(' ')).collect()
}

pub(crate) fn stemmer(code: &str) -> Option<Algorithm> {
    Some(match code {
        "ar" => Algorithm::Arabic,
        "da" => Algorithm::Danish,
        "de" => Algorithm::German,
        "el" => Algorithm::Greek,
        "en" => Algorithm::English,
        "es" => Algorithm::Spanish,
        "fi" => Algorithm::Finnish,
        "fr" => Algorithm::French,
        "hu" => Algorithm::Hungarian,
        "it" => Algorithm::Italian,
        "nl" => Algorithm::Dutch,
        "no" => Algorithm::Norwegian,
        "pt" => Algorithm::Portuguese,
        "ro" => Algorithm::Romanian,
        "ru" => Algorithm::Russian,
        "sv" => Algorithm::Swedish,
        "ta" => Algorithm::Tamil,
        "tr" => Algorithm::Turkish,
        _ => return None,
    })
}
