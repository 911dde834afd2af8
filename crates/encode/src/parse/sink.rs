//! Numbers the keys of a task's batches, and writes its file.

use std::io::Write;

use dumpmill_spill::{Interner, varint};
use dumpmill_task::{Output, Result, Task};

use super::cells::KeyList;
use super::rows::Batch;
use super::time::SPELLINGS;
use crate::dictionary::{bucket, stable_hash};
use crate::layout::{Kind, Layout, Meaning};
use crate::store::{Block, DATA_FILE, INDEX_FILE, Keys, Parsed, TextSize, append};

/// Beyond this the keys outgrow the caches, and a later stage merges them faster.
const MOST_SEGMENT_BYTES: usize = 16 << 20;

/// One dictionary's keys in the current segment.
#[derive(Default)]
struct Numbering {
    keys: Interner,
    counts: Vec<u64>,
    /// The id of each entry in the latest batch's list.
    ids: Vec<u32>,
}

impl Numbering {
    fn add(&mut self, list: &KeyList) {
        self.ids.clear();
        let mut start = 0;
        let key =
            |&(end, _): &(u32, u32)| &list.bytes[std::mem::replace(&mut start, end as usize)..end as usize];
        self.keys.intern_all(list.entries.iter().map(key), &mut self.ids);
        self.counts.resize(self.keys.len(), 0);
        for (&id, &(_, cells)) in self.ids.iter().zip(&list.entries) {
            self.counts[id as usize] += u64::from(cells);
        }
    }

    /// Deals the keys out to the shards, and begins afresh.
    fn write(&mut self, output: &mut Output, shards: usize) -> Result<Keys> {
        let mut dealt = vec![(Vec::new(), Vec::new()); shards];
        for ((key, &count), id) in self.keys.iter().zip(&self.counts).zip(0u32..) {
            let (records, ids) = &mut dealt[bucket(stable_hash(key), shards)];
            varint::push_bytes(records, key);
            varint::push(records, count);
            varint::push(records, id.into());
            ids.extend_from_slice(&id.to_le_bytes());
        }
        let shards = dealt.iter().map(|(records, _)| append(output, records)).collect::<Result<_>>()?;
        let start = output.position();
        dealt.iter().try_for_each(|(_, ids)| output.write_all(ids))?;
        *self = Self::default();
        Ok(Keys {
            shards,
            sizes: dealt.iter().map(|(_, ids)| ids.len() / 4).collect(),
            ids: start..output.position(),
        })
    }
}

pub struct Sink<'a> {
    task: &'a Task,
    layout: &'a Layout,
    output: Output,
    parsed: Parsed,
    dictionaries: Vec<Numbering>,
}

impl<'a> Sink<'a> {
    pub fn new(task: &'a Task, layout: &'a Layout) -> Result<Self> {
        let parsed = Parsed {
            blocks: layout.tables.iter().map(|_| Vec::new()).collect(),
            texts: layout.tables.iter().map(|table| vec![TextSize::default(); table.columns.len()]).collect(),
            segments: Vec::new(),
        };
        let dictionaries = layout.dictionaries.iter().map(|_| Numbering::default()).collect();
        Ok(Self { task, layout, output: task.create(DATA_FILE)?, parsed, dictionaries })
    }

    pub fn add(&mut self, batch: Batch) -> Result<()> {
        self.dictionaries.iter_mut().zip(&batch.keys).for_each(|(numbering, list)| numbering.add(list));
        for rows in batch.tables {
            let table = &self.layout.tables[rows.table];
            self.task.count(&format!("tables.{}.rows", table.name), rows.rows as u64);
            self.task.count(&format!("tables.{}.dropped", table.name), rows.dropped);
            let mut columns = Vec::new();
            let sizes = &mut self.parsed.texts[rows.table];
            for ((column, mut cells), size) in table.columns.iter().zip(rows.columns).zip(sizes) {
                if let Meaning::Token(dictionary) = column.value {
                    let ids = &self.dictionaries[dictionary].ids;
                    for cell in cells.bytes.as_chunks_mut().0 {
                        *cell = ids[u32::from_le_bytes(*cell) as usize].to_le_bytes();
                    }
                } else if column.kind == Kind::String {
                    let mut rest = &cells.bytes[..];
                    (0..rows.rows).for_each(|_| size.add(varint::take_bytes(&mut rest)));
                }
                for (spelling, count) in SPELLINGS.iter().zip(cells.spellings).filter(|(_, count)| *count > 0)
                {
                    self.task.count(
                        &format!("tables.{}.timestamps.{}.{spelling}", table.name, column.name),
                        count,
                    );
                }
                columns.push(append(&mut self.output, &cells.bytes)?);
            }
            if rows.rows > 0 {
                let segment = self.parsed.segments.len();
                self.parsed.blocks[rows.table].push(Block { segment, rows: rows.rows, columns });
            }
        }
        let held = |numbering: &Numbering| numbering.keys.heap_size() + size_of_val(&numbering.counts[..]);
        // Dealing the keys out copies them.
        if self.dictionaries.iter().map(held).sum::<usize>() > MOST_SEGMENT_BYTES.min(self.task.memory() / 4)
        {
            self.end_segment()?;
        }
        Ok(())
    }

    fn end_segment(&mut self) -> Result<()> {
        let write = |numbering: &mut Numbering| numbering.write(&mut self.output, self.layout.shards);
        self.parsed.segments.push(self.dictionaries.iter_mut().map(write).collect::<Result<_>>()?);
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        self.end_segment()?;
        self.output.finish()?;
        let mut index = self.task.create(INDEX_FILE)?;
        serde_json::to_writer(&mut index, &self.parsed)?;
        index.finish()
    }
}
