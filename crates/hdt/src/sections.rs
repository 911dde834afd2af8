//! The text of the dictionary. Where a range's blocks begin depends on how many terms come before it.

use std::fs;
use std::io::Write;

use crc32c::{crc32c_append, crc32c_combine};
use dumpmill_hdt_file::{bits_of, write};
use dumpmill_spill::{Run, RunReader, varint};
use dumpmill_task::{IoContext, Output, Result, Task};
use serde::{Deserialize, Serialize};

use crate::dictionary::{self, Filing, TERMS_FILE, common_prefix};
use crate::results;

const STAGE: &str = "sections";
const BUFFER_BYTES: usize = 256 << 10;

/// A range's part of one section.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Text {
    bytes: u64,
    checksum: u32,
}

fn text_name(section: usize) -> String {
    format!("text-{section}")
}

/// The distance of each block from the one before it in the range.
fn blocks_name(section: usize) -> String {
    format!("blocks-{section}")
}

/// Reads one range's terms of one section.
struct Terms {
    reader: RunReader,
    term: Vec<u8>,
}

impl Terms {
    fn open(task: &Task, range: usize, section: usize) -> Result<Self> {
        let path = task.earlier(dictionary::STAGE, range).path(TERMS_FILE);
        Ok(Self { reader: Run { path, partition: section }.open()?, term: Vec::new() })
    }

    /// Moves to the next term, and says how much it shares with the last.
    #[inline]
    fn advance(&mut self) -> Result<Option<usize>> {
        let Some((suffix, mut shared)) = self.reader.next_record()? else { return Ok(None) };
        let shared = varint::take(&mut shared) as usize;
        self.term.truncate(shared);
        self.term.extend_from_slice(suffix);
        Ok(Some(shared))
    }
}

pub(crate) fn run(task: &Task) -> Result<[Text; 4]> {
    let block_size: u64 = task.params()?;
    let filing = task.shared("filing", || Filing::read(task))?;
    let mut texts = [Text::default(); 4];
    for (section, text) in texts.iter_mut().enumerate() {
        let [first, end] = [0, 1].map(|next| filing.before[task.index() + next][section]);
        if first < end {
            *text = write_text(task, &filing, section, block_size)?;
        }
    }
    Ok(texts)
}

fn write_text(task: &Task, filing: &Filing, section: usize, block_size: u64) -> Result<Text> {
    let first = filing.before[task.index()][section];
    let earlier_range = filing.before.iter().rposition(|before| before[section] < first);
    let mut before = earlier_range.map(|range| dictionary::last_term(task, range, section)).transpose()?;
    let (mut output, mut blocks) = (task.create(&text_name(section))?, Vec::new());
    let (mut text, mut buffer) = (Text::default(), Vec::new());
    let mut write = |text: &mut Text, buffer: &mut Vec<u8>| {
        *text =
            Text { bytes: text.bytes + buffer.len() as u64, checksum: crc32c_append(text.checksum, buffer) };
        output.write_all(buffer).map(|()| buffer.clear())
    };
    let mut terms = Terms::open(task, task.index(), section)?;
    let (mut left_in_block, mut last_block) = ((block_size - first % block_size) % block_size, 0);
    while let Some(shared) = terms.advance()? {
        let shared = before.take().map_or(shared, |before| common_prefix(&before, &terms.term));
        let opens_block = left_in_block == 0;
        if opens_block {
            let offset = text.bytes + buffer.len() as u64;
            varint::push(&mut blocks, offset - std::mem::replace(&mut last_block, offset));
            left_in_block = block_size;
        }
        left_in_block -= 1;
        write::push_term(&mut buffer, &terms.term, (!opens_block).then_some(shared));
        if buffer.len() >= BUFFER_BYTES {
            task.check()?;
            write(&mut text, &mut buffer)?;
        }
    }
    write(&mut text, &mut buffer)?;
    output.finish()?;
    let mut output = task.create(&blocks_name(section))?;
    output.write_all(&blocks)?;
    output.finish().map(|()| text)
}

/// Joins the ranges into a dictionary.
pub(crate) fn join(task: &Task, filing: &Filing, block_size: u64, output: &mut Output) -> Result<()> {
    write::begin_dictionary(output, filing.term_bytes)?;
    let ranges: Vec<[Text; 4]> = results(task, STAGE)?;
    for (section, terms) in filing.totals().into_iter().enumerate() {
        let texts = task.all_earlier(STAGE).into_iter().zip(ranges.iter().map(|texts| texts[section]));
        let texts: Vec<_> = texts.filter(|(_, text)| text.bytes > 0).collect();
        let bytes = texts.iter().map(|(_, text)| text.bytes).sum();
        let width = bits_of(bytes);
        write::begin_section(output, terms, bytes, block_size)?;
        write::sequence(output, width, terms.div_ceil(block_size) + 1, |offsets| -> Result<()> {
            let mut start = 0;
            for (range, text) in &texts {
                let path = range.path(&blocks_name(section));
                let blocks = fs::read(&path).in_file(&path)?;
                let (mut distances, mut offset) = (&blocks[..], start);
                while !distances.is_empty() {
                    offset += varint::take(&mut distances);
                    offsets.push(offset, width)?;
                }
                start += text.bytes;
            }
            Ok(offsets.push(bytes, width)?)
        })?;
        let mut checksum = 0;
        for (range, text) in &texts {
            task.check()?;
            output.append_file(&range.path(&text_name(section)))?;
            checksum = crc32c_combine(checksum, text.checksum, text.bytes as usize);
        }
        output.write_all(&checksum.to_le_bytes())?;
    }
    Ok(())
}
