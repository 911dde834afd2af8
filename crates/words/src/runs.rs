use wide::u8x16;

const BLOCK_BYTES: usize = 64;

/// Finds runs: stretches of letters, digits, underscores and non-ASCII characters, with any single
/// punctuation mark between them that Unicode might keep inside a word. A word break lies on each side.
#[derive(Default)]
pub struct RunFinder {
    /// Each run's start, then its end.
    edges: Vec<u32>,
}

/// One bit for each byte of a block.
#[derive(Clone, Copy, Default)]
struct Classes {
    word: u64,
    joiner: u64,
    non_ascii: u64,
    apostrophe: u64,
}

impl RunFinder {
    /// The start and end of each run of a text that is under 4 GiB. With `hyphens`, a hyphen joins too.
    pub fn find(&mut self, text: &str, hyphens: bool) -> &[[u32; 2]] {
        let (blocks, rest) = text.as_bytes().as_chunks::<BLOCK_BYTES>();
        let mut last = [b' '; BLOCK_BYTES];
        last[..rest.len()].copy_from_slice(rest);
        let hyphen = u8x16::splat(if hyphens { b'-' } else { b'.' });
        let mut classes = blocks.iter().chain([&last]).map(|block| classify(block, hyphen));

        self.edges.clear();
        let mut this = classes.next().unwrap_or_default();
        let (mut before, mut run_before) = (Classes::default(), 0);
        for offset in (0..=text.len() as u32).step_by(BLOCK_BYTES) {
            let next = classes.next().unwrap_or_default();
            let between_words = (this.word << 1 | before.word >> 63) & (this.word >> 1 | next.word << 63);
            // An apostrophe belongs to a Hebrew letter before it, whatever follows.
            let trailing = this.apostrophe & (this.non_ascii << 1 | before.non_ascii >> 63);
            let run = this.word | this.joiner & between_words | trailing;
            let mut edges = run ^ (run << 1 | run_before);
            self.edges.extend((0..edges.count_ones()).map(|_| {
                let edge = offset + edges.trailing_zeros();
                edges &= edges - 1;
                edge
            }));
            (before, run_before, this) = (this, run >> 63, next);
        }
        self.edges.as_chunks().0
    }
}

#[inline]
fn classify(block: &[u8; BLOCK_BYTES], hyphen: u8x16) -> Classes {
    let mut classes = Classes::default();
    for (lane, bytes) in block.as_chunks::<16>().0.iter().enumerate() {
        let bytes = u8x16::new(*bytes);
        let is = |byte: u8| bytes.simd_eq(u8x16::splat(byte));
        let is_within = |bytes: u8x16, first: u8, last: u8| {
            let offset = bytes - u8x16::splat(first);
            offset.min(u8x16::splat(last - first)).simd_eq(offset)
        };
        let letters = is_within(bytes | u8x16::splat(0x20), b'a', b'z');
        // The mask takes each byte's top bit, which a non-ASCII byte has already.
        let word = letters | is_within(bytes, b'0', b'9') | is(b'_') | bytes;
        let joiner = is(b'.') | is(b',') | is(b':') | is(b';') | is(b'\'') | is(b'"') | bytes.simd_eq(hyphen);
        let bits = |mask: u8x16| u64::from(mask.to_bitmask()) << (16 * lane);
        classes.word |= bits(word);
        classes.joiner |= bits(joiner);
        classes.non_ascii |= bits(bytes);
        classes.apostrophe |= bits(is(b'\''));
    }
    classes
}
