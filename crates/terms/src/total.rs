use dumpmill_spill::{Counter, Run, RunWriter, Sorter};
use dumpmill_task::{Outcome, Result, Task};

use crate::analysis::{CENSUS_FILE, Census};
use crate::options::stage;
use crate::ranking::{RANKING_FILE, Ranked};
use crate::scan::{Counted, Seen, role, segment_file};

/// Sums one share of the strings over all segments, and ranks its terms. A segment names a string once, so
/// the commonest term costs no more than the rarest.
pub fn total(task: &Task) -> Result<Outcome> {
    let mut counter = Counter::new(task, task.memory() / 2);
    for scanned in task.all_earlier(stage::SCAN) {
        for segment in 0..Counted::of(&scanned)?.blocks.len() {
            task.check()?;
            let mut reader =
                Run { path: scanned.path(&segment_file(segment)), partition: task.index() }.open()?;
            while let Some((string, value)) = reader.next_record()? {
                let Seen { roles, counts: [tf, df, counted_df], .. } = Seen::decode(value);
                let has = |role: u8| u64::from(roles & role != 0);
                // Two sums to a number: there are far fewer than 2³² segments.
                let as_word = has(role::WORD) | has(role::CONTENT_WORD) << 32;
                counter.add(string, [as_word, has(role::TERM), tf, df, counted_df])?;
            }
        }
    }

    let mut totals = counter.finish_unordered()?;
    let mut sorter = Sorter::new(task, task.memory() / 2);
    let mut census = Census::default();
    let (mut key, mut value) = (Vec::new(), Vec::new());
    while let Some((term, [as_word, as_term, tf, df, counted_df])) = totals.next_total()? {
        task.check()?;
        census.add_string(as_word > 0, as_word >> 32 > 0, tf > 0);
        if as_term > 0 && tf > 0 {
            let ranked = Ranked { term, tf, df, counted_df };
            ranked.encode(&mut key, &mut value);
            sorter.push(&key, &value)?;
            census.add_term(&ranked);
        }
    }
    drop(totals);

    let mut sorted = sorter.finish()?;
    let mut ranking = RunWriter::new(task.create(RANKING_FILE)?);
    while let Some((key, value)) = sorted.next_record()? {
        task.check()?;
        ranking.push(0, key, value)?;
    }
    ranking.finish()?;
    let mut output = task.create(CENSUS_FILE)?;
    serde_json::to_writer(&mut output, &census)?;
    output.finish()?;
    task.finish(())
}
