//! English lemmas with no tagger: of the WordNet entries that a word could be a form of, the commonest.

use std::borrow::Cow;
use std::sync::LazyLock;

use hashbrown::HashMap;

use crate::fold::fold;

const NOUN: usize = 0;
const VERB: usize = 1;
const ADJECTIVE: usize = 2;

/// A lemma's weight as a noun, verb, adjective and adverb. It is 0 where WordNet does not list it.
type Weights = [u16; 4];

/// A part of speech, an ending, and what stands in its place in the lemma.
const ENDINGS: [(usize, &str, &str); 20] = [
    (NOUN, "s", ""),
    (NOUN, "ses", "s"),
    (NOUN, "xes", "x"),
    (NOUN, "zes", "z"),
    (NOUN, "ches", "ch"),
    (NOUN, "shes", "sh"),
    (NOUN, "men", "man"),
    (NOUN, "ies", "y"),
    (VERB, "s", ""),
    (VERB, "ies", "y"),
    (VERB, "es", "e"),
    (VERB, "es", ""),
    (VERB, "ed", "e"),
    (VERB, "ed", ""),
    (VERB, "ing", "e"),
    (VERB, "ing", ""),
    (ADJECTIVE, "er", ""),
    (ADJECTIVE, "est", ""),
    (ADJECTIVE, "er", "e"),
    (ADJECTIVE, "est", "e"),
];

/// WordNet has no function words, so these would pass for inflections of words that it has.
const FUNCTION_WORDS: &str = "after amongst as besides during either hers his its neither other ours ourselves \
    theirs themselves this thus towards us whereas whether yes yours yourselves";

static LEXICON: LazyLock<HashMap<&str, Weights>> = LazyLock::new(|| {
    let table = include_str!("../data/wordnet-lexicon.txt");
    let mut lexicon = HashMap::with_capacity(table.len() / 12);
    lexicon.extend(table.lines().map(|line| {
        let mut fields = line.split([' ']);
        let lemma = fields.next().unwrap_or_default();
        (lemma, [(); 4].map(|()| fields.next().and_then(|weight| weight.parse().ok()).unwrap_or(0)))
    }));
    lexicon
});

/// Irregular forms, each with its parts of speech and lemmas. A function word has none.
static EXCEPTIONS: LazyLock<HashMap<&str, Vec<(usize, &str)>>> = LazyLock::new(|| {
    let mut exceptions = HashMap::<_, Vec<_>>::new();
    for line in include_str!("../data/wordnet-exceptions.txt").lines() {
        let mut fields = line.split([' ']);
        let [form, part, lemma] = [(); 3].map(|()| fields.next().unwrap_or_default());
        exceptions.entry(form).or_default().push((part.parse().unwrap_or(NOUN), lemma));
    }
    exceptions.extend(FUNCTION_WORDS.split_whitespace().map(|word| (word, Vec::new())));
    exceptions
});

/// The lemma of an English word, in lower case.
pub fn lemmatize(word: &str) -> String {
    let mut folded = String::new();
    fold(word, false, &mut folded);
    lemma_of(without_possessive(&folded), word.starts_with(char::is_uppercase)).into_owned()
}

pub(crate) fn without_possessive(folded: &str) -> &str {
    folded.strip_suffix("'s").filter(|owner| !owner.is_empty()).unwrap_or(folded)
}

/// The lemma of a folded word, which was written with a `capital` or not.
pub(crate) fn lemma_of(word: &str, capital: bool) -> Cow<'_, str> {
    let exceptions = EXCEPTIONS.get(word).map(Vec::as_slice);
    let may_be_regular = matches!(
        word.as_bytes(),
        [.., b's']
            | [.., b'e', b'd' | b'r']
            | [.., b'i', b'n', b'g']
            | [.., b'e', b's', b't']
            | [.., b'm', b'e', b'n']
    );
    if exceptions.map_or(!may_be_regular, <[_]>::is_empty) {
        return word.into();
    }
    let exceptions = exceptions.unwrap_or_default();
    let is_irregular = |part: usize| exceptions.iter().any(|exception| exception.0 == part);
    let own = LEXICON.get(word).copied().unwrap_or_default();
    // A name, such as James.
    if capital && word.ends_with('s') && own[NOUN] > 0 && !is_irregular(NOUN) && !is_irregular(VERB) {
        return word.into();
    }

    let mut candidates = Candidates { word, found: Vec::new() };
    for &(part, lemma) in exceptions {
        candidates.add(lemma, part, LEXICON.get(lemma).map_or(1, |weights| weights[part].max(1)));
    }
    let may_be_plural = word.len() >= 3 && !word.ends_with("ss");
    let mut guess = String::new();
    let last = word.as_bytes().last();
    for &(part, ending, replacement) in ENDINGS.iter().filter(|rule| rule.1.as_bytes().last() == last) {
        if let Some(stem) = word.strip_suffix(ending)
            && !is_irregular(part)
            && (part != NOUN || may_be_plural)
        {
            guess.clear();
            guess.extend([stem, replacement]);
            if let Some((&lemma, weights)) = LEXICON.get_key_value(&*guess).filter(|entry| entry.1[part] > 0)
            {
                candidates.add(lemma, part, weights[part]);
            }
        }
    }
    match candidates.best(own) {
        Some(lemma) => lemma.into(),
        None if capital => word.into(),
        None => singular_of_unknown(word),
    }
}

/// The lemmas that a word may be a form of, each with its weights.
struct Candidates<'a> {
    word: &'a str,
    found: Vec<(&'a str, Weights)>,
}

impl<'a> Candidates<'a> {
    fn add(&mut self, lemma: &'a str, part: usize, weight: u16) {
        let index = self.found.iter().position(|found| found.0 == lemma).unwrap_or_else(|| {
            self.found.push((lemma, Weights::default()));
            self.found.len() - 1
        });
        self.found[index].1[part] = weight;
    }

    /// The word itself, which has the weights `own`, wins a tie.
    fn best(&self, own: Weights) -> Option<&'a str> {
        let total = |weights: Weights| weights.into_iter().map(u32::from).sum::<u32>();
        let mut best = (total(own), (total(own) > 0).then_some(self.word));
        for &(lemma, weights) in &self.found {
            let score = total(weights) + if lemma == self.word { total(own) } else { 0 };
            if score > best.0 {
                best = (score, Some(lemma));
            }
        }
        best.1
    }
}

fn singular_of_unknown(word: &str) -> Cow<'_, str> {
    if word.len() < 4 || !word.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return word.into();
    }
    match word.as_bytes() {
        [.., b's' | b'u' | b'i' | b'a' | b'o', b's'] => word.into(),
        [.., b'i', b'e', b's'] => format!("{}y", &word[..word.len() - 3]).into(),
        _ => word.strip_suffix('s').unwrap_or(word).into(),
    }
}
