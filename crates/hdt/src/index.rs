//! The index: two lists of pairs, one grouped by object and one by predicate, sorted as one.
//!
//! A tuple is a group, a predicate and a pair. The groups of predicates are numbered after those of objects.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use dumpmill_hdt_file::{Hdt, INDEX_SUFFIX, bits_of, write};
use dumpmill_spill::varint;
use dumpmill_task::{Code, Error, IoContext, Result, Task};
use serde::Deserialize;

use crate::ranges::Written;
use crate::stretch::{List, Stretch, StretchWriter};
use crate::tuples::{Packing, TupleRuns, merge_tuples};

const SCAN: &str = "index-scan";
const SORT: &str = "index-sort";
/// A scanning task's predicates, each with its number of triples.
const COUNTS_FILE: &str = "counts";

#[derive(Deserialize)]
struct Params {
    /// The HDT file's name, and where it is unless this job has built it.
    name: String,
    file: Option<PathBuf>,
}

/// The file, with the highest ids of its second and third levels. In the usual order those are as named.
struct Indexed {
    hdt: Hdt,
    predicates: u64,
    objects: u64,
    packing: Packing,
}

impl Indexed {
    fn open(task: &Task) -> Result<Arc<Self>> {
        let Params { name, file } = task.params()?;
        let path = file.unwrap_or_else(|| task.earlier(crate::join::STAGE, 0).path(&format!("out/{name}")));
        task.shared("indexed", || {
            let hdt = Hdt::open_unchecked(&path)?;
            let [_, predicates, objects] = hdt.triples.roles.map(|role| hdt.dictionary.counts().ids(role));
            let packing = Packing::new([objects + predicates, predicates, hdt.triples.ys.len()])?;
            Ok(Self { hdt, predicates, objects, packing })
        })
    }

    fn zeroed_counts(&self, task: &Task) -> Result<Vec<u64>> {
        task.require_memory(self.predicates as usize * size_of::<u64>(), "a count for each predicate")?;
        Ok(vec![0; self.predicates as usize])
    }

    fn unfit(&self, reason: &str) -> Error {
        Error::new(Code::DamagedInput, format_args!("the file cannot be indexed: {reason}"))
            .file(self.hdt.path())
            .remedy("Build it again, with a dictionary of its own.")
    }
}

/// Makes the tuples of a share of the triples.
pub(crate) fn scan(task: &Task) -> Result<Written> {
    let file = Indexed::open(task)?;
    // One task tests the checksums for all, unless this job has just written them.
    if task.index() == 0 && task.params::<Params>()?.file.is_some() {
        file.hdt.check_large_parts()?;
    }
    let triples = &file.hdt.triples;
    let [first, end] =
        [0, 1].map(|next| (task.index() + next) as u64 * triples.zs.len() / task.stage_size(SCAN) as u64);
    let (mut tuples, mut counts) = (TupleRuns::new(task, file.packing), file.zeroed_counts(task)?);
    let mut pair = triples.triples_by_pair.group_of(first);
    for place in first..end {
        let (predicate, object) = (triples.ys.get(pair), triples.zs.get(place));
        if !(1..=file.predicates).contains(&predicate) || !(1..=file.objects).contains(&object) {
            return Err(file.unfit("a triple has an id that is not in the dictionary"));
        }
        counts[predicate as usize - 1] += 1;
        tuples.push([object, predicate, pair])?;
        if triples.triples_by_pair.ends_group(place) {
            tuples.push([file.objects + predicate, predicate, pair])?;
            pair += 1;
        }
    }
    let mut listed = Vec::new();
    for (place, count) in (0..).zip(counts).filter(|&(_, count)| count > 0) {
        [place, count].into_iter().for_each(|number| varint::push(&mut listed, number));
    }
    let mut output = task.create(COUNTS_FILE)?;
    output.write_all(&listed)?;
    output.finish()?;
    tuples.finish()
}

/// Writes one range's stretch of the two lists.
pub(crate) fn sort(task: &Task) -> Result<[Stretch; 2]> {
    let file = Indexed::open(task)?;
    let mut by_object = StretchWriter::create(task, 0, file.packing.widths[2])?;
    let mut by_predicate = StretchWriter::create(task, 1, file.packing.widths[2])?;
    merge_tuples(task, SCAN, SORT, file.packing, |before, [group, _, pair]| {
        let (list, start) =
            if group > file.objects { (&mut by_predicate, file.objects) } else { (&mut by_object, 0) };
        let last_group = before.map(|before| before[0]).filter(|&last| last > start);
        // Groups are counted, not named.
        if group > last_group.unwrap_or(start) + 1 {
            return Err(file.unfit("its dictionary has a term that no triple uses"));
        }
        list.push(pair, last_group.map(|last| last != group))
    })?;
    Ok([by_object.finish()?, by_predicate.finish()?])
}

pub(crate) fn join(task: &Task) -> Result<()> {
    let file = Indexed::open(task)?;
    let mut output = task.create(&format!("out/{}{INDEX_SUFFIX}", task.params::<Params>()?.name))?;
    write::begin_index(&mut output, file.hdt.triples.zs.len(), file.hdt.triples.order)?;
    for list in List::both(task, SORT)? {
        list.write_bitmap(&mut output, 0)?;
        list.write_sequence(&mut output, file.packing.widths[2])?;
    }
    let mut counts = file.zeroed_counts(task)?;
    for path in task.all_earlier(SCAN).iter().map(|earlier| earlier.path(COUNTS_FILE)) {
        let listed = fs::read(&path).in_file(&path)?;
        let mut rest = &listed[..];
        while !rest.is_empty() {
            let place = varint::take(&mut rest) as usize;
            counts[place] += varint::take(&mut rest);
        }
    }
    let width = bits_of(counts.iter().copied().max().unwrap_or(0));
    write::sequence(&mut output, width, file.predicates, |packed| {
        counts.iter().try_for_each(|&count| packed.push(count, width))
    })?;
    output.finish()
}
