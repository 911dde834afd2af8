//! The linker's index, with FEL's score for each candidate.

use dumpmill_linker::{INDEX_FILE, IndexWriter, Ranked, TitleRef};
use dumpmill_task::{Result, Task};

use super::{Pack, fel_count, for_each_kept};
use crate::aliases::{Alias, Candidate, Pruned};
use crate::graph::Usage;
use crate::plan::{Options, PRUNE};

/// How many uses the prior is worth.
const SMOOTHING: f64 = 20.0;

pub fn write(task: &Task, options: &Options, pack: &Pack) -> Result<()> {
    let scorer = Scorer::new(task, pack)?;
    let mut writer = IndexWriter::new(task.create(&options.output(INDEX_FILE))?, task.create("transducer")?)?;
    let mut titles = vec![TitleRef::default(); pack.nodes.entities];
    for entity in pack.numbered() {
        titles[entity as usize] = writer.add_title(pack.nodes.title(entity))?;
    }
    let mut ranked = Vec::new();
    for_each_kept(task, |alias| {
        ranked.clear();
        ranked.extend(alias.candidates.iter().map(|candidate| Ranked {
            title: titles[candidate.entity as usize],
            score: scorer.score(alias, candidate, pack.usage(candidate.entity)),
            commonness: alias.commonness(candidate),
        }));
        writer.add_alias(&alias.text, alias.link_probability(), &mut ranked)
    })?;
    writer.finish()
}

/// The denominators of the priors, from the wiki and from searches.
struct Scorer {
    links: f64,
    clicks: f64,
}

impl Scorer {
    fn new(task: &Task, pack: &Pack) -> Result<Self> {
        let ids = pack.numbered().count() as u64 + 1;
        let clicks_once: u64 = pack.numbered().map(|entity| fel_count(pack.usage(entity).clicks)).sum();
        let (mut links, mut clicks) = (ids, ids + clicks_once);
        for range in task.all_earlier(PRUNE) {
            let pruned: Pruned = range.result()?;
            links += pruned.entity_links;
            clicks += pruned.entity_clicks;
        }
        Ok(Self { links: links as f64, clicks: clicks as f64 })
    }

    fn score(&self, alias: &Alias, candidate: &Candidate, entity: Usage) -> f64 {
        let number = |count| fel_count(count) as f64;
        let model = |counts: [u64; 5], all: f64| {
            let [of_entity, of_pair, of_alias, linked, seen] = counts.map(number);
            let prior = (of_entity + 1.0) / all;
            let is_link = (linked + 1.0) / (seen + 2.0);
            let is_entity = ((of_pair + SMOOTHING * prior) / (of_alias + SMOOTHING)).min(1.0);
            is_link * is_entity + (1.0 - is_link) * prior
        };
        let searches =
            [entity.clicks, candidate.clicks, alias.clicks, alias.searches_with_click(), alias.issued];
        let wiki = [entity.links, candidate.links, alias.links, alias.links, alias.phrases];
        let weight = (number(alias.issued) + 1.0) / (number(alias.issued) + number(alias.phrases) + 2.0);
        (weight * model(searches, self.clicks) + (1.0 - weight) * model(wiki, self.links)).ln()
    }
}
