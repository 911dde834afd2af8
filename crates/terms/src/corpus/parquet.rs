use dumpmill_columnar::{ParquetFile, Texts};
use dumpmill_input::Split;
use dumpmill_task::{Code, IoContext, Result, map_ordered};

use super::{BATCH_BYTES, Corpus, source_of};
use crate::scan::Documents;

/// A dictionary can make long texts look short, so a batch has no more rows than this.
const MAX_BATCH_ROWS: usize = 2048;

/// Some rows of a row group.
struct Slice {
    rows: std::ops::Range<usize>,
    columns: [Option<Texts>; 3],
}

impl Corpus<'_> {
    pub(super) fn read_parquet(&self, split: &Split) -> Result<()> {
        let file = ParquetFile::open(&split.path)?;
        let names = file.column_names();
        let places = self.find_columns(&names).in_file(&split.path)?;
        for group in self.until_full(file.groups_in(split.start..split.end.unwrap_or(u64::MAX)).into_iter()) {
            match self.read_group(&file, group, places.map(|place| Some(names[place?].as_str()))) {
                Err(fault) if fault.code() == Code::DamagedInput => {
                    self.task.tolerate(fault.file(&split.path))?
                }
                outcome => outcome?,
            }
            self.task.advance(file.stored_bytes(group));
        }
        Ok(())
    }

    /// A row group may hold a whole corpus, so it is read in slices.
    fn read_group(&self, file: &ParquetFile, group: usize, names: [Option<&str>; 3]) -> Result<()> {
        let mut readers = [None, None, None];
        for ((reader, name), field) in readers.iter_mut().zip(names).zip(&self.params.fields) {
            *reader = match name.map(|name| file.cells(group, name)).transpose() {
                Err(error) if error.code() == Code::WrongFormat && !field.required => None,
                opened => opened?,
            };
        }
        let rows = file.rows(group);
        let step = (BATCH_BYTES * rows / file.unpacked_bytes(group).max(1)).clamp(1, MAX_BATCH_ROWS);
        let slices = (0..rows).step_by(step).map(|start| {
            let rows = start..rows.min(start + step);
            let [text, title, id] = readers
                .each_mut()
                .map(|reader| reader.as_mut().map(|reader| reader.read(rows.len())).transpose());
            Ok(Slice { rows, columns: [text?, title?, id?] })
        });
        let read = |Slice { rows, columns }| {
            self.batch(|documents| {
                rows.enumerate().try_for_each(|(index, row)| {
                    let cell = |column| Option::as_ref(column).and_then(|cells: &Texts| cells.get(index));
                    match source_of(columns.each_ref().map(|column| cell(column).unwrap_or_default())) {
                        Ok(source) => self.add(documents, source),
                        Err(_) => {
                            self.task.tolerate(file.damaged(group, format_args!("row {row} is not UTF-8")))
                        }
                    }
                })
            })
        };
        map_ordered(self.task, self.until_full(slices), read, Documents::commit)
    }
}
