use dumpmill_task::Result;

/// The most bytes that a boundary's marker may span.
pub(crate) const MAX_MARKER_BYTES: usize = 64;

/// A place where one record ends and the next begins.
#[derive(Clone, Copy, Debug)]
pub struct Boundary {
    /// Where the marker that shows it begins.
    pub marker: usize,
    /// The next record's first byte.
    pub cut: usize,
}

/// How a format's records are told apart. A marker must be recognisable from its own bytes alone, since a
/// split starts looking at any offset.
pub trait Framing {
    /// What messages call a record.
    const RECORD: &'static str;

    /// The first boundary whose whole marker is in `bytes`.
    fn first(&self, bytes: &[u8]) -> Option<Boundary>;

    /// The last boundary whose whole marker is in `bytes`.
    fn last(&self, bytes: &[u8]) -> Option<Boundary>;

    /// Whether the parser can tell an unfinished record from a whole one. If not, the record that damage
    /// breaks off is dropped before the parser sees it.
    const DETECTS_CUT_RECORDS: bool = false;

    /// Refuses a file by its first bytes, before much of it is read in search of a boundary. A file with an
    /// early boundary, or a short one, does not come here.
    fn check_start(&self, _bytes: &[u8]) -> Result<()> {
        Ok(())
    }

    /// Drops finished parts that no job needs from a long record that is still being read. The bytes from
    /// `fresh` on are new since the last call.
    fn shrink(&self, _record: &mut Vec<u8>, _fresh: usize) -> Option<Shrunk> {
        None
    }
}

/// What [`Framing::shrink`] did.
pub struct Shrunk {
    /// How many parts it dropped.
    pub dropped: u64,
    /// Where the unfinished part now begins. The limit on a record's size counts from there.
    pub settled: usize,
}

/// One record a line.
#[derive(Clone, Copy)]
pub struct Lines;

impl Framing for Lines {
    const RECORD: &'static str = "line";

    fn first(&self, bytes: &[u8]) -> Option<Boundary> {
        memchr::memchr(b'\n', bytes).map(after_newline)
    }

    fn last(&self, bytes: &[u8]) -> Option<Boundary> {
        memchr::memrchr(b'\n', bytes).map(after_newline)
    }
}

fn after_newline(marker: usize) -> Boundary {
    Boundary { marker, cut: marker + 1 }
}
