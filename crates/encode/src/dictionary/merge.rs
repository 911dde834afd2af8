use std::io::Write;

use dumpmill_spill::{Interner, varint};
use dumpmill_task::{Committed, Outcome, Output, Result, Task};

use super::Dictionary;
use super::number::BYTES_PER_KEY;
use crate::layout::Layout;
use crate::store::{DATA_FILE, Parsed, Shard, read_parsed, read_span};

/// Finds the distinct keys of one shard of each dictionary.
pub fn merge(task: &Task) -> Result<Outcome> {
    let layout: Layout = task.params()?;
    let parsed = task.shared("parsed", || read_parsed(task))?;
    let mut output = task.create(DATA_FILE)?;
    let mut shards = Vec::new();
    for (dictionary, spec) in layout.dictionaries.iter().enumerate() {
        let saved = spec.saved.as_deref().map(Dictionary::open).transpose()?;
        let start = output.position();
        let distinct = gather(task, &parsed, dictionary, &spec.name, &mut output)?;
        let members = start..output.position();
        let mut record = Vec::new();
        for (key, seen) in distinct.keys.iter().zip(&distinct.seen) {
            let saved_id = saved.as_ref().map(|saved| saved.id_of(key)).transpose()?.flatten();
            record.clear();
            varint::push_bytes(&mut record, key);
            varint::push(&mut record, seen.count);
            varint::push(&mut record, seen.first);
            varint::push(&mut record, saved_id.map_or(0, |id| u64::from(id) + 1));
            output.write_all(&record)?;
        }
        shards.push(Shard { keys: members.end..output.position(), members, size: distinct.keys.len() });
    }
    output.finish()?;
    task.finish(shards)
}

struct Seen {
    count: u64,
    /// How many keys all earlier segments have, plus the key's id in the first segment that has it.
    first: u64,
}

#[derive(Default)]
struct Distinct {
    keys: Interner,
    seen: Vec<Seen>,
}

/// Reads the shard's part of every segment, and writes the number of each key that it meets.
fn gather(
    task: &Task,
    parsed: &[(Committed, Parsed)],
    dictionary: usize,
    name: &str,
    output: &mut Output,
) -> Result<Distinct> {
    let mut distinct = Distinct::default();
    let (mut bytes, mut found, mut members) = (Vec::new(), Vec::new(), Vec::new());
    let segments = parsed.iter().flat_map(|(_, parsed)| &parsed.segments);
    let all_keys: usize = segments.flat_map(|segment| &segment[dictionary].sizes).sum();
    let mut earlier_keys = 0;
    for (done, parsed) in parsed {
        for keys in parsed.segments.iter().map(|segment| &segment[dictionary]) {
            task.check()?;
            bytes.clear();
            members.clear();
            read_span(&done.path(DATA_FILE), &keys.shards[task.index()], &mut bytes)?;
            let mut rest = &bytes[..];
            let entries = (0..keys.sizes[task.index()]).map(|_| {
                let key = varint::take_bytes(&mut rest);
                found.push(Seen {
                    count: varint::take(&mut rest),
                    first: earlier_keys + varint::take(&mut rest),
                });
                key
            });
            distinct.keys.intern_all(entries, &mut members);
            for (member, found) in members.iter_mut().zip(found.drain(..)) {
                match distinct.seen.get_mut(*member as usize) {
                    Some(seen) => seen.count += found.count,
                    None => distinct.seen.push(found),
                }
                *member = member.to_le();
            }
            output.write_all(bytemuck::cast_slice(&members))?;
            earlier_keys += keys.sizes.iter().sum::<usize>() as u64;
            let held = distinct.keys.heap_size() + size_of_val(&distinct.seen[..]);
            if held > task.memory() / 2 {
                // The next stage holds all the shards, and the input that is left may bring as many new keys.
                let so_far = (held + distinct.keys.len() * BYTES_PER_KEY / 2) * keys.shards.len();
                let whole = so_far as f64 * all_keys as f64 / earlier_keys.max(1) as f64;
                task.require_memory(whole as usize, &format!("the dictionary {name}"))?;
            }
        }
    }
    Ok(distinct)
}
