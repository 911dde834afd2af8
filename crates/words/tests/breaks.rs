//! Finding runs first must give the very words that the segmenter finds in the whole text.

use dumpmill_words::{Analyzer, LemmaTable, Normalize, Rules, RunFinder};
use icu_segmenter::WordSegmenter;

fn check(texts: impl Iterator<Item = String>) {
    let rules =
        Rules { normalize: Normalize::None, min_length: None, keep_numbers: true, letters_only: false };
    let analyzer = Analyzer::new("en", rules, &[], &LemmaTable::default());
    let segmenter = WordSegmenter::new_dictionary(Default::default());
    let (mut finder, mut words) = (RunFinder::default(), Vec::new());
    for text in texts {
        let mut found = Vec::new();
        for run in finder.find(&text, false).iter().map(|&[start, end]| &text[start as usize..end as usize]) {
            analyzer.words(run, &mut words);
            found.extend(words.iter().map(|word| &run[word.clone()]));
        }
        let breaks: Vec<usize> = segmenter.segment_str(&text).collect();
        let segments = breaks.windows(2).map(|pair| &text[pair[0]..pair[1]]);
        let expected: Vec<_> = segments.filter(|segment| segment.contains(char::is_alphanumeric)).collect();
        assert_eq!(found, expected, "in {text:?}");
    }
}

#[test]
fn every_ascii_character_between_any_neighbours() {
    let sides = ["", "a", "Z", "7", "_", " ", ".", "a.", "1,", "é", "’", "語", "カ"];
    let texts = (0..128).map(char::from).flat_map(|middle| {
        sides.into_iter().flat_map(move |left| sides.map(|right| format!("{left}{middle}{right}")))
    });
    check(texts);
}

#[test]
fn random_text_across_block_boundaries() {
    let pieces: Vec<&str> =
        "a|Zebra|7|42|_| | |\n|\r\n|.|,|:|;|'|\"|-|@|(|é|e\u{301}|ß|’|·|—|\u{A0}|\u{AD}|слово|日本語|の|カナ|ภาษา|א\"ב|٣|😀"
            .split('|')
            .collect();
    let mut random = fastrand::Rng::with_seed(5);
    check(
        (0..20_000).map(|_| (0..random.usize(..90)).map(|_| pieces[random.usize(..pieces.len())]).collect()),
    );
}
