use std::sync::Arc;

use dumpmill_spill::varint;
use dumpmill_task::{Committed, Result, Task};

use super::Merged;
use crate::layout::{Kind, Table};
use crate::store::{DATA_FILE, Parsed, TextSize, read_parsed, read_span, words};

/// One table's blocks in all parse tasks.
#[derive(Clone)]
pub struct RowSource {
    parsed: Arc<Vec<(Committed, Parsed)>>,
    table: usize,
}

impl RowSource {
    pub fn open(task: &Task, table: usize) -> Result<Self> {
        Ok(Self { parsed: task.shared("parsed", || read_parsed(task))?, table })
    }

    pub fn rows(&self) -> usize {
        self.parsed.iter().flat_map(|(_, parsed)| &parsed.blocks[self.table]).map(|block| block.rows).sum()
    }

    pub fn text_size(&self, column: usize) -> TextSize {
        let sizes = self.parsed.iter().map(|(_, parsed)| parsed.texts[self.table][column]);
        sizes.fold(TextSize::default(), TextSize::join)
    }

    /// A column, which needs its dictionary if it holds tokens.
    pub fn column(&self, table: &Table, column: usize, merged: Option<Arc<Merged>>) -> StoredColumn {
        StoredColumn {
            source: self.clone(),
            column,
            kind: table.columns[column].kind,
            next_block: (0, 0),
            block: Vec::new(),
            taken: 0,
            rows_left: 0,
            tokens: merged.map(|merged| Tokens {
                earlier: vec![0; merged.shards()],
                merged,
                segment: (0, 0),
                translation: None,
            }),
        }
    }
}

/// Reads a column from its first row to its last, wherever the blocks and tasks end.
pub struct StoredColumn {
    source: RowSource,
    column: usize,
    kind: Kind,
    /// A task, and one of its blocks.
    next_block: (usize, usize),
    block: Vec<u8>,
    taken: usize,
    rows_left: usize,
    tokens: Option<Tokens>,
}

struct Tokens {
    merged: Arc<Merged>,
    /// A task, and one of its segments.
    segment: (usize, usize),
    earlier: Vec<usize>,
    translation: Option<Vec<u32>>,
}

impl Tokens {
    fn move_to(&mut self, parsed: &[(Committed, Parsed)], wanted: (usize, usize)) -> Result<()> {
        let dictionary = self.merged.dictionary;
        while self.segment < wanted {
            let (task, segment) = self.segment;
            let segments = &parsed[task].1.segments;
            self.earlier
                .iter_mut()
                .zip(&segments[segment][dictionary].sizes)
                .for_each(|(sum, size)| *sum += size);
            self.segment = if segment + 1 < segments.len() { (task, segment + 1) } else { (task + 1, 0) };
            self.translation = None;
        }
        if self.translation.is_none() {
            let (done, parsed) = &parsed[wanted.0];
            let keys = &parsed.segments[wanted.1][dictionary];
            self.translation = Some(self.merged.translation(&done.path(DATA_FILE), keys, &self.earlier)?);
        }
        Ok(())
    }
}

impl StoredColumn {
    /// Appends the next `rows` values, or as many as are left.
    pub fn read(&mut self, mut rows: usize, into: &mut Vec<u8>) -> Result<()> {
        while rows > 0 && (self.rows_left > 0 || self.load_block()?) {
            let count = rows.min(self.rows_left);
            let unread = &self.block[self.taken..];
            let translation = self.tokens.as_ref().and_then(|tokens| tokens.translation.as_ref());
            let length = match (translation, self.kind.width()) {
                (Some(_), _) => 4 * count,
                (None, Some(width)) => width * count,
                (None, None) => {
                    let mut rest = unread;
                    (0..count).for_each(|_| _ = varint::take_bytes(&mut rest));
                    unread.len() - rest.len()
                }
            };
            let values = &unread[..length];
            match translation {
                None => into.extend_from_slice(values),
                Some(ids) => {
                    let ids = words(values).map(|own| ids[own as usize] as i32);
                    match self.kind {
                        Kind::Int64 => into.extend(ids.flat_map(|id| i64::from(id).to_le_bytes())),
                        _ => into.extend(ids.flat_map(i32::to_le_bytes)),
                    }
                }
            }
            self.taken += length;
            self.rows_left -= count;
            rows -= count;
        }
        Ok(())
    }

    fn load_block(&mut self) -> Result<bool> {
        while let Some((done, parsed)) = self.source.parsed.get(self.next_block.0) {
            let (task, index) = self.next_block;
            let Some(block) = parsed.blocks[self.source.table].get(index) else {
                self.next_block = (task + 1, 0);
                continue;
            };
            self.block.clear();
            read_span(&done.path(DATA_FILE), &block.columns[self.column], &mut self.block)?;
            if let Some(tokens) = &mut self.tokens {
                tokens.move_to(&self.source.parsed, (task, block.segment))?;
            }
            (self.next_block, self.taken, self.rows_left) = ((task, index + 1), 0, block.rows);
            return Ok(true);
        }
        Ok(false)
    }
}
