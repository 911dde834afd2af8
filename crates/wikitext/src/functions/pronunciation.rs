//! Pronunciations that templates take one sound or syllable to an argument.

use crate::expand::Arguments;

/// What may precede the sounds in `IPAc-en`.
const LABELS: &str = "US us UK uk CA AU NZ lang pron local also USalso UKalso alsoUS alsoUK icon ipa";
/// Sounds may be typed in ASCII, by X-SAMPA. Each character here stands for the one at its place below.
const TYPED: &str = "_',:@AEIOUVQDNSTZ3";
const MEANT: &str = " ˈˌːəɑɛɪɔʊʌɒðŋʃθʒɜ";

/// `'|aI|n` becomes `ˈaɪn`.
pub fn write_phonemes(arguments: &Arguments, out: &mut String) {
    for sound in arguments.positional(1).skip_while(|value| LABELS.split(' ').any(|label| label == *value)) {
        match sound {
            ",_" => out.push_str(", "),
            "ae" => out.push('æ'),
            _ if sound.len() > 6 || sound.contains('&') => out.push_str(sound),
            _ => {
                out.extend(sound.chars().map(|typed| {
                    TYPED.find(typed).and_then(|index| MEANT.chars().nth(index)).unwrap_or(typed)
                }))
            }
        }
    }
}

/// `EYEN|styne` becomes `EYEN-styne`.
pub fn write_syllables(arguments: &Arguments, out: &mut String) {
    let syllables: Vec<&str> = arguments.positional(1).filter(|value| !value.is_empty()).collect();
    out.push_str(&syllables.join("-").replace("-_-", " ").replace('_', " "));
}
