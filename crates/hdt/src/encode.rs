//! Turns each run's triples into the dictionary's ids, and sorts them.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use dumpmill_hdt_file::{Counts, Dictionary, Role};
use dumpmill_task::{Code, Error, IoContext, Result, Task};

use crate::dictionary::Filing;
use crate::parse::{self, ROLE_BITS, triples_name};
use crate::ranges::{RunId, Written};
use crate::tuples::{Packing, TupleRuns};

pub(crate) const STAGE: &str = "encode";
const TRIPLE_BYTES: usize = 3 * size_of::<u32>();
const READ_BYTES: usize = TRIPLE_BYTES << 14;

/// The dictionary of a build.
pub(crate) enum Ids {
    /// The one that its own stages make.
    Filed(Filing),
    /// One that an earlier build saved.
    Saved(Box<Dictionary>, PathBuf),
}

impl Ids {
    pub fn open(task: &Task, saved: Option<PathBuf>) -> Result<Arc<Self>> {
        task.shared("ids", || match saved {
            Some(path) => Ok(Self::Saved(Box::new(Dictionary::open(&path)?), path)),
            None => Filing::read(task).map(Self::Filed),
        })
    }

    pub fn counts(&self) -> Counts {
        match self {
            Self::Filed(filing) => filing.counts(),
            Self::Saved(dictionary, _) => dictionary.counts(),
        }
    }

    pub fn packing(&self) -> Result<Packing> {
        Packing::new(Role::ALL.map(|role| self.counts().ids(role)))
    }
}

pub(crate) fn other_input(saved: &Path, detail: &str) -> Error {
    Error::new(Code::WrongFormat, format_args!("the dictionary was built from other input: {detail}"))
        .file(saved)
        .remedy("Give the same input, or build the dictionary again.")
}

/// What [`Filing::ids`] gives, from a saved dictionary.
fn look_up(task: &Task, run: RunId, dictionary: &Dictionary, path: &Path) -> Result<Vec<[u64; 2]>> {
    let mut ids = Vec::new();
    let mut reader = run.records(task, parse::STAGE).open()?;
    while let Some((term, record)) = reader.next_record()? {
        task.check()?;
        let mut found = [0; 2];
        for role in Role::ALL.into_iter().filter(|&role| record[0] & ROLE_BITS[role as usize] != 0) {
            let lacks = || other_input(path, &format!("it lacks {:.200}", String::from_utf8_lossy(term)));
            found[usize::from(role == Role::Predicate)] =
                dictionary.id(role, term).in_file(path)?.ok_or_else(lacks)?;
        }
        ids.push(found);
    }
    Ok(ids)
}

pub(crate) fn run(task: &Task) -> Result<Written> {
    let source = Ids::open(task, task.params()?)?;
    let mut tuples = TupleRuns::new(task, source.packing()?);
    let runs = task.shared("runs", || RunId::all(task, parse::STAGE))?;
    // Neighbouring runs tend to have neighbouring subjects, and so need little sorting.
    let [first, end] = [0, 1].map(|next| (task.index() + next) * runs.len() / task.stage_size(STAGE));
    let mut bytes = Vec::new();
    for (place, &run) in runs.iter().enumerate().take(end).skip(first) {
        let ids = match &*source {
            Ids::Filed(filing) => filing.ids(task, place)?,
            Ids::Saved(dictionary, path) => look_up(task, run, dictionary, path)?,
        };
        let path = task.earlier(parse::STAGE, run.task).path(&triples_name(run.number));
        let file = File::open(&path).in_file(&path)?;
        while (&file).take(READ_BYTES as u64).read_to_end(&mut bytes).in_file(&path)? > 0 {
            task.check()?;
            for triple in bytes.as_chunks::<4>().0.as_chunks::<3>().0 {
                let [subject, predicate, object] = triple.map(|rank| ids[u32::from_le_bytes(rank) as usize]);
                tuples.push([subject[0], predicate[1], object[0]])?;
            }
            bytes.clear();
        }
    }
    tuples.finish()
}
