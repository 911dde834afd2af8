//! Gives one range of aliases its phrase counts, drops those that are seldom links, and sums up the rest.

use std::cmp::Reverse;

use dumpmill_spill::{RunWriter, varint};
use dumpmill_task::{Result, Task};
use serde::{Deserialize, Serialize};

use super::{ALIASES_FILE, Alias, Dropped, Gathered, for_each_alias};
use crate::output::fel_count;
use crate::plan::{ALIASES, FORMAT, Options};
use crate::store::{BlockWriter, Nodes, read_blocks, write_column};
use crate::{graph, phrases};

/// A bit for each entity that one of the range's aliases may mean.
pub const USED_FILE: &str = "used";
/// Records of an entity and its links, with the alias as their value, in a partition for each range of
/// entities.
pub const BY_ENTITY_FILE: &str = "by-entity";

const AMBIGUOUS_LISTED: usize = 20;

/// A pruning task's result.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Pruned {
    /// LET and QEF, summed over the candidates, as FEL sums them.
    pub entity_links: u64,
    pub entity_clicks: u64,
    most_ambiguous: Vec<Ambiguous>,
}

#[derive(Serialize, Deserialize)]
struct Ambiguous {
    alias: String,
    candidates: usize,
    links: u64,
}

pub fn prune(task: &Task, options: &Options) -> Result<Pruned> {
    let gathered = task.earlier(ALIASES, task.index());
    let mut occurrences = phrases::occurrences(task, gathered.result::<Gathered>()?.aliases)?.into_iter();
    let (usage, entities, ranges) =
        (graph::usage(task)?, Nodes::open(task)?.entities, task.stage_size(FORMAT));
    let mut output = BlockWriter::create(task, ALIASES_FILE)?;
    let mut by_entity = RunWriter::new(task.create(BY_ENTITY_FILE)?);
    let (mut used, mut key) = (vec![0u64; entities.div_ceil(64)], Vec::new());
    let (mut pruned, mut dropped, mut aliases, mut candidates) =
        (Pruned::default(), Dropped::default(), 0, 0);
    for block in read_blocks(task, vec![gathered.path(ALIASES_FILE)]) {
        for_each_alias(&block?, |alias| {
            let [phrases, pages] = occurrences.next().unwrap_or_default();
            // A link may cover only part of a word, and then the text does not show its alias.
            alias.phrases = (alias.phrases + phrases).max(alias.links);
            alias.phrase_pages = pages.max(alias.link_pages);
            if alias.clicks == 0 && alias.link_probability() < options.min_link_probability {
                dropped.alias("minLinkProbability", alias);
                return Ok(());
            }
            for candidate in &alias.candidates {
                let entity = candidate.entity as usize;
                used[entity / 64] |= 1 << (entity % 64);
                pruned.entity_links += fel_count(usage[entity].links);
                pruned.entity_clicks += fel_count(usage[entity].clicks);
                key.clear();
                varint::push(&mut key, candidate.entity.into());
                varint::push(&mut key, candidate.links);
                by_entity.push(entity * ranges / entities, &key, alias.text.as_bytes())?;
            }
            aliases += 1;
            candidates += alias.candidates.len() as u64;
            pruned.note_ambiguity(alias);
            output.record().map(|record| alias.write(record))
        })?;
    }
    output.finish()?;
    by_entity.finish()?;
    write_column(task, USED_FILE, used)?;
    dropped.report(task);
    task.count("datapack.aliases.kept", aliases);
    task.count("datapack.candidates.kept", candidates);
    Ok(pruned)
}

impl Pruned {
    fn note_ambiguity(&mut self, alias: &Alias) {
        let (candidates, links) = (alias.candidates.len(), alias.links);
        if candidates < 2 {
            return;
        }
        let listed = &mut self.most_ambiguous;
        let place = listed.partition_point(|other| {
            Reverse((other.candidates, other.links)) <= Reverse((candidates, links))
        });
        if place < AMBIGUOUS_LISTED {
            listed.insert(place, Ambiguous { alias: alias.text.clone(), candidates, links });
            listed.truncate(AMBIGUOUS_LISTED);
        }
    }
}
