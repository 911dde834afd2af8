//! Grades IRIs, since the lenient parsers let any through.

use oxiri::IriRef;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Grade {
    Valid,
    Relative,
    Invalid,
}

/// 0 for a byte that may stand anywhere after the scheme, 1 for the one `#`, and 2 for any that needs a parser.
const DOUBT: [u8; 256] = {
    let mut doubt = [2; 256];
    let marks = b"-._~!$&'()*+,;=/?";
    let mut byte = 0;
    while byte < 128 {
        if (byte as u8).is_ascii_alphanumeric() {
            doubt[byte] = 0;
        }
        if byte < marks.len() {
            doubt[marks[byte] as usize] = 0;
        }
        byte += 1;
    }
    doubt[b'#' as usize] = 1;
    doubt
};

fn after_scheme(iri: &[u8]) -> Option<&[u8]> {
    if let Some(rest) = iri.strip_prefix(b"http:") {
        return Some(rest);
    }
    let length = iri.iter().position(|byte| !(byte.is_ascii_alphanumeric() || b"+-.".contains(byte)))?;
    iri[length..].strip_prefix(b":").filter(|_| iri[0].is_ascii_alphabetic())
}

pub(crate) fn is_relative(iri: &str) -> bool {
    after_scheme(iri.as_bytes()).is_none()
}

/// The IRI's grade, or why it cannot be stored without being taken for something else.
#[inline]
pub(crate) fn grade(iri: &str) -> Result<Grade, &'static str> {
    let (rest, grade) = match after_scheme(iri.as_bytes()) {
        Some(rest) => (rest, Grade::Valid),
        None if iri.is_empty() => return Err("the empty IRI <> cannot be stored without --base"),
        None if iri.starts_with('"') || iri.starts_with("_:") => {
            return Err("an IRI that begins with a quote or _: cannot be told from other terms");
        }
        None => (iri.as_bytes(), Grade::Relative),
    };
    let doubt: usize = rest.iter().map(|&byte| usize::from(DOUBT[usize::from(byte)])).sum();
    if doubt <= 1 || IriRef::parse(iri).is_ok() {
        Ok(grade)
    } else if iri.contains('\0') {
        Err(crate::batch::HOLDS_NUL)
    } else if rest.windows(2).any(|pair| pair[0].is_ascii_whitespace() && pair[1] == b'<') {
        Err("an IRI is not closed by >")
    } else {
        Ok(Grade::Invalid)
    }
}
