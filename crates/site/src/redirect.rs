//! Recognises a redirect by its text.

use crate::{Site, Title};

impl Site {
    /// Where a page redirects to, if its wikitext is a redirect.
    pub fn redirect_target(&self, wikitext: &str) -> Option<Title> {
        let text = wikitext.trim_ascii_start();
        let rest = self.words().redirects.iter().find_map(|word| strip_word(text, word))?.trim_ascii_start();
        let link = rest.strip_prefix(':').unwrap_or(rest).trim_ascii_start().strip_prefix("[[")?;
        let inside = link.split_once("]]")?.0;
        if inside.contains('\n') {
            return None;
        }
        let title = self.parse_title(inside.split('|').next()?.trim_start_matches(':'))?;
        (!title.name.is_empty() || !title.interwiki.is_empty()).then_some(title)
    }
}

fn strip_word<'a>(text: &'a str, lower_word: &str) -> Option<&'a str> {
    let mut characters = text.chars();
    let mut word = lower_word;
    while !word.is_empty() {
        let mut lower = characters.next()?.to_lowercase();
        word = word.strip_prefix(lower.next()?)?;
        // İ becomes an i and a dot, which a word that was written in lower case lacks.
        word = lower.fold(word, |word, mark| word.strip_prefix(mark).unwrap_or(word));
    }
    Some(characters.as_str())
}
