use std::io::Read;

use dumpmill_input::{Decoded, MAX_RECORD_BYTES};
use dumpmill_task::{Code, Error, Result, map_ordered_large};

use super::{BATCH_BYTES, Corpus, Part, decode};
use crate::scan::{Documents, Source};

/// Opening a file costs about as much as counting this much text.
const OPENING_BYTES: usize = 2 << 10;

impl Corpus<'_> {
    /// Each file is a document.
    pub(super) fn read_files(&self, parts: &[Part]) -> Result<()> {
        let mut held = 0;
        let batches = parts.split_inclusive(|part| {
            held = held % BATCH_BYTES + part.bytes.unwrap_or(0) + OPENING_BYTES;
            held >= BATCH_BYTES
        });
        let read = |parts: &[Part]| {
            let mut bytes = Vec::new();
            self.batch(|documents| {
                parts.iter().try_for_each(|part| self.read_file(part, &mut bytes, documents))
            })
        };
        let largest = parts.iter().filter_map(|part| part.bytes).max().unwrap_or(0);
        map_ordered_large(self.task, 2 * largest, self.until_full(batches).map(Ok), read, Documents::commit)
    }

    fn read_file(&self, part: &Part, bytes: &mut Vec<u8>, documents: &mut Documents<'_>) -> Result<()> {
        bytes.clear();
        Decoded::open(self.task, &part.split)?.take(MAX_RECORD_BYTES as u64 + 1).read_to_end(bytes)?;
        let text = if bytes.len() > MAX_RECORD_BYTES {
            let reason =
                format!("a text file is one document, and this is over {} MiB", MAX_RECORD_BYTES >> 20);
            Err(Error::new(Code::RecordTooLarge, reason)
                .remedy("If each line is one, pass --input-format lines."))
        } else {
            decode(bytes)
        };
        let id = part.name.as_deref().unwrap_or_default();
        match text {
            Ok(text) => {
                self.add(documents, Source { id: id.into(), title: title_of(id).into(), text: text.into() })
            }
            Err(fault) => self.task.tolerate(fault.file(part.split.name())),
        }
    }
}

/// A file's name, with no folder and no extension.
fn title_of(path: &str) -> &str {
    let mut name = path.rsplit('/').next().unwrap_or(path);
    for extensions in [&["gz", "bz2", "zst"][..], &["txt", "text", "md"]] {
        let has_one = |(_, extension): &(&str, &str)| extensions.contains(&&*extension.to_lowercase());
        name = name.rsplit_once('.').filter(has_one).map_or(name, |(stem, _)| stem);
    }
    name
}
