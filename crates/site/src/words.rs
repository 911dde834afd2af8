//! Magic words in the wiki's language, mapped to MediaWiki's identifiers for them.

use hashbrown::HashMap;

use crate::is_caseless;
use crate::table::Rows;

/// The spellings of parser functions, variables, behaviour switches and image options.
#[derive(Clone, Debug, Default)]
pub struct MagicWords {
    exact: HashMap<&'static str, &'static str>,
    any_case: HashMap<Vec<u8>, &'static str>,
    image_options: HashMap<&'static str, &'static str>,
    /// In lower case, the longest first.
    pub(crate) redirects: Vec<String>,
}

impl MagicWords {
    pub(crate) fn new(rows: &Rows) -> Self {
        let mut words = Self::default();
        for (key, case_sensitive) in [("Word", true), ("word", false)] {
            for mut row in rows.all(key) {
                let id = row.next().unwrap_or_default();
                row.for_each(|spelling| words.add(id, spelling, case_sensitive));
            }
        }
        words.redirects.sort_by_key(|word| std::cmp::Reverse(word.len()));
        words
    }

    fn add(&mut self, id: &'static str, spelling: &'static str, case_sensitive: bool) {
        let name = spelling.trim_end_matches([':', '：']).trim_start_matches('#');
        if id == "redirect" {
            self.redirects.push(spelling.to_lowercase());
        } else if id.starts_with("img_") {
            self.image_options.entry(spelling.trim_end_matches("$1")).or_insert(id);
        } else if case_sensitive {
            self.exact.entry(name).or_insert(id);
        } else {
            self.any_case.entry(name.to_lowercase().into()).or_insert(id);
        }
    }

    /// The identifier of a function (without `#` and `:`), a variable or a switch (with its underscores).
    pub fn find(&self, spelling: &str) -> Option<&'static str> {
        let any_case = || with_lowercase(spelling, |lower| self.any_case.get(lower));
        self.exact.get(spelling).or_else(any_case).copied()
    }

    /// The identifier of an image option such as `thumb` or `link=Page`, and its value.
    pub fn image_option<'a>(&self, option: &'a str) -> Option<(&'static str, &'a str)> {
        let (name, value) = option.split_at(option.find('=').map_or(option.len(), |at| at + 1));
        Some((self.image_options.get(name)?, value))
    }
}

/// Looks a short name up in lower case, without allocating. No name that we know is longer than the buffer.
pub(crate) fn with_lowercase<T>(name: &str, find: impl FnOnce(&[u8]) -> Option<T>) -> Option<T> {
    let mut buffer = [0; 128];
    let mut length = 0;
    if name.is_ascii() || name.chars().all(|letter| letter.is_ascii() || is_caseless(letter)) {
        length = name.len();
        buffer.get_mut(..length)?.copy_from_slice(name.as_bytes());
        buffer[..length].make_ascii_lowercase();
    } else {
        for character in name.chars().flat_map(char::to_lowercase) {
            length += character.encode_utf8(buffer.get_mut(length..length + character.len_utf8())?).len();
        }
    }
    find(&buffer[..length])
}
