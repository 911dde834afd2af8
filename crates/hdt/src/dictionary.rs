//! Files one range of terms in the four sections, and tells each run where its terms went.

use dumpmill_hdt_file::Counts;
use dumpmill_spill::{Run, RunWriter, varint};
use dumpmill_task::{Result, Task};
use serde::{Deserialize, Serialize};

use crate::parse::{self, ROLE_BITS};
use crate::ranges::{RunId, merge_range};
use crate::results;

pub(crate) const STAGE: &str = "dictionary";
/// A partition for each section. A record is a term's suffix, and how much it shares with the one before.
pub(crate) const TERMS_FILE: &str = "terms";
/// Four more partitions have the last term of each section, which the next range's first is coded against.
const LAST_TERMS: usize = 4;
/// A partition for each run. Each of the run's terms has one or two entries: a place, and in its low bits the
/// section. A predicate's comes first, and says whether another follows.
const PLACES_FILE: &str = "places";
const SECTION_BITS: u32 = 3;
const ALSO_A_NODE: u64 = 4;

const SHARED: usize = 0;
const SUBJECTS: usize = 1;
const PREDICATES: usize = 2;
const OBJECTS: usize = 3;

/// What a range adds to the dictionary.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Filed {
    pub terms: [u64; 4],
    pub term_bytes: u64,
}

struct Filer {
    filed: Filed,
    terms: RunWriter,
    last_terms: [Vec<u8>; 4],
    places: RunWriter,
    /// A run file would hold a block for each run, which may be thousands.
    unwritten: Vec<Vec<u8>>,
    unwritten_bytes: usize,
    budget: usize,
    record: Vec<u8>,
}

pub(crate) fn run(task: &Task) -> Result<Filed> {
    let runs = RunId::all(task, parse::STAGE)?;
    let first_run_of = |earlier| runs.partition_point(|run| run.task < earlier);
    let first_runs: Vec<usize> = (0..task.stage_size(parse::STAGE)).map(first_run_of).collect();
    let mut filer = Filer {
        filed: Filed::default(),
        terms: RunWriter::new(task.create(TERMS_FILE)?),
        last_terms: Default::default(),
        places: RunWriter::new(task.create(PLACES_FILE)?),
        unwritten: vec![Vec::new(); runs.len()],
        unwritten_bytes: 0,
        budget: (task.memory() / 4).min(32 << 20),
        record: Vec::new(),
    };
    let (mut term, mut roles, mut holders) = (Vec::new(), 0, Vec::new());
    merge_range(task, parse::STAGE, STAGE, |key, record, is_own| {
        let (true, [found_roles, origin @ ..]) = (is_own, record) else { return Ok(()) };
        if key != term {
            filer.file(&term, std::mem::take(&mut roles), &holders)?;
            key.clone_into(&mut term);
            holders.clear();
        }
        let mut origin = origin;
        roles |= found_roles;
        holders.push(first_runs[varint::take(&mut origin) as usize] + varint::take(&mut origin) as usize);
        Ok(())
    })?;
    filer.file(&term, roles, &holders)?;
    filer.write_places()?;
    filer.places.finish()?;
    for (section, last) in filer.last_terms.iter().enumerate() {
        filer.terms.push(LAST_TERMS + section, last, &[])?;
    }
    filer.terms.finish()?;
    Ok(filer.filed)
}

impl Filer {
    #[inline]
    fn file(&mut self, term: &[u8], roles: u8, holders: &[usize]) -> Result<()> {
        let [is_subject, is_predicate, is_object] = ROLE_BITS.map(|bit| roles & bit != 0);
        let node_section = match (is_subject, is_object) {
            (true, true) => Some(SHARED),
            (true, false) => Some(SUBJECTS),
            (false, true) => Some(OBJECTS),
            (false, false) => None,
        };
        if is_predicate {
            self.file_in(PREDICATES, term, holders, if node_section.is_some() { ALSO_A_NODE } else { 0 })?;
        }
        if let Some(section) = node_section {
            self.file_in(section, term, holders, 0)?;
        }
        if self.unwritten_bytes > self.budget { self.write_places() } else { Ok(()) }
    }

    #[inline]
    fn file_in(&mut self, section: usize, term: &[u8], holders: &[usize], flag: u64) -> Result<()> {
        let entry = self.filed.terms[section] << SECTION_BITS | flag | section as u64;
        holders.iter().for_each(|&run| varint::push(&mut self.unwritten[run], entry));
        self.unwritten_bytes += holders.len() * size_of::<u64>();
        self.filed.terms[section] += 1;
        self.filed.term_bytes += term.len() as u64;

        let last = &mut self.last_terms[section];
        let shared = common_prefix(last, term);
        last.truncate(shared);
        last.extend_from_slice(&term[shared..]);
        self.record.clear();
        varint::push(&mut self.record, shared as u64);
        self.terms.push(section, &term[shared..], &self.record)
    }

    fn write_places(&mut self) -> Result<()> {
        self.unwritten_bytes = 0;
        for (run, entries) in self.unwritten.iter_mut().enumerate().filter(|(_, entries)| !entries.is_empty())
        {
            self.places.push_block(run, &std::mem::take(entries))?;
        }
        Ok(())
    }
}

/// The last term that a range filed in a section.
pub(crate) fn last_term(task: &Task, range: usize, section: usize) -> Result<Vec<u8>> {
    let run = Run { path: task.earlier(STAGE, range).path(TERMS_FILE), partition: LAST_TERMS + section };
    Ok(run.open()?.next_record()?.map(|(term, _)| term.to_vec()).unwrap_or_default())
}

/// How many bytes two terms begin alike with.
#[inline]
pub(crate) fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    let words = a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0);
    let whole = 8 * words.take_while(|(a, b)| a == b).count();
    whole + a[whole..].iter().zip(&b[whole..]).take_while(|(a, b)| a == b).count()
}

/// What all ranges have filed.
pub(crate) struct Filing {
    /// For each range, and then for the end, the terms before it in each section.
    pub before: Vec<[u64; 4]>,
    pub term_bytes: u64,
}

impl Filing {
    pub fn read(task: &Task) -> Result<Self> {
        let mut filing = Self { before: vec![[0; 4]], term_bytes: 0 };
        for filed in results::<Filed>(task, STAGE)? {
            let so_far = filing.totals();
            filing.before.push(std::array::from_fn(|section| so_far[section] + filed.terms[section]));
            filing.term_bytes += filed.term_bytes;
        }
        Ok(filing)
    }

    pub fn totals(&self) -> [u64; 4] {
        self.before.last().copied().unwrap_or_default()
    }

    pub fn counts(&self) -> Counts {
        self.totals().into()
    }

    /// For each of a run's terms, in order, its id as a subject or object and its id as a predicate.
    pub fn ids(&self, task: &Task, run: usize) -> Result<Vec<[u64; 2]>> {
        let shared = self.totals()[SHARED];
        let mut ids = Vec::new();
        for (range, before) in task.all_earlier(STAGE).iter().zip(&self.before) {
            let firsts: [u64; 4] = std::array::from_fn(|section| {
                1 + before[section] + if matches!(section, SUBJECTS | OBJECTS) { shared } else { 0 }
            });
            let id = |entry: u64| firsts[(entry % ALSO_A_NODE) as usize] + (entry >> SECTION_BITS);
            let mut reader = Run { path: range.path(PLACES_FILE), partition: run }.open()?;
            while let Some(mut entries) = reader.next_block()? {
                while !entries.is_empty() {
                    let entry = varint::take(&mut entries);
                    ids.push(match ((entry % ALSO_A_NODE) as usize, entry & ALSO_A_NODE) {
                        (PREDICATES, 0) => [0, id(entry)],
                        (PREDICATES, _) => [id(varint::take(&mut entries)), id(entry)],
                        _ => [id(entry), 0],
                    });
                }
            }
        }
        Ok(ids)
    }
}
