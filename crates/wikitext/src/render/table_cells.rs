//! Splits tables into cells, and writes them as Markdown tables.

use std::ops::Range;

use super::Renderer;
use super::html::Tag;
use super::inline::Scope;
use super::tables::{content_start, opener};
use super::writer::Gap;
use crate::marks;
use crate::search::line_end;

/// Spans are written as empty cells, so they are bounded.
const WIDEST_SPAN: usize = 64;

#[derive(Debug)]
struct Cell {
    /// The pieces of source that it shows.
    content: Vec<Range<usize>>,
    columns: usize,
    rows: usize,
}

#[derive(Debug, Default)]
struct Table {
    caption: Vec<Range<usize>>,
    rows: Vec<Vec<Cell>>,
    starts_row: bool,
}

impl Table {
    fn add_cell(&mut self, attributes: &str, content: Range<usize>) {
        let span = |name: &str| {
            let value = attributes.split_once(name)?.1.trim_start_matches([' ', '=', '"', '\'']);
            value.split(|character: char| !character.is_ascii_digit()).next()?.parse::<usize>().ok()
        };
        let (columns, rows) =
            (span("colspan").unwrap_or(1).clamp(1, WIDEST_SPAN), span("rowspan").unwrap_or(1));
        if std::mem::take(&mut self.starts_row) || self.rows.is_empty() {
            self.rows.push(Vec::new());
        }
        if let Some(row) = self.rows.last_mut() {
            row.push(Cell { content: vec![content], columns, rows });
        }
    }

    /// Adds to the last cell, or to the caption before there is one.
    fn continue_cell(&mut self, content: Range<usize>) {
        let pieces = self
            .rows
            .last_mut()
            .and_then(|row| row.last_mut())
            .map_or(&mut self.caption, |cell| &mut cell.content);
        pieces.push(content);
    }

    /// Each row's cells by column, with `None` where a cell from the left or above reaches.
    fn grid(&self) -> Vec<Vec<Option<&Cell>>> {
        let mut covered_until = [0; WIDEST_SPAN];
        let rows = self.rows.iter().enumerate().map(|(index, cells)| {
            let mut row = Vec::new();
            for cell in cells {
                while covered_until.get(row.len()).is_some_and(|&until| until > index) {
                    row.push(None);
                }
                covered_until
                    .iter_mut()
                    .skip(row.len())
                    .take(cell.columns)
                    .for_each(|until| *until = index.saturating_add(cell.rows));
                row.push(Some(cell));
                row.extend((1..cell.columns).map(|_| None));
            }
            row
        });
        rows.collect()
    }
}

/// Where the attributes of a cell end and its content begins. A pipe in a link does not end them.
fn split_attributes(source: &str, cell: Range<usize>) -> (&str, Range<usize>) {
    match source[cell.clone()].split_once('|').filter(|(attributes, _)| !attributes.contains("[[")) {
        Some((attributes, _)) => (attributes, cell.start + attributes.len() + 1..cell.end),
        None => ("", cell),
    }
}

impl Renderer<'_> {
    /// The rows of nested tables become rows of the outer one.
    pub(super) fn wiki_table_in_markdown(&mut self, range: Range<usize>) {
        let source = &self.source[..range.end];
        let mut table = Table::default();
        let mut at = range.start;
        while at < range.end {
            let start = content_start(source, at);
            let end = line_end(source, start);
            match source.as_bytes()[start..end] {
                [] => {}
                [b'|', b'-' | b'}', ..] => table.starts_row = true,
                [b'|', b'+', ..] => table.caption.push(split_attributes(source, start + 2..end).1),
                [sign @ (b'|' | b'!'), ..] => {
                    let mut cell_start = start + 1;
                    while cell_start <= end {
                        let is_separator = |pair: &[u8]| pair == b"||" || (sign == b'!' && pair == b"!!");
                        let length = source.as_bytes()[cell_start..end].windows(2).position(is_separator);
                        let cell_end = length.map_or(end, |length| cell_start + length);
                        let (attributes, content) = split_attributes(source, cell_start..cell_end);
                        table.add_cell(attributes, content);
                        cell_start = cell_end + 2;
                    }
                }
                _ if opener(source, start).is_some() => table.starts_row = true,
                _ => {
                    let line = source[start..end].trim_start_matches(['*', '#', ':', ';']);
                    let shown = super::blocks::heading_in(line).map_or(0, |(level, _)| usize::from(level));
                    let length = if shown > 0 {
                        line.trim_end_matches([' ', '\t', marks::TEMPLATE.into()]).len()
                    } else {
                        line.len()
                    };
                    table.continue_cell(end - line.len() + shown..end - line.len() + length - shown);
                }
            }
            at = end + 1;
        }
        self.write_table(&table);
    }

    pub(super) fn html_table_in_markdown(&mut self, range: Range<usize>) {
        let source = &self.source[..range.end];
        let mut table = Table::default();
        let is_structure = |tag: &Tag<'_>| {
            ["table", "tr", "td", "th", "caption", "tbody", "thead", "tfoot"]
                .iter()
                .any(|name| tag.name.eq_ignore_ascii_case(name))
        };
        let mut piece_start = range.start;
        for at in
            memchr::memchr_iter(b'<', source[range.clone()].as_bytes()).map(|offset| range.start + offset)
        {
            let Some(tag) = Tag::at(source, at).filter(is_structure) else { continue };
            table.continue_cell(piece_start..at);
            piece_start = tag.end;
            match tag.name.to_ascii_lowercase().as_str() {
                "td" | "th" if !tag.is_closer => table.add_cell(tag.attributes, tag.end..tag.end),
                "tr" => table.starts_row = true,
                _ => {}
            }
        }
        table.continue_cell(piece_start..range.end);
        self.write_table(&table);
    }

    fn write_table(&mut self, table: &Table) {
        self.end_block();
        self.out.line_prefix.clear();
        self.write_pieces(&table.caption);
        self.out.separate(Gap::Paragraph);
        let grid = table.grid();
        let width = grid.iter().map(Vec::len).max().unwrap_or_default();
        let mut has_header = false;
        for row in &grid {
            let (length, gap) = (self.out.len(), self.out.gap);
            let mut has_text = false;
            self.out.syntax("|");
            for column in 0..if has_header { row.len() } else { width } {
                self.out.separate(Gap::Space);
                let before = self.out.len();
                if let Some(Some(cell)) = row.get(column) {
                    self.write_pieces(&cell.content);
                }
                has_text |= self.out.len() > before;
                self.out.separate(Gap::Space);
                self.out.syntax("|");
                // Looking at every column of a wide table's empty rows would take quadratic time.
                if !has_text && column + 1 >= row.len() {
                    break;
                }
            }
            if !has_text {
                self.out.prose.text.truncate(length);
                self.out.protect();
                self.out.gap = gap;
                continue;
            }
            if !std::mem::replace(&mut has_header, true) {
                self.out.separate(Gap::Line);
                self.out.syntax(&format!("|{}", " --- |".repeat(width)));
            }
            self.out.separate(Gap::Line);
        }
        self.end_block();
    }

    fn write_pieces(&mut self, pieces: &[Range<usize>]) {
        self.out.is_one_line = true;
        for piece in pieces {
            self.inline(piece.start, piece.end, Scope::Cell);
            self.out.separate(Gap::Space);
        }
        self.out.is_one_line = false;
    }
}
