//! Turns records into the rows of a source's tables.

use super::cells::{Cells, Filler, KeyList};
use super::numbers::Decimal;
use super::record::{Flaw, Record, Value};
use super::time::SPELLINGS;
use crate::layout::{Column, Layout, Meaning, Source, Table};

/// One chunk's rows for one table.
pub struct TableRows {
    /// The table's number in the layout.
    pub table: usize,
    pub rows: usize,
    /// Rows that `dropMissing` left out.
    pub dropped: u64,
    pub columns: Vec<Cells>,
}

/// All that one chunk gives.
pub struct Batch {
    pub tables: Vec<TableRows>,
    /// For each dictionary.
    pub keys: Vec<KeyList>,
}

/// How far a batch had come before a record.
#[derive(Default)]
struct Checkpoint {
    tables: Vec<(usize, u64)>,
    columns: Vec<(usize, [u64; SPELLINGS.len()])>,
    keys: Vec<(usize, usize)>,
}

/// What a table's rows depend on, found once.
struct Shape<'a> {
    table: &'a Table,
    /// The columns that leave a row out when they have no value.
    filters: Vec<&'a Column>,
    /// The first column that splits its field.
    list: Option<usize>,
}

/// An element of a record that gives rows. Without an array, the record itself is the only one.
#[derive(Clone, Copy)]
struct Element {
    index: usize,
    rows: usize,
}

pub struct Builder<'a> {
    layout: &'a Layout,
    source: &'a Source,
    decimal: Decimal,
    shapes: Vec<Shape<'a>>,
    pub batch: Batch,
    /// Only kept when a bad record is skipped, and must leave nothing behind.
    checkpoint: Option<Checkpoint>,
    elements: Vec<Element>,
}

impl<'a> Builder<'a> {
    pub fn new(layout: &'a Layout, source: usize, decimal: Decimal, survives_flaws: bool) -> Self {
        let own = || layout.tables.iter().enumerate().filter(|(_, table)| table.source == Some(source));
        let shapes = own().map(|(_, table)| Shape {
            table,
            filters: table.columns.iter().filter(|column| column.drop_missing && !column.is_list()).collect(),
            list: table.columns.iter().position(Column::is_list),
        });
        let tables = own().map(|(number, table)| TableRows {
            table: number,
            rows: 0,
            dropped: 0,
            columns: table.columns.iter().map(|_| Cells::default()).collect(),
        });
        let keys = layout.dictionaries.iter().map(|_| KeyList::default()).collect();
        Self {
            layout,
            source: &layout.sources[source],
            decimal,
            shapes: shapes.collect(),
            batch: Batch { tables: tables.collect(), keys },
            checkpoint: survives_flaws.then(Checkpoint::default),
            elements: Vec::new(),
        }
    }

    /// Adds a record's rows to every table.
    pub fn add(&mut self, record: &Record<'_>) -> Result<(), Flaw> {
        if let Some(checkpoint) = &mut self.checkpoint {
            checkpoint.take(&self.batch);
        }
        let added = (0..self.shapes.len()).try_for_each(|table| self.add_to(table, record));
        if let (Err(_), Some(checkpoint)) = (&added, &self.checkpoint) {
            checkpoint.restore(&mut self.batch);
        }
        added
    }

    #[inline]
    fn add_to(&mut self, number: usize, record: &Record<'_>) -> Result<(), Flaw> {
        let decimal = self.decimal;
        let Self { layout, source, elements, batch: Batch { tables, keys }, .. } = self;
        let (shape, out) = (&self.shapes[number], &mut tables[number]);
        let is_in_array =
            |column: &Column| column.field.is_some_and(|field| source.fields[field].array.is_some());
        let value = |column: &Column, element: usize| match column.field {
            Some(field) => record.get(field, if is_in_array(column) { element } else { 0 }),
            None => Value::Null,
        };
        let in_field = |column: &Column, Flaw(mut flaw): Flaw| {
            let name = column.field.map_or(&column.name, |field| &source.fields[field].name);
            flaw.0 = format!("{name}: {}", flaw.0);
            Flaw(flaw)
        };

        let length = match shape.table.array.map(|array| record.lengths[array]) {
            None => 1,
            Some(Some(length)) => length,
            Some(None) => return self.lacks_array(number),
        };
        elements.clear();
        elements.extend((0..length).map(|index| Element { index, rows: 1 }));
        if !shape.filters.is_empty() {
            elements.retain(|element| {
                shape.filters.iter().all(|column| has_value(column, value(column, element.index)))
            });
            out.dropped += (length - elements.len()) as u64;
            if elements.is_empty() && length > 0 {
                return Ok(());
            }
        }

        // The list comes first, since it says how many rows the others fill.
        let columns = &shape.table.columns;
        let mut rows = elements.len();
        if let Some(list) = shape.list {
            let column = &columns[list];
            let mut filler = Filler { layout, column, decimal, cells: &mut out.columns[list], keys };
            rows = 0;
            for element in elements.iter_mut() {
                element.rows = push_pieces(&mut filler, value(column, element.index))
                    .map_err(|flaw| in_field(column, flaw))?;
                rows += element.rows;
                out.dropped += u64::from(column.drop_missing && element.rows == 0);
            }
        }
        for (place, (column, cells)) in columns.iter().zip(&mut out.columns).enumerate() {
            let mut filler = Filler { layout, column, decimal, cells, keys };
            let filled = match (shape.list, &column.value) {
                (Some(list), _) if list == place => Ok(()),
                (Some(_), Meaning::Position) => elements.iter().try_for_each(|element| {
                    (0..element.rows).try_for_each(|position| filler.push_integer(position as i64, 1))
                }),
                (None, Meaning::Position) => {
                    elements.iter().try_for_each(|element| filler.push_integer(element.index as i64, 1))
                }
                (Some(list), _) if column.is_list() => elements.iter().try_for_each(|element| {
                    match push_pieces(&mut filler, value(column, element.index))? {
                        pieces if pieces == element.rows => Ok(()),
                        pieces => Err(uneven(pieces, element.rows, &columns[list])),
                    }
                }),
                _ => match column.field.filter(|_| is_in_array(column)) {
                    Some(field) => elements.iter().try_for_each(|element| {
                        filler.push_field(record.get(field, element.index), element.rows)
                    }),
                    None => filler.push_field(value(column, 0), rows),
                },
            };
            filled.map_err(|flaw| in_field(column, flaw))?;
        }
        out.rows += rows;
        Ok(())
    }

    /// A record may lack the array if it may lack all that the table takes from it, or the table drops rows.
    #[cold]
    fn lacks_array(&mut self, number: usize) -> Result<(), Flaw> {
        let columns = self.shapes[number].table.columns.iter();
        let fields = columns.filter_map(|column| Some((column, &self.source.fields[column.field?])));
        let inside: Vec<_> = fields.filter(|(_, field)| field.array.is_some()).collect();
        match inside.iter().find(|(column, _)| column.default.is_none()) {
            Some((_, field)) if !inside.iter().any(|(column, _)| column.drop_missing) => Err(Flaw::new(
                format_args!("{}: the record has no such array", field.name),
                "Check the column's \"from\", or give it \"dropMissing\".",
            )),
            _ => {
                self.batch.tables[number].dropped += 1;
                Ok(())
            }
        }
    }
}

#[inline]
fn has_value(column: &Column, value: Value<'_>) -> bool {
    match value {
        Value::Absent | Value::Null => false,
        Value::Text(text) if column.takes_part() => column.part(text).is_some(),
        Value::Text(text) => !text.is_empty(),
        Value::Integer(_) | Value::Nested => true,
    }
}

/// Adds a row for each piece of the value, and says how many there were.
#[inline]
fn push_pieces(filler: &mut Filler<'_>, value: Value<'_>) -> Result<usize, Flaw> {
    let column = filler.column;
    let text = match value {
        Value::Text(text) => text,
        Value::Null => "",
        _ => filler.check(value).map(|()| "")?,
    };
    let text = if text.is_empty() { column.default.as_deref().unwrap_or("") } else { text };
    let (mut pieces, mut flaw) = (0, None);
    if !(text.is_empty() && column.drop_missing) {
        column.each_piece(text, |piece| {
            pieces += 1;
            if let Err(found) = filler.push_text(piece, 1) {
                flaw.get_or_insert(found);
            }
        });
    }
    flaw.map_or(Ok(pieces), Err)
}

#[cold]
fn uneven(pieces: usize, expected: usize, list: &Column) -> Flaw {
    Flaw::new(format_args!("there are {pieces} pieces, but the column {} has {expected}", list.name), "")
}

impl Checkpoint {
    fn take(&mut self, batch: &Batch) {
        self.tables.clear();
        self.columns.clear();
        self.keys.clear();
        for table in &batch.tables {
            self.tables.push((table.rows, table.dropped));
            self.columns.extend(table.columns.iter().map(|cells| (cells.bytes.len(), cells.spellings)));
        }
        self.keys.extend(batch.keys.iter().map(|list| (list.bytes.len(), list.entries.len())));
    }

    fn restore(&self, batch: &mut Batch) {
        for (table, &counts) in batch.tables.iter_mut().zip(&self.tables) {
            (table.rows, table.dropped) = counts;
        }
        let columns = batch.tables.iter_mut().flat_map(|table| &mut table.columns);
        for (cells, &(length, spellings)) in columns.zip(&self.columns) {
            cells.bytes.truncate(length);
            cells.spellings = spellings;
        }
        for (list, &(bytes, entries)) in batch.keys.iter_mut().zip(&self.keys) {
            list.bytes.truncate(bytes);
            list.entries.truncate(entries);
        }
    }
}
