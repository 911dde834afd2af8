use std::path::{Path, PathBuf};

use dumpmill_task::{Result, Task};
use serde::{Deserialize, Serialize};

use crate::{Codec, Decoded};

/// A range of a file's stored bytes. It owns the records whose boundary begins in the range or, in
/// bzip2, in a block that begins in the range.
#[derive(Clone, Debug, Deserialize)]
pub struct Split {
    /// The file, or `-` for standard input.
    pub path: PathBuf,
    /// The first byte.
    pub start: u64,
    /// The byte after the last, or nothing for the end of the file.
    pub end: Option<u64>,
    /// The file's codec. Only a split that starts at 0 can do without.
    pub codec: Option<Codec>,
}

impl Split {
    /// All of a file.
    pub fn whole(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), start: 0, end: None, codec: None }
    }

    /// The empty range at a file's start, which owns just what comes before the first boundary.
    pub fn start_of(path: impl Into<PathBuf>) -> Self {
        Self { end: Some(0), ..Self::whole(path) }
    }

    /// What messages call the file.
    pub fn name(&self) -> &Path {
        if self.is_standard_input() { Path::new("standard input") } else { &self.path }
    }

    pub(crate) fn is_standard_input(&self) -> bool {
        self.path.as_os_str() == "-"
    }
}

/// What the planner must know to cut a file.
#[derive(Serialize)]
pub struct Probe {
    /// The file's compression.
    pub codec: Codec,
    /// Whether reading can start at any offset.
    pub splittable: bool,
}

/// Looks at the start of a regular file.
pub fn probe(task: &Task, path: &Path) -> Result<Probe> {
    let mut decoded = Decoded::peek(task, path)?;
    decoded.read_into(&mut Vec::new())?;
    Ok(decoded.probe())
}
