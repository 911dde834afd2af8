use dumpmill_input::{Boundary, Framing, Shrunk};
use dumpmill_task::Result;
use memchr::memmem;

use super::header::check_start;
use super::pages::revision_spans;

const LONGEST_PREFIX: usize = 32;

/// A record begins at each `<page>` tag. Text escapes `<`, so nothing else spells one.
pub(crate) struct PageFraming;

impl Framing for PageFraming {
    const RECORD: &'static str = "revision";
    const DETECTS_CUT_RECORDS: bool = true;

    fn first(&self, bytes: &[u8]) -> Option<Boundary> {
        memmem::find_iter(bytes, b"page").find_map(|name| page_tag(bytes, name))
    }

    fn last(&self, bytes: &[u8]) -> Option<Boundary> {
        memmem::rfind_iter(bytes, b"page").find_map(|name| page_tag(bytes, name))
    }

    fn check_start(&self, bytes: &[u8]) -> Result<()> {
        check_start(bytes)
    }

    /// A page's history can run to gigabytes, and only its newest revision is wanted.
    fn shrink(&self, record: &mut Vec<u8>, fresh: usize) -> Option<Shrunk> {
        memmem::find(&record[fresh..], b"revision>")?;
        let revisions = revision_spans(record)?;
        let dropped = revisions.count - 1;
        let kept = revisions.newest.len();
        record.copy_within(revisions.newest, revisions.all.start);
        record.drain(revisions.all.start + kept..revisions.all.end);
        Some(Shrunk { dropped, settled: revisions.all.start + kept })
    }
}

/// The boundary, if the word "page" at `name` is that of a start tag, with or without a prefix.
fn page_tag(bytes: &[u8], name: usize) -> Option<Boundary> {
    let next = *bytes.get(name + 4)?;
    if next != b'>' && !next.is_ascii_whitespace() {
        return None;
    }
    let prefix = match bytes[..name].split_last()? {
        (b':', before) => {
            1 + before.iter().rev().take(LONGEST_PREFIX).take_while(|b| b.is_ascii_alphanumeric()).count()
        }
        _ => 0,
    };
    let start = name.checked_sub(prefix + 1).filter(|&start| bytes[start] == b'<')?;
    Some(Boundary { marker: start, cut: start })
}
