//! Numbers and truth values, as people spell them.

use super::record::{Flaw, quoted};

/// The mark before a number's fraction.
#[derive(Clone, Copy)]
pub enum Decimal {
    Known(char),
    /// A point or a comma. Semicolons between fields are the sign of a locale that may use either.
    Either,
}

impl Decimal {
    /// The mark that `text` is to be read with.
    pub fn mark_in(self, text: &str) -> char {
        match self {
            Self::Known(mark) => mark,
            Self::Either if text.contains(',') => ',',
            Self::Either => '.',
        }
    }
}

#[inline]
pub fn integer(text: &str, decimal: Decimal) -> Result<i64, Flaw> {
    text.parse().or_else(|_| unusual_integer(text, decimal.mark_in(text)))
}

#[cold]
fn unusual_integer(text: &str, decimal: char) -> Result<i64, Flaw> {
    use std::num::IntErrorKind::{NegOverflow, PosOverflow};
    let text = text.trim();
    // pandas writes 3.0 for a whole number in a column that has gaps. 3.000 may be three thousand.
    let whole = text.split_once(decimal).filter(|(_, zeros)| matches!(*zeros, "0" | "00"));
    whole.map_or(text, |(whole, _)| whole).parse().map_err(|error: std::num::ParseIntError| {
        if matches!(error.kind(), PosOverflow | NegOverflow) {
            let remedy = "Give the column a dictionary, or the type string or float64.";
            return Flaw::new(format_args!("{} overflows int64", quoted(text)), remedy);
        }
        Flaw::new(format_args!("{} is not a whole number", quoted(text)), hint(text))
    })
}

pub fn float(text: &str, decimal: Decimal) -> Result<f64, Flaw> {
    let text = text.trim();
    if matches!(decimal, Decimal::Either) && may_be_thousands(text) {
        let reason = format!("the mark in {} may stand for decimals or for thousands", quoted(text));
        return Err(Flaw::new(reason, "Set the source's \"decimal\" to \".\" or \",\"."));
    }
    let decimal = decimal.mark_in(text);
    let parsed = match decimal {
        '.' => text.parse::<f64>().ok(),
        _ if text.contains('.') => None,
        _ => text.replace(decimal, ".").parse().ok(),
    };
    match parsed {
        Some(number) if number.is_infinite() && text.contains(|c: char| c.is_ascii_digit()) => {
            Err(Flaw::new(format_args!("{} overflows float64", quoted(text)), ""))
        }
        Some(number) => Ok(number),
        None => Err(Flaw::new(format_args!("{} is not a number", quoted(text)), hint(text))),
    }
}

fn may_be_thousands(text: &str) -> bool {
    text.trim_start_matches(['-', '+']).split_once(['.', ',']).is_some_and(|(before, after)| {
        let are_digits = before.bytes().chain(after.bytes()).all(|byte| byte.is_ascii_digit());
        are_digits && (1..=3).contains(&before.len()) && !before.starts_with('0') && after.len() == 3
    })
}

fn hint(text: &str) -> &'static str {
    if !text.contains(|c: char| c.is_ascii_digit()) {
        ""
    } else if text.contains("E+") {
        "A spreadsheet has rounded it: export the file again, with the column as text."
    } else if text.contains([',', '.', ' ', '\'', '\u{A0}', '\u{202F}']) {
        "Numbers take no thousands separators, and the source's \"decimal\" says which mark they use."
    } else {
        ""
    }
}

pub fn truth(text: &str) -> Result<bool, Flaw> {
    let is_among = |words: [&str; 5]| words.iter().any(|word| word.eq_ignore_ascii_case(text.trim()));
    match (is_among(["1", "true", "t", "yes", "y"]), is_among(["0", "false", "f", "no", "n"])) {
        (false, false) => Err(Flaw::new(format_args!("{} is neither true nor false", quoted(text)), "")),
        (is_true, _) => Ok(is_true),
    }
}
