use icu_casemap::CaseMapper;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

/// Writes a word in the one spelling that is counted: case-folded, in NFC, with a plain apostrophe, and
/// without the invisible marks that Unicode keeps inside words. In `turkic` text, I is the capital of ı.
pub(crate) fn fold(word: &str, turkic: bool, folded: &mut String) {
    folded.clear();
    if word.is_ascii() && !turkic {
        folded.push_str(word);
        return folded.make_ascii_lowercase();
    }
    let visible = word.chars().filter(|&character| !is_invisible(character));
    folded.extend(visible.map(|character| if character == '’' { '\'' } else { character }));
    compose(folded);
    let mapper = CaseMapper::new();
    let lower = if turkic { mapper.fold_turkic_string(folded) } else { mapper.fold_string(folded) };
    if lower != *folded {
        *folded = lower.into_owned();
        compose(folded);
    }
}

fn compose(text: &mut String) {
    if is_nfc_quick(text.chars()) != IsNormalized::Yes {
        *text = text.nfc().collect();
    }
}

/// Soft hyphens, marks of direction, word joiners and the like. The narrow no-break space of French
/// punctuation is here because Unicode keeps it with the word beside it.
fn is_invisible(character: char) -> bool {
    matches!(character,
        '\u{AD}' | '\u{61C}' | '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202F}' | '\u{2060}'..='\u{206F}' | '\u{FEFF}')
}
