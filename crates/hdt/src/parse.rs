//! RDF to runs of terms. Each run numbers its own terms, and keeps its triples in those numbers.

use std::io::Write;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use dumpmill_rdf::{Batch, Options, Source};
use dumpmill_spill::{Interner, varint};
use dumpmill_task::{Result, Task};
use rayon::prelude::*;
use serde::Serialize;

use crate::ranges::SortedRun;
use crate::rejects::{Rejects, SplitLines};

pub(crate) const STAGE: &str = "parse";
/// A term's record opens with a bit for each role that it has in the run.
pub(crate) const ROLE_BITS: [u8; 3] = [1, 2, 4];
/// A larger run would miss the processor's caches more than it saved in merging.
const MAX_RUN_BYTES: usize = 48 << 20;
/// A term's roles, and what sorting takes for it.
const BYTES_PER_TERM: usize = 21;

/// The file of a run's triples: three little-endian `u32` each, which count in the run's order of terms.
pub(crate) fn triples_name(run: usize) -> String {
    format!("triples-{run}")
}

#[derive(Serialize)]
pub(crate) struct Parsed {
    runs: usize,
    splits: Vec<SplitLines>,
}

struct Builder {
    terms: Interner,
    roles: Vec<u8>,
    triples: Vec<[u32; 3]>,
}

impl Builder {
    /// Room that is never written to costs no memory, and growing would copy.
    fn new(bytes: usize) -> Self {
        let triples = Vec::with_capacity(bytes / 128);
        Self { terms: Interner::with_room(bytes), roles: Vec::new(), triples }
    }

    fn add(&mut self, batch: &Batch) {
        // A term often stands again where it stood in the triple before, and then needs no look-up.
        let (mut last, mut fresh, mut changes) = ([&[][..]; 3], Vec::new(), Vec::new());
        for triple in batch.triples() {
            let changed: [bool; 3] = std::array::from_fn(|place| triple[place] != last[place]);
            fresh.extend((0..3).filter(|&place| changed[place]).map(|place| triple[place]));
            changes.push(changed);
            last = triple;
        }
        let mut ids = Vec::with_capacity(fresh.len());
        self.terms.intern_all(fresh, &mut ids);
        let (mut ids, mut numbers) = (ids.into_iter(), [0; 3]);
        for changed in changes {
            for (place, id) in (0..3).filter(|&place| changed[place]).zip(&mut ids) {
                numbers[place] = id;
                match self.roles.get_mut(numbers[place] as usize) {
                    Some(roles) => *roles |= ROLE_BITS[place],
                    None => self.roles.push(ROLE_BITS[place]),
                }
            }
            self.triples.push(numbers);
        }
    }

    fn size(&self) -> usize {
        self.terms.heap_size() + self.roles.len() * BYTES_PER_TERM + size_of_val(&self.triples[..])
    }

    fn write(mut self, task: &Task, number: usize) -> Result<()> {
        let mut record = vec![0];
        [task.index(), number].into_iter().for_each(|part| varint::push(&mut record, part as u64));
        let mut run = SortedRun::create(task, number, self.terms.heap_size())?;
        let order = self.terms.sorted_ids();
        let mut ranks = vec![0; order.len()];
        for (&id, rank) in order.iter().zip(0u32..) {
            self.terms.fetch_ahead(|ahead| order.get(rank as usize + ahead).copied());
            ranks[id as usize] = rank;
            record[0] = self.roles[id as usize];
            run.push(self.terms.get(id), &record)?;
        }
        run.finish()?;
        self.triples.as_flattened_mut().iter_mut().for_each(|id| *id = ranks[*id as usize].to_le());
        let mut output = task.create(&triples_name(number))?;
        output.write_all(bytemuck::cast_slice(&self.triples))?;
        output.finish()
    }
}

/// One builder for each thread that works for the task at once. Which gets a triple makes no difference to a set.
struct Builders<'a> {
    task: &'a Task,
    idle: Mutex<Vec<Builder>>,
    alive: AtomicUsize,
    runs: AtomicUsize,
}

impl Builders<'_> {
    fn idle(&self) -> MutexGuard<'_, Vec<Builder>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn add(&self, batch: &Batch) -> Result<()> {
        let idle = self.idle().pop();
        let mut builder = idle.unwrap_or_else(|| {
            self.alive.fetch_add(1, Relaxed);
            Builder::new(self.task.memory().min(MAX_RUN_BYTES))
        });
        builder.add(batch);
        // A buffer that grows stands in memory twice for a moment.
        let share = self.task.memory() * 2 / 3 / self.alive.load(Relaxed);
        if builder.size() < share.min(MAX_RUN_BYTES) {
            self.idle().push(builder);
            return Ok(());
        }
        self.write(builder)
    }

    fn write(&self, builder: Builder) -> Result<()> {
        if !builder.triples.is_empty() {
            builder.write(self.task, self.runs.fetch_add(1, Relaxed))?;
        }
        self.alive.fetch_sub(1, Relaxed);
        Ok(())
    }
}

pub(crate) fn run(task: &Task) -> Result<Parsed> {
    let options: Options = task.params()?;
    let builders = Builders { task, idle: Mutex::default(), alive: 0.into(), runs: 0.into() };
    let mut rejects = Rejects::new(task)?;
    let mut splits = Vec::new();
    for source in task.splits::<Source>()? {
        let keep = |reject| rejects.push(splits.len(), &reject);
        let lines = dumpmill_rdf::read(task, &source, &options, |batch| builders.add(batch), keep)?;
        splits.extend(task.skips_errors().then(|| SplitLines::new(&source.split, lines)));
    }
    rejects.finish()?;
    let left = std::mem::take(&mut *builders.idle());
    left.into_par_iter().try_for_each(|builder| builders.write(builder))?;
    Ok(Parsed { runs: builders.runs.into_inner(), splits })
}
