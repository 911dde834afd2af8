//! Finds the next byte that may be markup, sixteen bytes at a time.

use wide::u8x16;

const LANES: usize = 16;

#[inline(always)]
fn is(bytes: u8x16, byte: u8) -> u8x16 {
    bytes.simd_eq(u8x16::splat(byte))
}

#[inline(always)]
fn is_control(bytes: u8x16) -> u8x16 {
    is(bytes & u8x16::splat(0xe0), 0)
}

/// `[`, `]`, `{` and `}`: each pair differs in one bit.
#[inline(always)]
fn is_bracket(bytes: u8x16) -> u8x16 {
    let folded = bytes | u8x16::splat(0x20);
    is(folded, b'{') | is(folded, b'}')
}

/// The first position from `at` where `matches` holds for a byte and the next one; else the text's length.
#[inline(always)]
fn find(text: &[u8], mut at: usize, matches: impl Fn(u8x16, u8x16) -> u8x16) -> usize {
    let first_match = |window: &[u8; LANES + 1]| {
        let ([bytes @ .., _], [_, following @ ..]) = (*window, *window);
        let mask = matches(u8x16::from(bytes), u8x16::from(following)).to_bitmask();
        (mask != 0).then(|| mask.trailing_zeros() as usize)
    };
    while let Some(window) = text.get(at..).and_then(<[u8]>::first_chunk) {
        if let Some(offset) = first_match(window) {
            return at + offset;
        }
        at += LANES;
    }
    let rest = text.get(at..).unwrap_or_default();
    let mut window = [b'a'; LANES + 1];
    window[..rest.len()].copy_from_slice(rest);
    first_match(&window).map_or(text.len(), |offset| at + offset)
}

/// What matters inside a template's braces: brackets, braces and `<`.
#[inline]
pub fn next_nesting(text: &[u8], at: usize) -> usize {
    find(text, at, |bytes, _| is_bracket(bytes) | is(bytes, b'<'))
}

#[inline(always)]
fn is_inline_markup(bytes: u8x16, following: u8x16) -> u8x16 {
    let is_doubled = bytes.simd_eq(following) & (is(bytes, b' ') | is(bytes, b'\'') | is(bytes, b'_'));
    let is_no_break_space = is(bytes, 0xc2) & is(following, 0xa0);
    is_control(bytes) | is_doubled | is_no_break_space | is_bracket(bytes) | is(bytes, b'<') | is(bytes, b'&')
}

/// What ends a run of plain words: markup, a mark, or white space other than one space.
#[inline]
pub fn next_inline(text: &[u8], at: usize) -> usize {
    find(text, at, is_inline_markup)
}

/// The same in a link's target, where `%` begins an escape.
#[inline]
pub fn next_in_target(text: &[u8], at: usize) -> usize {
    find(text, at, |bytes, following| is_inline_markup(bytes, following) | is(bytes, b'%'))
}

/// What ends a link's target: a byte that no title may hold.
#[inline]
pub fn next_outside_title(text: &[u8], at: usize) -> usize {
    find(text, at, |bytes, _| {
        is_control(bytes) | is_bracket(bytes) | is(bytes, b'|') | is(bytes, b'<') | is(bytes, b'>')
    })
}

/// What Markdown may read as syntax within a line.
#[inline]
pub fn next_markdown_sign(text: &[u8], at: usize) -> usize {
    find(text, at, |bytes, _| {
        b"\\`*_[]<>#|$~&".iter().fold(u8x16::splat(0), |found, &sign| found | is(bytes, sign))
    })
}

/// `[[` or `]]`.
#[inline]
pub fn next_double_bracket(text: &[u8], at: usize) -> usize {
    find(text, at, |bytes, following| bytes.simd_eq(following) & (is(bytes, b'[') | is(bytes, b']')))
}

/// `{{` or `<`: all that the first pass looks for outside templates.
#[inline]
pub fn next_opener(text: &[u8], at: usize) -> usize {
    find(text, at, |bytes, following| (is(bytes, b'{') & is(following, b'{')) | is(bytes, b'<'))
}

/// The next `byte`. Our searches are short, and `memchr` is slower to start.
#[inline]
pub fn next_byte(text: &[u8], at: usize, byte: u8) -> usize {
    find(text, at, |bytes, _| is(bytes, byte))
}

/// Where the line that holds `at` ends.
#[inline]
pub fn line_end(text: &str, at: usize) -> usize {
    next_byte(text.as_bytes(), at, b'\n')
}

/// How many bytes from `at` on pass the test.
#[inline]
pub fn run_len(text: &[u8], at: usize, test: impl Fn(u8) -> bool) -> usize {
    text[at..].iter().take_while(|&&byte| test(byte)).count()
}
