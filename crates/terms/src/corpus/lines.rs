use dumpmill_input::{Chunk, Chunks, Lines, Split, lines_before};
use dumpmill_task::{Error, Result, map_ordered};

use super::json::Record;
use super::{Corpus, source_of};
use crate::scan::Documents;

/// A worker does not know its chunk's first line, so its faults wait for the commit.
struct Read<'a> {
    documents: Documents<'a>,
    lines: u64,
    faults: Vec<(u64, Error)>,
}

impl<'a> Corpus<'a> {
    /// Each line is a document: a JSON object, or plain text.
    pub(super) fn read_lines(&self, split: &Split, is_json: bool) -> Result<()> {
        let (mut before_split, mut before_chunk) = (None, 0);
        let chunks = self.until_full(Chunks::open(self.task, split, Lines)?);
        let commit = |Read { documents, lines, faults }| {
            for (line, fault) in faults {
                let before_split = match before_split {
                    Some(lines) => lines,
                    None => *before_split.insert(lines_before(self.task, split)?),
                };
                let line = before_split + before_chunk + line;
                self.task.tolerate(fault.file(split.name()).at(format_args!("line {line}")))?;
            }
            before_chunk += lines;
            documents.commit()
        };
        map_ordered(self.task, chunks, |chunk| self.read_chunk(&chunk, is_json), commit)
    }

    fn read_chunk(&self, chunk: &Chunk, is_json: bool) -> Result<Read<'a>> {
        let (mut lines, mut faults, mut record) = (0, Vec::new(), Record::default());
        let mut rest = &chunk.bytes[..];
        let documents = self.batch(|documents| {
            while !rest.is_empty() && (faults.is_empty() || self.task.skips_errors()) {
                let line;
                (line, rest) = rest.split_at(memchr::memchr(b'\n', rest).map_or(rest.len(), |end| end + 1));
                lines += 1;
                if is_json && line.trim_ascii_start().is_empty() {
                    continue;
                }
                match if is_json { self.parse_json(line, &mut record) } else { source_of([line, b"", b""]) } {
                    Ok(source) => self.add(documents, source)?,
                    Err(fault) => faults.push((lines, fault)),
                }
            }
            Ok(())
        })?;
        Ok(Read { documents, lines, faults })
    }
}
