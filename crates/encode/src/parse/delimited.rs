//! Picks the fields that columns use out of a record of CSV or TSV.

use super::dialect::{Dialect, place_of};
use super::record::{Cell, Flaw, Record};
use crate::layout::{Source, Trim};

/// What a row of cells is.
pub enum Row {
    Record,
    Blank,
    /// The header again, as in files that were concatenated.
    Header,
}

/// Where a cell's text begins and ends.
pub type Bounds = (usize, usize);

pub struct Columns<'a> {
    source: &'a Source,
    pub dialect: Dialect,
    /// For each of the source's fields.
    places: Vec<Option<usize>>,
}

impl<'a> Columns<'a> {
    pub fn new(source: &'a Source, dialect: Dialect) -> Self {
        let places = source.fields.iter().map(|field| place_of(&dialect.names, &field.name)).collect();
        Self { source, dialect, places }
    }

    /// The cells of a line that has no quoted field.
    #[inline]
    pub fn cut(&self, line: &str, cells: &mut Vec<Bounds>) {
        cells.clear();
        let mut start = 0;
        for end in memchr::memchr_iter(self.dialect.delimiter, line.as_bytes()) {
            cells.push((start, end));
            start = end + 1;
        }
        cells.push((start, line.len()));
    }

    /// Reads `cells`, which lie in `text` with one delimiter between each two.
    #[inline]
    pub fn read<'t>(
        &self,
        text: &'t str,
        cells: &mut [Bounds],
        record: &mut Record<'t>,
    ) -> Result<Row, Flaw> {
        let names = &self.dialect.names;
        let is_blank = |&(start, end): &Bounds| text.as_bytes()[start..end].trim_ascii().is_empty();
        if cells.iter().all(is_blank) {
            return Ok(Row::Blank);
        }
        if cells.len() < names.len() || (!self.source.rest && !cells[names.len()..].iter().all(is_blank)) {
            return Err(self.wrong_width(text, cells.len()));
        }
        let is_name = |(&(start, end), name): (&Bounds, &String)| {
            text[start..end].trim_start_matches('\u{FEFF}') == name
        };
        // In a single column the name may as well be a value.
        if self.source.names.is_none() && names.len() > 1 && cells.iter().zip(names).all(is_name) {
            return Ok(Row::Header);
        }
        if self.source.rest && cells.len() > names.len() {
            let spare = cells[names.len()..].iter().rev().take(self.dialect.padding);
            let last = cells.len() - 1 - spare.take_while(|cell| is_blank(cell)).count();
            cells[names.len().max(1) - 1].1 = cells[last].1;
        }
        record.begin(text);
        for (field, place) in self.places.iter().enumerate() {
            let Some((mut start, mut end)) = place.map(|place| cells[place]) else { continue };
            if self.source.trim != Trim::None {
                end = start + text[start..end].trim_end().len();
            }
            if self.source.trim == Trim::Both {
                start = end - text[start..end].trim_start().len();
            } else if self.source.trim == Trim::End && self.dialect.is_spaced {
                start += usize::from(text[start..end].starts_with(' '));
            }
            record.set(
                field,
                0,
                if start == end { Cell::Null } else { Cell::Text(start as u32, end as u32) },
            );
        }
        Ok(Row::Record)
    }

    #[cold]
    fn wrong_width(&self, text: &str, found: usize) -> Flaw {
        let (wanted, source) = (self.dialect.names.len(), &self.source.name);
        let other = [';', '\t', ',', '|']
            .into_iter()
            .find(|&c| c != char::from(self.dialect.delimiter) && text.contains(c));
        let remedy = match other {
            _ if found > wanted => format!(
                "Put a field that holds {:?} in quotes or, if it is the last, set \"rest\" for source.{source}.",
                char::from(self.dialect.delimiter)
            ),
            Some(other) => {
                format!("If {other:?} separates the fields, set \"delimiter\" for source.{source}.")
            }
            None => String::new(),
        };
        let fields = if found == 1 { "field" } else { "fields" };
        Flaw::new(format_args!("the line has {found} {fields} instead of {wanted}"), remedy)
    }
}
