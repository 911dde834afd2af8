//! Counts how often each alias occurs in the text, and on how many pages.

mod keys;
mod matcher;
mod prints;

use dumpmill_spill::{RunWriter, varint};
use dumpmill_task::{Result, Task, map_ordered};
use hashbrown::HashMap;
pub use keys::PhraseKeys;
use keys::PhraseTable;
use matcher::Matcher;
pub use prints::Printer;

use crate::extract::TEXT_FILE;
use crate::links::ASIDES_FILE;
use crate::page_record::fingerprints;
use crate::plan::{LINKS, PHRASES, SCAN, runs_for, share_of_files};
use crate::store::{read_blocks, take_str};

/// Blocks of an alias's number in its range, its occurrences and its pages, in a partition for each range.
const OCCURRENCES_FILE: &str = "occurrences";
/// What a task's sums take for each alias, at worst.
const BYTES_PER_SUM: usize = 80;

/// Occurrences and pages, by alias.
type Sums = HashMap<u32, [u64; 2]>;

pub fn count(task: &Task) -> Result<()> {
    let table = task.shared("datapack.phrases", || PhraseTable::load(task))?;
    let most_sums = (task.memory_beside(table.bytes) / BYTES_PER_SUM).clamp(1 << 16, 1 << 22);
    let mut writer = RunWriter::new(task.create(OCCURRENCES_FILE)?);
    let mut sums = Sums::new();

    let texts = read_blocks(task, share_of_files(task, PHRASES, SCAN, TEXT_FILE));
    let asides = read_blocks(task, vec![task.earlier(LINKS, task.index()).path(ASIDES_FILE)]);
    let blocks = texts.zip(asides).map(|(texts, asides)| Ok((texts?, asides?)));
    let search = |(texts, asides): (Vec<u8>, Vec<u8>)| {
        let (mut texts, mut asides, mut matcher) =
            (&texts[..], &asides[..], Matcher::new(&table, texts.len()));
        while !texts.is_empty() {
            let (text, is_counted) = (take_str(&mut texts), varint::take(&mut asides) == 1);
            let asides = fingerprints(varint::take_bytes(&mut asides));
            if is_counted {
                matcher.add_page(task, text, asides)?;
            }
        }
        Ok(matcher.finish())
    };
    map_ordered(task, blocks, search, |found| {
        for (alias, seen) in found {
            let [occurrences, pages] = sums.entry(alias).or_default();
            *occurrences += u64::from(seen.occurrences);
            *pages += u64::from(seen.pages);
        }
        if sums.len() >= most_sums { write_sums(&mut sums, &table, &mut writer) } else { Ok(()) }
    })?;
    write_sums(&mut sums, &table, &mut writer)?;
    writer.finish()
}

fn write_sums(sums: &mut Sums, table: &PhraseTable, writer: &mut RunWriter) -> Result<()> {
    let mut record = Vec::new();
    sums.drain().try_for_each(|(alias, [occurrences, pages])| {
        let (range, number) = table.place_of(alias);
        record.clear();
        [number.into(), occurrences, pages].into_iter().for_each(|number| varint::push(&mut record, number));
        writer.push(range, &record, &[])
    })
}

/// The occurrences and the pages of each alias in the task's range.
pub fn occurrences(task: &Task, aliases: u32) -> Result<Vec<[u64; 2]>> {
    task.require_memory(aliases as usize * size_of::<[u64; 2]>(), "the aliases' counts")?;
    let mut sums = vec![[0; 2]; aliases as usize];
    for run in runs_for(task, PHRASES, OCCURRENCES_FILE) {
        task.check()?;
        let mut reader = run.open()?;
        while let Some((mut record, _)) = reader.next_record()? {
            let own = &mut sums[varint::take(&mut record) as usize];
            own.iter_mut().for_each(|sum| *sum += varint::take(&mut record));
        }
    }
    Ok(sums)
}
