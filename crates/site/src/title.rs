//! From a link's target to a page's title.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use crate::namespaces::Prefix;
use crate::{Site, decode_entities, decode_percent, entity_at, ns};

const LONGEST_NAME: usize = 255;

/// A normalised title.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Title {
    /// The namespace's number.
    pub namespace: i32,
    /// The title without its namespace. It is empty in a link to a part of the same page.
    pub name: String,
    /// What follows `#`.
    pub fragment: String,
    /// The prefix of another wiki, in lower case; empty for this wiki.
    pub interwiki: String,
}

/// The wiki that a link leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Destination {
    /// This wiki.
    Local,
    /// The same project in another language.
    Language,
    /// Any other wiki.
    OtherWiki,
}

/// A title that [`Site::write_title`] appended to a buffer: the full title, then the fragment.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    /// The namespace's number.
    pub namespace: i32,
    /// The wiki that holds the page.
    pub destination: Destination,
    /// Whether a leading colon, or the wiki's own prefix, asks for an ordinary link.
    pub is_forced: bool,
    /// Whether the target is just a name, with no prefix, fragment, slash or escape.
    pub is_plain: bool,
    /// Where the name begins in the buffer, after any prefix and its colon.
    pub name_start: usize,
    /// Where the title ends and the fragment begins in the buffer.
    pub name_end: usize,
}

const ILLEGAL: u8 = 1;
/// May be, or begin, something that normalising changes or rejects.
const UNUSUAL: u8 = 2;
const PUNCTUATED: u8 = 4;
const CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        classes[byte] = match byte as u8 {
            0..=31 | 127 | b'<' | b'>' | b'[' | b']' | b'{' | b'}' | b'|' => ILLEGAL,
            b'%' | b'&' | b'_' | b'~' | b'/' => UNUSUAL,
            b':' | b'#' => PUNCTUATED,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

/// Two spaces, and the first two bytes of each character that normalising changes or rejects.
const UNUSUAL_PAIRS: [[u8; 2]; 8] = [
    [b' ', b' '],
    [0xc2, 0xa0],
    [0xe1, 0x9a],
    [0xe1, 0xa0],
    [0xe2, 0x80],
    [0xe2, 0x81],
    [0xe3, 0x80],
    [0xef, 0xbf],
];
/// For each byte, the pairs that it begins and those that it ends, a bit each.
const PAIR_BITS: [[u8; 2]; 256] = {
    let mut bits = [[0; 2]; 256];
    let mut pair = 0;
    while pair < UNUSUAL_PAIRS.len() {
        bits[UNUSUAL_PAIRS[pair][0] as usize][0] |= 1 << pair;
        bits[UNUSUAL_PAIRS[pair][1] as usize][1] |= 1 << pair;
        pair += 1;
    }
    bits
};

/// Whether a link's target may hold the byte.
#[inline]
pub fn is_title_byte(byte: u8) -> bool {
    CLASSES[byte as usize] != ILLEGAL
}

impl Site {
    /// The title that a link's target names, or `None` if it is invalid.
    pub fn parse_title(&self, target: &str) -> Option<Title> {
        let mut text = String::new();
        let Target { namespace, destination, name_start, name_end, .. } =
            self.write_title(target, &mut text)?;
        let interwiki = if destination == Destination::Local { "" } else { &text[..name_start - 1] };
        Some(Title {
            namespace,
            name: text[name_start..name_end].to_owned(),
            fragment: text[name_end..].to_owned(),
            interwiki: interwiki.to_owned(),
        })
    }

    /// A title with its prefix, as a dump writes it. The fragment is left out.
    pub fn full_title(&self, title: &Title) -> String {
        let namespace = self.namespace_name(title.namespace).unwrap_or_default();
        let prefixes = [title.interwiki.as_str(), namespace].into_iter().filter(|prefix| !prefix.is_empty());
        prefixes.flat_map(|prefix| [prefix, ":"]).chain([title.name.as_str()]).collect()
    }

    /// [`Site::parse_title`] without allocation. An invalid target leaves `out` as it was.
    pub fn write_title(&self, target: &str, out: &mut String) -> Option<Target> {
        let mut classes = 0;
        // The target is read as if spaces stood around it, so that its own outer spaces count as pairs.
        let [mut begun, space_ends] = PAIR_BITS[usize::from(b' ')];
        let mut pairs = 0;
        for &byte in target.as_bytes() {
            classes |= CLASSES[byte as usize];
            let [begins, ends] = PAIR_BITS[usize::from(byte)];
            pairs |= begun & ends;
            begun = begins;
        }
        let is_clean = classes & (UNUSUAL | ILLEGAL) == 0 && pairs | (begun & space_ends) == 0;
        if is_clean && classes == 0 && target.len() <= LONGEST_NAME && !matches!(target, "." | "..") {
            let name_start = out.len();
            self.write_name(target, self.namespaces.articles_are_case_sensitive, out);
            let (namespace, destination) = (ns::MAIN, Destination::Local);
            return Some(Target {
                namespace,
                destination,
                is_forced: false,
                is_plain: true,
                name_start,
                name_end: out.len(),
            });
        }
        if is_clean {
            self.write_parts(target, false, out)
        } else {
            self.write_parts(&clean(target)?, true, out)
        }
    }

    fn write_parts(&self, text: &str, is_unusual: bool, out: &mut String) -> Option<Target> {
        let mut is_forced = text.starts_with(':');
        let mut rest = text.strip_prefix(':').unwrap_or(text).trim_ascii_start();
        let (mut namespace, mut destination, mut prefix) = (ns::MAIN, Destination::Local, "");
        if rest.is_empty() {
            return None;
        }
        while let Some((kind, name, after)) = self.split_prefix(rest) {
            rest = after;
            match kind {
                Prefix::Own => {
                    is_forced = true;
                    continue;
                }
                Prefix::Namespace(ns::TALK) if self.split_prefix(after).is_some() => return None,
                Prefix::Namespace(id) => (namespace, prefix) = (id, self.namespace_name(id)?),
                Prefix::Language => (destination, prefix) = (Destination::Language, name),
                Prefix::OtherWiki => (destination, prefix) = (Destination::OtherWiki, name),
            }
            break;
        }
        let is_local = destination == Destination::Local;
        if !is_local {
            rest = rest.strip_prefix(':').unwrap_or(rest).trim_ascii_start();
        }
        let (name, fragment) = rest.split_once('#').unwrap_or((rest, ""));
        let name = name.trim_ascii_end();
        let is_bare_namespace = name.is_empty() && namespace != ns::MAIN;
        let is_malformed = name.starts_with(':') || matches!(name, "." | "..") || name.len() > LONGEST_NAME;
        if is_bare_namespace || is_malformed || (is_unusual && has_illegal_sequence(name)) {
            return None;
        }

        if is_local {
            out.push_str(prefix);
        } else {
            out.extend(prefix.chars().flat_map(char::to_lowercase));
        }
        if !prefix.is_empty() {
            out.push(':');
        }
        let name_start = out.len();
        let keeps_case = match namespace {
            ns::MAIN => !is_local || self.namespaces.articles_are_case_sensitive,
            _ => self.namespaces.is_case_sensitive(namespace),
        };
        self.write_name(name, keeps_case, out);
        let name_end = out.len();
        out.push_str(fragment.trim_ascii());
        Some(Target { namespace, destination, is_forced, is_plain: false, name_start, name_end })
    }

    fn split_prefix<'a>(&self, text: &'a str) -> Option<(Prefix, &'a str, &'a str)> {
        let colon = text.bytes().position(|byte| byte == b':')?;
        let name = text[..colon].trim_ascii_end();
        Some((self.namespaces.prefix(name)?, name, text[colon + 1..].trim_ascii_start()))
    }

    #[inline]
    fn write_name(&self, name: &str, keeps_case: bool, out: &mut String) {
        if let [b'A'..=b'Z', ..] = name.as_bytes() {
            return out.push_str(name);
        }
        let mut characters = name.chars();
        match characters.next() {
            Some(first) if !keeps_case => {
                out.push(self.capital(first));
                out.push_str(characters.as_str());
            }
            _ => out.push_str(name),
        }
    }

    /// A title's first letter as Wikipedia stores it: in title case, and always one character.
    pub fn capital(&self, letter: char) -> char {
        match letter {
            'i' if self.has_dotted_i => 'İ',
            '\0'..='\x7f' => letter.to_ascii_uppercase(),
            'Ǆ'..='ǆ' => 'ǅ',
            'Ǉ'..='ǉ' => 'ǈ',
            'Ǌ'..='ǌ' => 'ǋ',
            'Ǳ'..='ǳ' => 'ǲ',
            // Georgian has capitals, but does not begin words with them.
            'ა'..='ჿ' => letter,
            _ if is_caseless(letter) => letter,
            _ => {
                let mut upper = letter.to_uppercase();
                if upper.len() == 1 { upper.next().unwrap_or(letter) } else { letter }
            }
        }
    }
}

/// Whether the letter is of a large script without case, which spares it a search of Unicode's tables.
pub fn is_caseless(letter: char) -> bool {
    matches!(letter, '\u{590}'..='\u{109f}' | '\u{3000}'..='\u{9fff}' | '\u{ac00}'..='\u{d7ff}')
}

/// Decodes escapes, removes direction marks and makes each run of white space one space.
fn clean(target: &str) -> Option<Cow<'_, str>> {
    let mut text = decode_percent(target)?;
    if text.contains('&') {
        if text.match_indices("&#").any(|(at, _)| is_invalid_number(&text[at..])) {
            return None;
        }
        let mut decoded = String::new();
        decode_entities(&text, |piece| decoded.push_str(piece));
        if decoded != text {
            text = Cow::Owned(decoded.nfc().collect());
        }
    }
    let is_mark = |character| matches!(character, '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}');
    let is_space = |character: char| {
        matches!(character, ' ' | '_' | '\u{180e}') || (character > '\u{85}' && character.is_whitespace())
    };
    let mut previous = ' ';
    let mut is_changed = false;
    for character in text.chars() {
        if character == char::REPLACEMENT_CHARACTER {
            return None;
        }
        is_changed |= is_mark(character) || (is_space(character) && (character != ' ' || previous == ' '));
        previous = character;
    }
    if !is_changed && previous != ' ' {
        return Some(text);
    }
    let mut cleaned = String::with_capacity(text.len());
    for character in text.chars().filter(|&character| !is_mark(character)) {
        if !is_space(character) {
            cleaned.push(character);
        } else if !cleaned.is_empty() && !cleaned.ends_with(' ') {
            cleaned.push(' ');
        }
    }
    cleaned.truncate(cleaned.trim_end_matches(' ').len());
    Some(Cow::Owned(cleaned))
}

/// Whether the text begins with a reference to a character that does not exist, such as `&#0;`.
fn is_invalid_number(text: &str) -> bool {
    let digits = text[2..].trim_start_matches(['x', 'X']);
    let after = digits.trim_start_matches(|digit: char| digit.is_ascii_hexdigit());
    after.len() < digits.len() && after.starts_with(';') && entity_at(text, &mut [0; 4]).is_none()
}

fn has_illegal_sequence(name: &str) -> bool {
    let bytes = name.as_bytes();
    bytes.iter().enumerate().any(|(at, &byte)| {
        let after = &bytes[at + 1..];
        match byte {
            b'%' => after.get(..2).is_some_and(|digits| digits.iter().all(u8::is_ascii_hexdigit)),
            b'&' => {
                let letters =
                    after.iter().take_while(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii());
                let length = letters.count();
                length > 0 && after.get(length) == Some(&b';')
            }
            b'~' => after.starts_with(b"~~"),
            b'/' => name.split('/').any(|segment| matches!(segment, "." | "..")),
            _ => !is_title_byte(byte),
        }
    })
}
