//! Seeded soups of markup keep the parser's promises.

mod invariants;

use dumpmill_site::Site;
use dumpmill_wikitext::Templates;

/// The fuzzer's dictionary: one quoted piece of markup to a line.
fn pieces() -> Vec<String> {
    let lines = include_str!("../../../fuzz/wikitext.dict").lines();
    let quoted = lines.filter_map(|line| line.strip_prefix('"')?.strip_suffix('"'));
    quoted.map(|piece| piece.replace("\\x0a", "\n").replace("\\\"", "\"")).collect()
}

#[test]
fn any_markup_keeps_the_invariants() {
    let mut pieces = pieces();
    pieces.extend(
        ["é", "🌾", "（", "）", "、", "«", "»", "و", "\u{a0}", "\r", "\u{1}", "\u{5}"].map(str::to_owned),
    );
    let mut random = fastrand::Rng::with_seed(7);
    for language in ["en", "fr", "zh", "ar"] {
        let site = Site::for_language(language);
        let templates = Templates::for_site(&site);
        for _ in 0..5_000 {
            // A few kinds of piece at a time meet each other more often.
            let few: Vec<&str> = (0..12).map(|_| pieces[random.usize(..pieces.len())].as_str()).collect();
            let source: String = (0..random.usize(1..30)).map(|_| few[random.usize(..few.len())]).collect();
            invariants::check(&site, &templates, &source);
        }
    }
}
