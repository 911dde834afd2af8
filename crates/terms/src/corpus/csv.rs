use dumpmill_input::{CsvChunk, CsvChunks, Split};
use dumpmill_task::{IoContext, Result, map_ordered};

use super::{Corpus, bad_record, source_of};
use crate::scan::Documents;

impl Corpus<'_> {
    pub(super) fn read_csv(&self, split: &Split) -> Result<()> {
        let is_header = |names: &[String]| self.find_columns(names).is_ok();
        let (header, chunks) = CsvChunks::open_with_header(self.task, split, None, is_header)?;
        if header.is_empty() {
            return Ok(());
        }
        let places = self.find_columns(&header).in_file(split.name())?;
        let named = header.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
        let needed = places.into_iter().flatten().max().map_or(0, |last| last + 1);
        let read = |chunk: &CsvChunk, documents: &mut Documents<'_>| {
            chunk.for_each(|record| {
                if record.as_slice().trim_ascii_start().is_empty() {
                    return Ok(());
                }
                // An unquoted delimiter would otherwise cut a text short unnoticed.
                let is_too_long = record.iter().skip(header.len()).any(|cell| !cell.is_empty());
                let source = if is_too_long || record.len() < needed {
                    Err(bad_record(format_args!(
                        "the row has {} cells, and the header {named}",
                        record.len()
                    )))
                } else {
                    source_of(places.map(|place| place.map_or(&[][..], |place| &record[place])))
                };
                match source {
                    Ok(source) => self.add(documents, source),
                    Err(fault) => self.task.tolerate(
                        fault.file(split.name()).at(format_args!("line {}", chunk.line_of(record))),
                    ),
                }
            })
        };
        let map = |chunk| self.batch(|documents| read(&chunk, documents));
        map_ordered(self.task, self.until_full(chunks), map, Documents::commit)
    }
}
