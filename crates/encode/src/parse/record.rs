//! One record's fields, whatever the format.

/// Why a record cannot be read. It becomes an error once its file and line are known.
pub struct Flaw(pub Box<(String, String)>);

impl Flaw {
    #[cold]
    pub fn new(reason: impl std::fmt::Display, remedy: impl std::fmt::Display) -> Self {
        Self(Box::new((reason.to_string(), remedy.to_string())))
    }
}

/// A user's value, cut short for a message.
pub fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// A field's value, as a place in the record's text.
#[derive(Clone, Copy)]
pub enum Cell {
    Absent,
    Null,
    Integer(i64),
    Text(u32, u32),
    /// A place in [`Record::unescaped`].
    Unescaped(u32, u32),
    /// An object or an array.
    Nested,
}

#[derive(Clone, Copy)]
pub enum Value<'a> {
    /// The record has no such field.
    Absent,
    /// JSON's null, an empty field of CSV, or a part that a text does not have.
    Null,
    Integer(i64),
    Text(&'a str),
    Nested,
}

pub struct Record<'a> {
    pub text: &'a str,
    pub unescaped: String,
    /// For each field of the source: its cell, or one for each element of its array. Absent ones may be left off.
    pub cells: Vec<Vec<Cell>>,
    /// How many elements each array of the source has, if the record has that array.
    pub lengths: Vec<Option<usize>>,
}

impl<'a> Record<'a> {
    pub fn new(source: &crate::layout::Source) -> Self {
        let arrays = source.fields.iter().filter_map(|field| field.array).max().map_or(0, |last| last + 1);
        let cells = vec![Vec::new(); source.fields.len()];
        Self { text: "", unescaped: String::new(), cells, lengths: vec![None; arrays] }
    }

    /// The same buffers, for text that lives elsewhere.
    pub fn recycle<'b>(self) -> Record<'b> {
        Record { text: "", unescaped: self.unescaped, cells: self.cells, lengths: self.lengths }
    }

    pub fn begin(&mut self, text: &'a str) {
        self.text = text;
        self.unescaped.clear();
        self.cells.iter_mut().for_each(Vec::clear);
        self.lengths.fill(None);
    }

    #[inline(always)]
    pub fn set(&mut self, field: usize, element: usize, cell: Cell) {
        let cells = &mut self.cells[field];
        if cells.len() != element {
            cells.resize(element, Cell::Absent);
        }
        cells.push(cell);
    }

    /// A cell for text that does not stand in the record as it is.
    pub fn keep(&mut self, text: &str) -> Cell {
        let start = self.unescaped.len() as u32;
        self.unescaped.push_str(text);
        Cell::Unescaped(start, self.unescaped.len() as u32)
    }

    #[inline(always)]
    pub fn get(&self, field: usize, element: usize) -> Value<'_> {
        match self.cells[field].get(element).copied().unwrap_or(Cell::Absent) {
            Cell::Absent => Value::Absent,
            Cell::Null => Value::Null,
            Cell::Integer(number) => Value::Integer(number),
            Cell::Text(start, end) => Value::Text(&self.text[start as usize..end as usize]),
            Cell::Unescaped(start, end) => Value::Text(&self.unescaped[start as usize..end as usize]),
            Cell::Nested => Value::Nested,
        }
    }
}
