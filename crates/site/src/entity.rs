//! Character references (`&amp;`, `&#38;`, `&#x26;`) and percent escapes.

use std::borrow::Cow;

/// The length of `&CounterClockwiseContourIntegral;`, with room for padded numbers.
const LONGEST: usize = 40;

/// The meaning and the length of the character reference that begins `text`, if it is a valid one.
pub fn entity_at<'a>(text: &str, buffer: &'a mut [u8; 4]) -> Option<(&'a str, usize)> {
    let body = text.as_bytes().strip_prefix(b"&")?;
    let is_name_byte = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'#' || !byte.is_ascii();
    let length = body.iter().take(LONGEST).position(|byte| !is_name_byte(byte))?;
    if body[length] != b';' {
        return None;
    }
    let meaning = match &text[1..=length] {
        "nbsp" => "\u{a0}",
        "ndash" => "–",
        "רלמ" | "رلم" => "\u{200f}",
        name => match name.strip_prefix('#') {
            Some(number) => numbered(number)?.encode_utf8(buffer),
            None => {
                let entities = &html_escape::NAMED_ENTITIES;
                entities[entities.binary_search_by(|entity| entity.0.cmp(name.as_bytes())).ok()?].1
            }
        },
    };
    Some((meaning, length + 2))
}

fn numbered(number: &str) -> Option<char> {
    let code = match number.strip_prefix(['x', 'X']) {
        Some(digits) => u32::from_str_radix(digits, 16),
        None => number.parse(),
    };
    let is_allowed = |code: &u32| matches!(code, 9 | 10 | 0x20..=0x7e | 0xa0..=0xfffd | 0x10000..);
    code.ok().filter(is_allowed).and_then(char::from_u32)
}

/// Passes `text` to `write` in pieces, with its valid character references decoded once.
pub fn decode_entities(mut text: &str, mut write: impl FnMut(&str)) {
    while let Some(at) = memchr::memchr(b'&', text.as_bytes()) {
        let mut buffer = [0; 4];
        let (meaning, length) = entity_at(&text[at..], &mut buffer).unwrap_or(("&", 1));
        write(&text[..at]);
        write(meaning);
        text = &text[at + length..];
    }
    write(text);
}

/// The text with each `%XX` decoded once; `None` if that gives no UTF-8.
pub fn decode_percent(text: &str) -> Option<Cow<'_, str>> {
    percent_encoding::percent_decode_str(text).decode_utf8().ok()
}
