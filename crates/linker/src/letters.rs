//! What each character is to an alias.

use std::sync::OnceLock;

use unicode_normalization::char::decompose_canonical;
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

/// The part that a character plays in a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Parts words. As in FEL, that includes combining marks and all above U+FFFF.
    Separator,
    /// A decimal digit of any script.
    Digit,
    /// A letter of a script that puts spaces between its words.
    Spaced,
    /// A letter of a script that does not. It counts as a word of its own.
    Unspaced,
}

/// A character's class and forms.
#[derive(Clone, Copy, Debug)]
pub struct Letter {
    /// Its class.
    pub class: Class,
    /// Its one-to-one lower case.
    pub lower: char,
    /// The same without accents, if it is Latin.
    pub bare: char,
}

const SEPARATOR: Letter = Letter { class: Class::Separator, lower: ' ', bare: ' ' };

/// Filled 256 characters at a time, so that a short query pays only for its own script.
static PAGES: [OnceLock<Box<[Letter; 256]>>; 256] = [const { OnceLock::new() }; 256];

/// Looks a character up.
#[inline]
pub fn letter(character: char) -> Letter {
    let code = character as usize;
    let fill = || Box::new(std::array::from_fn(|low| describe((code & !0xFF | low) as u32)));
    PAGES.get(code >> 8).map_or(SEPARATOR, |page| page.get_or_init(fill)[code & 0xFF])
}

fn describe(code: u32) -> Letter {
    let Some(character) = char::from_u32(code) else { return SEPARATOR };
    let class = match character.general_category_group() {
        GeneralCategoryGroup::Letter if is_unspaced(character) => Class::Unspaced,
        GeneralCategoryGroup::Letter => Class::Spaced,
        _ if character.general_category() == GeneralCategory::DecimalNumber => Class::Digit,
        _ => return SEPARATOR,
    };
    let lower = character.to_lowercase().next().unwrap_or(character);
    let mut base = None;
    decompose_canonical(lower, |part| base = base.or(Some(part)));
    Letter { class, lower, bare: base.filter(|&base| is_latin(base)).unwrap_or(lower) }
}

/// Every Latin letter that can carry an accent is below the modifier letters.
fn is_latin(base: char) -> bool {
    base < '\u{2b0}'
}

fn is_unspaced(character: char) -> bool {
    matches!(character,
        '\u{e00}'..='\u{eff}' // Thai, Lao
        | '\u{1000}'..='\u{109f}' // Myanmar
        | '\u{1780}'..='\u{17ff}' // Khmer
        | '\u{3000}'..='\u{312f}' // iteration marks, kana, Bopomofo
        | '\u{31f0}'..='\u{31ff}' | '\u{ff66}'..='\u{ff9f}' // small and half-width katakana
        | '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' // Han
    )
}
