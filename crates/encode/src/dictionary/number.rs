use std::cmp::Reverse;
use std::io::Write;

use dumpmill_spill::{key_prefix, varint};
use dumpmill_task::{Code, Error, Outcome, Result, Task};
use rayon::slice::ParallelSliceMut;
use serde::Serialize;

use super::groups::{self, Components};
use super::saved::{self, Dictionary, Groups};
use crate::layout::{DictionarySpec, Layout, Order};
use crate::store::{DATA_FILE, MERGE_STAGE, Shard, read_span};
use crate::table::{Ids, Merged, RowSource};

/// The id of each distinct key, shard after shard.
pub const FINAL_IDS_FILE: &str = "ids";
/// In place of an id.
const NONE: u32 = u32::MAX;
/// A candidate, its place in the sort or in the look-up table, its id, and its saved count and offset.
pub const BYTES_PER_KEY: usize = 64;
const GROUP_BYTES_PER_KEY: usize = 24;

/// Where a dictionary stands below a number task's folder.
pub fn saved_name(dictionary: &str) -> String {
    format!("out/dictionaries/{dictionary}.dict")
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Summary {
    size: usize,
    added: usize,
    /// Keys that got no id, and how often they occur.
    left_out_keys: u64,
    left_out_values: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    groups: Option<groups::Summary>,
}

/// A distinct key of the input.
struct Candidate<'a> {
    key: &'a [u8],
    count: u64,
    first: u64,
}

/// Gives the keys of one dictionary their ids, and saves it.
pub fn number(task: &Task) -> Result<Outcome> {
    let layout: Layout = task.params()?;
    let spec = &layout.dictionaries[task.index()];
    let saved = spec.saved.as_deref().map(|path| Dictionary::open_as(path, spec)).transpose()?;
    let saved_size = saved.as_ref().map_or(0, Dictionary::len);
    let (bytes, size) = read_shards(task, spec, saved_size)?;
    let (candidates, mut ids) = decode(&bytes, size);

    let mut keys = Vec::with_capacity(saved_size + size + 1);
    let mut counts = Vec::with_capacity(keys.capacity());
    if let Some(saved) = &saved {
        for id in 0..saved_size {
            keys.push(saved.key(id)?);
            counts.push(saved.count(id));
        }
    } else if spec.reserve_zero {
        keys.push(&[][..]);
        counts.push(0);
        if let Some(empty) = candidates.iter().position(|candidate| candidate.key.is_empty()) {
            ids[empty] = 0;
        }
    }
    let known = keys.len();

    let pairs = spec.pairs.filter(|_| !spec.frozen);
    let mut components = pairs.map(|table| connect(task, &layout, table, size)).transpose()?;
    let is_new = |&index: &usize| {
        let is_paired = components.as_ref().is_some_and(|components| components.is_paired(index));
        ids[index] == NONE && !spec.frozen && (candidates[index].count >= spec.min_count || is_paired)
    };
    let mut new = sort(&candidates, (0..size).filter(is_new), spec.order);
    if let Some(components) = &mut components {
        components.put_together(&mut new);
    }
    task.check()?;
    if known + new.len() > i32::MAX as usize {
        let reason = format_args!("the dictionary {} has more keys than 32-bit ids can number", spec.name);
        return Err(Error::new(Code::RecordTooLarge, reason).remedy("Give it a higher minCount."));
    }
    for index in new {
        ids[index as usize] = keys.len() as u32;
        keys.push(candidates[index as usize].key);
    }
    counts.resize(keys.len(), 0);

    let mut summary = Summary { size: keys.len(), added: keys.len() - known, ..Summary::default() };
    for (candidate, &id) in candidates.iter().zip(&ids) {
        if id == NONE {
            summary.left_out_keys += 1;
            summary.left_out_values += candidate.count;
        } else if !spec.frozen {
            counts[id as usize] += candidate.count;
        }
    }
    drop(candidates);

    let earlier = saved.as_ref().filter(|saved| saved.has_groups());
    let groups: Option<Groups> = (spec.pairs.is_some() || earlier.is_some())
        .then(|| groups::of_ids(keys.len(), earlier, components, &ids));
    summary.groups = groups.as_ref().map(groups::summarize);
    saved::write(task.create(&saved_name(&spec.name))?, spec.reserve_zero, &keys, &counts, groups.as_ref())?;

    // Without a reserved id, `NONE` stands, and reads as -1.
    let left_out = if spec.reserve_zero { 0 } else { NONE };
    ids.iter_mut().for_each(|id| *id = if *id == NONE { left_out } else { *id }.to_le());
    let mut output = task.create(FINAL_IDS_FILE)?;
    output.write_all(bytemuck::cast_slice(&ids))?;
    output.finish()?;
    task.finish(summary)
}

/// The records of the dictionary's distinct keys, and how many there are.
fn read_shards(task: &Task, spec: &DictionarySpec, saved_size: usize) -> Result<(Vec<u8>, usize)> {
    let mut shards = Vec::new();
    for done in task.all_earlier(MERGE_STAGE) {
        shards.push((done.path(DATA_FILE), done.result::<Vec<Shard>>()?.swap_remove(task.index())));
    }
    let size: usize = shards.iter().map(|(_, shard)| shard.size).sum();
    let stored: u64 = shards.iter().map(|(_, shard)| shard.keys.end - shard.keys.start).sum();
    let per_key = BYTES_PER_KEY + spec.pairs.map_or(0, |_| GROUP_BYTES_PER_KEY);
    let needed = stored as usize + size * per_key + saved_size * per_key / 2;
    task.require_memory(needed, &format!("the dictionary {}", spec.name))?;
    let mut bytes = Vec::with_capacity(stored as usize);
    shards.iter().try_for_each(|(path, shard)| read_span(path, &shard.keys, &mut bytes))?;
    Ok((bytes, size))
}

/// The candidates, and the id that each has in the saved dictionary.
fn decode(mut records: &[u8], size: usize) -> (Vec<Candidate<'_>>, Vec<u32>) {
    let next = |_| {
        let key = varint::take_bytes(&mut records);
        let [count, first, saved] = [(); 3].map(|()| varint::take(&mut records));
        (Candidate { key, count, first }, (saved as u32).wrapping_sub(1))
    };
    (0..size).map(next).unzip()
}

fn sort(candidates: &[Candidate<'_>], chosen: impl Iterator<Item = usize>, order: Order) -> Vec<u32> {
    fn by<K: Ord + Send>(
        candidates: &[Candidate<'_>],
        chosen: impl Iterator<Item = usize>,
        rank: impl Fn(&Candidate<'_>) -> K,
    ) -> Vec<u32> {
        let mut ranked = Vec::with_capacity(candidates.len());
        ranked.extend(chosen.map(|index| (rank(&candidates[index]), index as u32)));
        let key = |index: u32| candidates[index as usize].key;
        ranked.par_sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| key(a.1).cmp(key(b.1))));
        ranked.iter().map(|&(_, index)| index).collect()
    }
    match order {
        Order::FirstSeen => by(candidates, chosen, |candidate| candidate.first),
        Order::Sorted => by(candidates, chosen, |candidate| key_prefix(candidate.key)),
        Order::Frequency => by(candidates, chosen, |candidate| Reverse(candidate.count)),
    }
}

/// Joins the candidates that the table of pairs links.
fn connect(task: &Task, layout: &Layout, table: usize, size: usize) -> Result<Components> {
    let rows = RowSource::open(task, table)?;
    let merged = Merged::open(task, task.index(), Ids::Provisional)?;
    let mut sides = [0, 1].map(|side| rows.column(&layout.tables[table], side, Some(merged.clone())));
    let mut components = Components::new(size);
    let [mut left, mut right] = [Vec::new(), Vec::new()];
    loop {
        task.check()?;
        sides[0].read(1 << 16, &mut left)?;
        sides[1].read(1 << 16, &mut right)?;
        if left.is_empty() {
            return Ok(components);
        }
        for (a, b) in crate::store::words(&left).zip(crate::store::words(&right)) {
            components.join(a as usize, b as usize);
        }
        left.clear();
        right.clear();
    }
}
