//! The tasks that write a file: a whole one, or without a header its dictionary alone.

use std::io::Write;
use std::path::PathBuf;

use dumpmill_hdt_file::{Counts, Hdt, Role};
use dumpmill_task::{Result, Task};
use serde::{Deserialize, Serialize};

use crate::encode::{Ids, other_input};
use crate::header::Header;
use crate::stretch::List;
use crate::{sections, triples};

pub(crate) const STAGE: &str = "join";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Params {
    name: String,
    header: Option<Header>,
    block_size: u64,
    /// For [`run`] a saved dictionary, and for [`copy`] an HDT file.
    source: Option<PathBuf>,
}

/// What a file holds.
#[derive(Serialize)]
pub(crate) struct Joined {
    triples: u64,
    sections: Counts,
    bytes: u64,
}

/// Joins what the stages of a build have written.
pub(crate) fn run(task: &Task) -> Result<Joined> {
    let params: Params = task.params()?;
    let ids = Ids::open(task, params.source)?;
    let lists = List::both(task, triples::STAGE)?;
    let (sections, triples) = (ids.counts(), lists[1].entries());
    let mut output = task.create(&format!("out/{}", params.name))?;
    let block_size = if let Ids::Saved(saved, _) = &*ids { saved.block_size() } else { params.block_size };
    params.header.iter().try_for_each(|header| header.write(&mut output, sections, triples, block_size))?;
    match &*ids {
        Ids::Filed(filing) => sections::join(task, filing, block_size, &mut output)?,
        // Subjects are not stored but counted, so one without triples would shift all after it.
        Ids::Saved(_, path) if lists[0].groups() != sections.ids(Role::Subject) => {
            return Err(other_input(path, "it has subjects that the input lacks"));
        }
        Ids::Saved(saved, _) => output.write_all(saved.bytes())?,
    }
    if params.header.is_some() {
        triples::join(&ids, &lists, &mut output)?;
    }
    let bytes = output.position();
    output.finish().map(|()| Joined { triples, sections, bytes })
}

/// Takes the same from a finished file.
pub(crate) fn copy(task: &Task) -> Result<Joined> {
    let params: Params = task.params()?;
    let hdt = Hdt::open(&params.source.unwrap_or_default())?;
    hdt.check_large_parts()?;
    let (sections, triples) = (hdt.dictionary.counts(), hdt.triples.zs.len());
    let mut output = task.create(&format!("out/{}", params.name))?;
    if let Some(header) = &params.header {
        header.write(&mut output, sections, triples, hdt.dictionary.block_size())?;
    }
    output.write_all(if params.header.is_some() { hdt.body() } else { hdt.dictionary.bytes() })?;
    let bytes = output.position();
    output.finish().map(|()| Joined { triples, sections, bytes })
}
