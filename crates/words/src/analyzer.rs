use std::borrow::Cow;
use std::ops::Range;

use hashbrown::{HashMap, HashSet};
use icu_segmenter::options::WordBreakInvariantOptions;
use icu_segmenter::{WordSegmenter, WordSegmenterBorrowed};
use rust_stemmers::Stemmer;
use serde::Deserialize;

use crate::fold::fold;
use crate::lemma::{lemma_of, without_possessive};
use crate::{LemmaTable, language};

/// Anything longer is a blob of data, and no word.
const MAX_TERM_BYTES: usize = 255;

/// How the forms of a word are brought together.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Normalize {
    /// English lemmas. Another language gets stems, unless the user has a table for it.
    Lemma,
    /// Snowball stems, where the language has a stemmer.
    Stem,
    /// Not at all.
    None,
}

/// Which words become terms.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Rules {
    /// How forms are brought together.
    pub normalize: Normalize,
    /// In characters. By default it is 2, and 1 in scripts where one character is often a word.
    pub min_length: Option<usize>,
    /// Whether a word needs no letter.
    pub keep_numbers: bool,
    /// Whether a hyphenated compound is one word, a term is all letters, and lengths are in UTF-16 units.
    pub letters_only: bool,
}

/// What becomes of a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// It is counted.
    Term,
    /// Its lemma is under the least length.
    TooShort,
    /// Its lemma is over 255 bytes.
    TooLong,
    /// It has no letter.
    Number,
    /// It is not all letters.
    NotLetters,
    /// Its lemma is a stop word, though it is not one itself.
    StopLemma,
    /// It is a stop word.
    StopWord,
}

/// A word's other spellings. Reuse one, to save allocations.
#[derive(Default)]
pub struct Analysis {
    /// The word, case-folded.
    pub folded: String,
    /// Its lemma or stem, unless it is a stop word.
    pub lemma: String,
}

enum Method {
    WordNet,
    Snowball(Stemmer),
    Unchanged,
}

/// The rules of one language, ready to apply.
pub struct Analyzer {
    rules: Rules,
    segmenter: WordSegmenterBorrowed<'static>,
    turkic: bool,
    elided: Vec<&'static str>,
    method: Method,
    stop_words: HashSet<Box<str>>,
    own_lemmas: HashMap<Box<str>, Box<str>>,
}

impl Analyzer {
    /// An analyzer for a language's code. The user's `lemmas` come before any others.
    pub fn new(language: &str, rules: Rules, stop_words: &[&str], lemmas: &LemmaTable<'_>) -> Self {
        let code = language::base_code(language);
        let turkic = matches!(&*code, "tr" | "az");
        let folded = |word: &str| {
            let mut folded = String::new();
            fold(word, turkic, &mut folded);
            folded.into_boxed_str()
        };
        let method = match rules.normalize {
            Normalize::None => Method::Unchanged,
            Normalize::Lemma if code == "en" => Method::WordNet,
            Normalize::Lemma if !lemmas.0.is_empty() => Method::Unchanged,
            _ => language::stemmer(&code).map(Stemmer::create).map_or(Method::Unchanged, Method::Snowball),
        };
        Self {
            rules,
            segmenter: WordSegmenter::new_dictionary(WordBreakInvariantOptions::default()),
            turkic,
            elided: language::elided_words(&code),
            method,
            stop_words: stop_words.iter().map(|word| folded(word)).collect(),
            // In reverse, so that a form's first line wins.
            own_lemmas: lemmas.0.iter().rev().map(|[form, lemma]| (folded(form), folded(lemma))).collect(),
        }
    }

    /// What is done to the words that the user's table lacks: `lemma`, `stem` or `none`.
    pub fn method_name(&self) -> &'static str {
        match self.method {
            Method::WordNet => "lemma",
            Method::Snowball(_) => "stem",
            Method::Unchanged => "none",
        }
    }

    /// Whether a hyphen joins the words of a run.
    pub fn joins_hyphens(&self) -> bool {
        self.rules.letters_only
    }

    /// Lists the words of a run: the stretches between Unicode's word breaks that have a letter or digit.
    pub fn words(&self, run: &str, words: &mut Vec<Range<usize>>) {
        words.clear();
        if run.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            return words.push(0..run.len());
        }
        let mut start = 0;
        for end in self.segmenter.segment_str(run) {
            let segment = std::mem::replace(&mut start, end)..end;
            if !run[segment.clone()].chars().any(|each| is_letter(each) || each.is_numeric()) {
                continue;
            }
            match words.last_mut() {
                Some(last) if self.joins_hyphens() && &run[last.end..segment.start] == "-" => last.end = end,
                _ => words.push(segment),
            }
        }
    }

    /// Fills in `analysis` for a word as it was written.
    pub fn analyze(&self, word: &str, analysis: &mut Analysis) -> Fate {
        fold(word, self.turkic, &mut analysis.folded);
        analysis.lemma.clear();
        let whole = analysis.folded.as_str();
        let bare = self.without_clitics(whole);
        if self.stop_words.contains(whole) || bare != whole && self.stop_words.contains(bare) {
            return Fate::StopWord;
        }
        let own = self.own_lemmas.get(whole).or_else(|| self.own_lemmas.get(bare));
        let lemma: Cow<'_, str> = match (own, &self.method) {
            (Some(lemma), _) => lemma.as_ref().into(),
            _ if bare.len() > MAX_TERM_BYTES => bare.into(),
            (_, Method::WordNet) => lemma_of(bare, word.starts_with(char::is_uppercase)),
            (_, Method::Snowball(stemmer)) => stemmer.stem(bare),
            (_, Method::Unchanged) => bare.into(),
        };
        analysis.lemma.push_str(&lemma);
        // A stem can spell a stop word by chance.
        let is_stem = own.is_none() && matches!(self.method, Method::Snowball(_));
        if !is_stem && lemma != bare && self.stop_words.contains(&*lemma) {
            return Fate::StopLemma;
        }
        self.judge(&lemma)
    }

    fn without_clitics<'a>(&self, word: &'a str) -> &'a str {
        if matches!(self.method, Method::WordNet) {
            return without_possessive(word);
        }
        match word.split_once('\'') {
            Some((clitic, rest)) if !rest.is_empty() && self.elided.contains(&clitic) => rest,
            _ => word,
        }
    }

    fn judge(&self, lemma: &str) -> Fate {
        let Rules { min_length, keep_numbers, letters_only, .. } = self.rules;
        let length = if letters_only { lemma.encode_utf16().count() } else { lemma.chars().count() };
        if !keep_numbers && !lemma.chars().any(is_letter) {
            Fate::Number
        } else if letters_only && !lemma.chars().all(is_letter) {
            Fate::NotLetters
        } else if length < min_length.unwrap_or(if lemma.starts_with(is_cjk) { 1 } else { 2 }) {
            Fate::TooShort
        } else if lemma.len() > MAX_TERM_BYTES {
            Fate::TooLong
        } else {
            Fate::Term
        }
    }
}

/// Beyond ASCII the standard test is slow, and unspaced scripts need it for every word of the text.
fn is_letter(character: char) -> bool {
    matches!(character, 'ぁ'..='ゖ' | 'ァ'..='ヺ' | '\u{4E00}'..='\u{9FFF}') || character.is_alphabetic()
}

fn is_cjk(character: char) -> bool {
    matches!(character, '\u{2E80}'..='\u{9FFF}' | '\u{AC00}'..='\u{D7AF}' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{3FFFF}')
}
