//! Stored terms to and from N-Triples.

use std::borrow::Cow;

use oxrdf::BlankNodeRef;
use oxttl::NTriplesParser;

use crate::batch::Encoder;
use crate::blank::Labels;

const XSD_STRING: &str = "^^<http://www.w3.org/2001/XMLSchema#string>";

/// A literal's text, and what follows its closing quote.
fn split_literal(term: &str) -> Option<(&str, &str)> {
    term.strip_prefix('"')?.rsplit_once('"')
}

/// The term as text, unless it is not one.
#[inline]
pub fn stored_text(term: &[u8]) -> Option<Cow<'_, str>> {
    let text = simdutf8::basic::from_utf8(term).ok().map(Cow::Borrowed).or_else(|| join_surrogates(term))?;
    let is_term = match term.first()? {
        b'"' => split_literal(&text).is_some_and(|(_, suffix)| {
            suffix.is_empty() || suffix.starts_with('@') || suffix.starts_with("^^")
        }),
        _ => true,
    };
    is_term.then_some(text)
}

/// hdt-cpp stores each half of an escaped surrogate pair as three bytes.
#[cold]
fn join_surrogates(mut term: &[u8]) -> Option<Cow<'static, str>> {
    let mut joined = Vec::new();
    while let Some(&byte) = term.first() {
        if let [0xED, a @ 0xA0..=0xAF, b @ 0x80..=0xBF, 0xED, c @ 0xB0..=0xBF, d @ 0x80..=0xBF, ..] = *term {
            let half = |high: u8, low: u8| u32::from(high & 0x0F) << 6 | u32::from(low & 0x3F);
            let letter = char::from_u32(0x10000 + (half(a, b) << 10 | half(c, d)))?;
            joined.extend_from_slice(letter.encode_utf8(&mut [0; 4]).as_bytes());
            term = &term[6..];
        } else {
            joined.push(byte);
            term = &term[1..];
        }
    }
    String::from_utf8(joined).ok().map(Cow::Owned)
}

/// Appends a term, as [`stored_text`] gives it, in N-Triples.
#[inline]
pub fn push_ntriples(output: &mut Vec<u8>, term: &str) {
    if let Some((text, suffix)) = split_literal(term) {
        output.push(b'"');
        push_escaped(output, text, true, |byte| {
            (byte < 0x20) | (byte == b'"') | (byte == b'\\') | (byte == 0x7F)
        });
        output.push(b'"');
        if let Some(tag) = suffix.strip_prefix('@') {
            push_tag(output, tag);
        } else if let Some(datatype) = suffix.strip_prefix("^^") {
            output.extend_from_slice(b"^^");
            push_iri(
                output,
                datatype.strip_prefix('<').and_then(|it| it.strip_suffix('>')).unwrap_or(datatype),
            );
        }
    } else if let Some(label) = term.strip_prefix("_:") {
        push_label(output, label);
    } else {
        push_iri(output, term);
    }
}

/// Appends an IRI in its brackets.
#[inline]
pub fn push_iri(output: &mut Vec<u8>, iri: &str) {
    output.push(b'<');
    push_escaped(output, iri, false, |byte| {
        // `byte | 2` takes < with >, and \ with ^.
        let (paired, is_brace_or_bar) = (byte | 2, byte.wrapping_sub(b'{') < 3);
        (byte <= b' ')
            | (byte == b'"')
            | (byte == b'`')
            | (paired == b'>')
            | (paired == b'^')
            | is_brace_or_bar
    });
    output.push(b'>');
}

#[inline]
fn push_escaped(output: &mut Vec<u8>, text: &str, has_short_forms: bool, needs_escape: impl Fn(u8) -> bool) {
    // With no early exit, the compiler tests many bytes at once.
    if !text.bytes().fold(false, |any, byte| any | needs_escape(byte)) {
        return output.extend_from_slice(text.as_bytes());
    }
    for byte in text.bytes() {
        if !needs_escape(byte) {
            output.push(byte);
        } else if let Some(at) = b"\"\\\n\r\t\x08\x0C".iter().position(|&it| has_short_forms && it == byte) {
            output.extend_from_slice(&[b'\\', b"\"\\nrtbf"[at]]);
        } else {
            output.extend_from_slice(format!("\\u{byte:04X}").as_bytes());
        }
    }
}

/// N-Triples has no escapes in a tag, so one such as `en_us` is written with hyphens.
fn push_tag(output: &mut Vec<u8>, tag: &str) {
    let parts = tag.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|part| !part.is_empty());
    for (index, part) in parts.enumerate() {
        output.extend_from_slice(match index {
            0 if part.bytes().all(|byte| byte.is_ascii_alphabetic()) => b"@",
            0 => b"@x-",
            _ => b"-",
        });
        output.extend_from_slice(part.as_bytes());
    }
}

/// Nor has it any in a label, so one that it does not allow is spelled in hexadecimal.
fn push_label(output: &mut Vec<u8>, label: &str) {
    output.extend_from_slice(b"_:");
    if BlankNodeRef::new(label).is_ok() && !label.contains(':') {
        return output.extend_from_slice(label.as_bytes());
    }
    output.extend_from_slice(b"hex-");
    label.bytes().for_each(|byte| output.extend_from_slice(format!("{byte:02x}").as_bytes()));
}

/// The stored form of one term in N-Triples syntax, with its tag as it is written. Otherwise, what is wrong.
pub fn parse_term(text: &str) -> Result<String, String> {
    let line = format!("<s:> <p:> {text} .");
    let triples: Result<Vec<_>, _> = NTriplesParser::new().lenient().for_slice(&line).collect();
    let triples = triples.map_err(|error| error.message().to_owned())?;
    let [triple] = &triples[..] else { return Err("it is more than one term".to_owned()) };
    let mut encoder = Encoder::new(Labels { input: 0, scoped: false, reserved: false });
    encoder.push(triple.as_ref().in_graph(oxrdf::GraphNameRef::DefaultGraph))?;
    let stored = encoder.batch.triples().map(|[.., term]| String::from_utf8_lossy(term)).collect::<String>();
    Ok(match (split_literal(&stored), split_literal(text.trim())) {
        (Some((text, _)), Some((_, suffix))) if suffix.starts_with('@') || suffix == XSD_STRING => {
            format!("\"{text}\"{suffix}")
        }
        _ => stored,
    })
}

/// The forms under which writers store a term, the given one first. They differ over tags and `xsd:string`.
pub fn spellings(term: &str) -> Vec<String> {
    let mut forms = vec![term.to_owned()];
    match split_literal(term) {
        Some((_, "")) => forms.push(format!("{term}{XSD_STRING}")),
        Some((text, XSD_STRING)) => forms.push(format!("\"{text}\"")),
        Some((text, suffix)) if suffix.starts_with('@') => {
            forms.push(format!("\"{text}\"{}", suffix.to_ascii_lowercase()));
            let customary = oxilangtag::LanguageTag::parse_and_normalize(&suffix[1..]);
            forms.extend(customary.map(|tag| format!("\"{text}\"@{tag}")));
        }
        _ => {}
    }
    forms.dedup();
    forms
}
