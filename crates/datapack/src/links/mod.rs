//! Resolves links, titles and clicks to entities, and counts them by alias.

mod forms;
mod resolver;
mod uses;

use std::io::Write;

use dumpmill_spill::{Counter, RunWriter, varint};
use dumpmill_task::{Result, Task, map_ordered};
pub use forms::{LONGEST_ANCHOR, bare_form};
use resolver::{Resolved, Resolver};
pub use uses::{Extra, Key, Sums};

use crate::catalog::{self, SOURCES_FILE, Summary, TITLES_FILE, title_aliases_file};
use crate::extract::{Extracted, LINKS_FILE};
use crate::fingerprint::{FingerprintMap, Slot};
use crate::plan::{CATALOG, LINKS, Options, QUERIES, SCAN, share, share_of_files};
use crate::sources::query_log::QUERIES_FILE;
use crate::store::{BlockWriter, Column, read_blocks};

/// Sorted [`Key`]s with their [`Sums`], in a partition for each range of aliases.
pub const COUNTS_FILE: &str = "counts";
/// [`crate::graph::Edge`]s in the dump's order, each page's by target.
pub const EDGES_FILE: &str = "edges";
/// [`Extra`]s.
pub const EXTRAS_FILE: &str = "extras";
/// A block for each block of text. For each article it has a 0 if the page is to be passed over, and
/// otherwise a 1 and a string of fingerprints: the aliases of its links outside the text.
pub const ASIDES_FILE: &str = "asides";

const LEAST_COUNTER_BYTES: usize = 4 << 20;

pub fn count(task: &Task, options: &Options) -> Result<()> {
    let catalog = task.earlier(CATALOG, 0);
    let slots = Column::<Slot>::open(&catalog.path(TITLES_FILE))?;
    let table_bytes = FingerprintMap::bytes_for(slots.len());
    let titles = task.shared("datapack.titles", move || {
        task.require_memory(table_bytes, "the wiki's titles")?;
        let mut titles = FingerprintMap::with_capacity(slots.len())?;
        titles.merge(&slots, |_, new| new);
        Ok(titles)
    })?;
    let resolver = Resolver { task, titles: &titles, ngram: options.ngram };

    let mut counter = Counter::new(task, task.memory_beside(table_bytes).max(LEAST_COUNTER_BYTES));
    let (mut edges, mut extras) = (task.create(EDGES_FILE)?, task.create(EXTRAS_FILE)?);
    let mut asides = BlockWriter::create(task, ASIDES_FILE)?;
    let mut keep = |resolved: Resolved| {
        edges.write_all(bytemuck::cast_slice(&resolved.edges))?;
        extras.write_all(bytemuck::cast_slice(&resolved.extras))?;
        resolved.asides.iter().try_for_each(|block| asides.block(block))?;
        resolved.uses.runs().try_for_each(|run| counter.add_all(run))
    };

    let sources = Column::<u32>::open(&catalog.path(SOURCES_FILE))?;
    let first_scan = share(task.stage_size(SCAN), task.index(), task.stage_size(LINKS)).start;
    let mut next: usize = Extracted::all(task)?[..first_scan].iter().map(|scan| scan.articles).sum();
    let blocks = read_blocks(task, share_of_files(task, LINKS, SCAN, LINKS_FILE)).map(|block| {
        let (block, first) = (block?, next);
        next += resolver::articles_in(&block).count();
        Ok((block, &sources[first..next]))
    });
    map_ordered(task, blocks, |(block, sources)| Ok(resolver.links(&block, sources)), &mut keep)?;
    if options.title_aliases {
        let blocks = read_blocks(task, vec![catalog.path(&title_aliases_file(task.index()))]);
        map_ordered(task, blocks, |block| Ok(resolver.titles(&block)), &mut keep)?;
    }
    if task.stage_size(QUERIES) > 0 {
        let site = catalog::site(task)?;
        let blocks = read_blocks(task, share_of_files(task, LINKS, QUERIES, QUERIES_FILE));
        map_ordered(task, blocks, |block| Ok(resolver.queries(&block, &site)), &mut keep)?;
    }
    edges.finish()?;
    extras.finish()?;
    asides.finish()?;
    write_counts(task, counter, &catalog.result::<Summary>()?.splitters)
}

fn write_counts(task: &Task, counter: Counter<'_, { Sums::LEN }>, splitters: &[String]) -> Result<()> {
    let mut writer = RunWriter::new(task.create(COUNTS_FILE)?);
    let (mut totals, mut range, mut value) = (counter.finish()?, 0, Vec::new());
    while let Some((key, sums)) = totals.next_total()? {
        task.check()?;
        // No alias holds the zero that ends it in a key, so all keys of one alias fall in one range.
        while splitters.get(range).is_some_and(|splitter| splitter.as_bytes() <= key) {
            writer.flush(range)?;
            range += 1;
        }
        value.clear();
        sums.into_iter().for_each(|sum| varint::push(&mut value, sum));
        writer.push(range, key, &value)?;
    }
    writer.finish()
}
