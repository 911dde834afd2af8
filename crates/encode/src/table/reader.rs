use std::sync::Arc;

use dumpmill_spill::varint;
use dumpmill_task::{Code, Error, Result, Task};
use serde::Deserialize;

use super::rows::StoredColumn;
use super::{Ids, Merged, RowSource};
use crate::dictionary::{Dictionary, saved_name};
use crate::layout::{Column, EntryPart, Kind, Layout, Meaning, Table};
use crate::store::{NUMBER_STAGE, TextSize};

enum Values {
    Stored(Box<StoredColumn>),
    Entries { dictionary: Arc<Dictionary>, part: EntryPart, next: usize },
}

/// One finished table. Each column is read on its own, from its first row on.
pub struct TableReader {
    pub(crate) table: Table,
    pub(crate) texts: Vec<TextSize>,
    rows: usize,
    columns: Vec<Values>,
    scratch: Vec<u8>,
}

/// The part of a writing stage's parameters that says where its tables come from.
#[derive(Deserialize)]
struct Params {
    origin: Layout,
}

impl TableReader {
    /// Opens the layout's table number `index`, for a task of a stage that writes tables.
    pub fn open(task: &Task, index: usize) -> Result<Self> {
        let mut layout = task.params::<Params>()?.origin;
        let table = layout.tables.swap_remove(index);
        let (mut columns, mut texts) = (Vec::new(), vec![TextSize::default(); table.columns.len()]);
        let rows = if let Some(number) = table.dictionary {
            let name = saved_name(&layout.dictionaries[number].name);
            let dictionary = Arc::new(Dictionary::open(&task.earlier(NUMBER_STAGE, number).path(&name))?);
            for (column, size) in table.columns.iter().zip(&mut texts) {
                let Meaning::Entry(part) = column.value else {
                    return Err(Error::internal("a dictionary's table has a column of a source"));
                };
                if column.kind == Kind::String {
                    (0..dictionary.len()).try_for_each(|id| dictionary.key(id).map(|key| size.add(key)))?;
                }
                columns.push(Values::Entries { dictionary: dictionary.clone(), part, next: 0 });
            }
            dictionary.len()
        } else {
            let source = RowSource::open(task, index)?;
            let open = |dictionary| Merged::open(task, dictionary, Ids::Final);
            let dictionaries: Arc<Vec<_>> =
                task.shared("ids", || (0..layout.dictionaries.len()).map(open).collect())?;
            for (number, column) in table.columns.iter().enumerate() {
                let merged = match column.value {
                    Meaning::Token(dictionary) => Some(Arc::clone(&dictionaries[dictionary])),
                    _ => None,
                };
                texts[number] = source.text_size(number);
                columns.push(Values::Stored(Box::new(source.column(&table, number, merged))));
            }
            source.rows()
        };
        Ok(Self { table, texts, rows, columns, scratch: Vec::new() })
    }

    /// How many rows there are.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The bytes that [`TableReader::fill`] gives each value of a column.
    pub fn width(&self, column: usize) -> usize {
        self.table.columns[column].kind.width().unwrap_or(self.texts[column].widest.max(1))
    }

    /// The bytes of all of a column's values, without padding.
    pub fn unpadded_bytes(&self, column: usize) -> u64 {
        let fixed = self.table.columns[column].kind.width();
        fixed.map_or(self.texts[column].total, |width| (width * self.rows) as u64)
    }

    /// Fills `into` with a column's next values: little-endian numbers, or strings padded with NULs.
    pub fn fill(&mut self, column: usize, into: &mut [u8]) -> Result<()> {
        let width = self.width(column);
        let mut values = std::mem::take(&mut self.scratch);
        values.clear();
        self.read(column, into.len() / width, &mut values)?;
        let spec = &self.table.columns[column];
        if spec.kind == Kind::String {
            into.fill(0);
            let mut rest = &values[..];
            for cell in into.chunks_exact_mut(width) {
                let text = varint::take_bytes(&mut rest);
                if text.ends_with(&[0]) {
                    return Err(ends_in_nul(&self.table, spec, text));
                }
                cell[..text.len()].copy_from_slice(text);
            }
        } else {
            into.copy_from_slice(&values);
        }
        self.scratch = values;
        Ok(())
    }

    /// Appends a column's next values: little-endian numbers, or strings after their lengths.
    pub(crate) fn read(&mut self, column: usize, rows: usize, into: &mut Vec<u8>) -> Result<()> {
        let (dictionary, part, next) = match &mut self.columns[column] {
            Values::Stored(stored) => return stored.read(rows, into),
            Values::Entries { dictionary, part, next } => (dictionary, *part, next),
        };
        let spec = &self.table.columns[column];
        let ids = *next..dictionary.len().min(*next + rows);
        *next = ids.end;
        for id in ids {
            let number = match part {
                EntryPart::Key => {
                    varint::push_bytes(into, dictionary.key(id)?);
                    continue;
                }
                EntryPart::Id => id as i64,
                EntryPart::Count => dictionary.count(id) as i64,
                EntryPart::Group => dictionary.group(id) as i64,
                EntryPart::Paired => dictionary.is_paired(id).into(),
            };
            if spec.kind == Kind::Int32 && number > i32::MAX.into() {
                let reason =
                    format!("{number} does not fit the int32 column {}.{}", self.table.name, spec.name);
                return Err(Error::new(Code::Usage, reason).remedy("Give the column the type int64."));
            }
            spec.kind.push_integer(into, number);
        }
        Ok(())
    }
}

#[cold]
fn ends_in_nul(table: &Table, column: &Column, text: &[u8]) -> Error {
    let (text, table, column) = (String::from_utf8_lossy(text), &table.name, &column.name);
    let reason = format!("HDF5 would cut the NUL character off the end of {text:?}, in {table}.{column}");
    Error::new(Code::WrongFormat, reason).remedy("Pass --format parquet, which keeps any text.")
}
