//! Lemmas and stop words.

use napi_derive::napi;

/// The lemma of an English word.
#[napi(catch_unwind)]
pub fn lemmatize(word: String) -> String {
    dumpmill_words::lemmatize(&word)
}

/// A language's built-in stop words.
#[napi(catch_unwind)]
pub fn stop_words(lang: String) -> Vec<&'static str> {
    dumpmill_words::stop_words(&lang)
}
