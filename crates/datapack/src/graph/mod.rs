//! What the link graph says of each entity.

mod page_rank;

use bytemuck::{Pod, Zeroable};
use dumpmill_task::{Result, Task};

use crate::links::{EDGES_FILE, EXTRAS_FILE, Extra};
use crate::plan::{GRAPH, LINKS, files_of};
use crate::store::{Column, Nodes, write_column};

const USAGE_FILE: &str = "usage";
const STANDING_FILE: &str = "standing";

/// The links from one article to one entity.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Edge {
    pub source: u32,
    pub target: u32,
    pub links: u32,
}

/// FEL's counts for an entity.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Usage {
    /// LET, with the titles that count as links.
    pub links: u64,
    /// QEF.
    pub clicks: u64,
}

/// An entity's place in the graph.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Standing {
    /// The articles that link to it.
    pub in_links: u64,
    pub page_rank: f64,
}

pub fn usage(task: &Task) -> Result<Column<Usage>> {
    Column::open(&task.earlier(GRAPH, 0).path(USAGE_FILE))
}

pub fn standing(task: &Task) -> Result<Column<Standing>> {
    Column::open(&task.earlier(GRAPH, 0).path(STANDING_FILE))
}

/// Visits all edges in the dump's order, some thousands at a time.
pub fn for_each_edges(task: &Task, mut visit: impl FnMut(&[Edge]) -> Result<()>) -> Result<()> {
    for path in files_of(task, LINKS, EDGES_FILE) {
        Column::open(&path)?
            .chunks(1 << 14)
            .try_for_each(|edges| task.check().and_then(|()| visit(edges)))?;
    }
    Ok(())
}

pub fn measure(task: &Task) -> Result<()> {
    let entities = Nodes::open(task)?.entities;
    let held = entities * (size_of::<u64>() + page_rank::BYTES_PER_ENTITY);
    task.require_memory(held, "the entities' counts")?;

    // One array, so that an edge costs one cache miss.
    let mut counts = vec![(Usage::zeroed(), 0u32, 0u32); entities];
    let mut out_degrees = vec![0u32; entities];
    for_each_edges(task, |edges| {
        for edge in edges {
            let (usage, in_links, in_degree) = &mut counts[edge.target as usize];
            usage.links += u64::from(edge.links);
            *in_links += 1;
            // Disambiguation pages are sources, but have no rank to hand on.
            if let Some(out_degree) = out_degrees.get_mut(edge.source as usize) {
                *out_degree += 1;
                *in_degree += 1;
            }
        }
        Ok(())
    })?;
    for path in files_of(task, LINKS, EXTRAS_FILE) {
        for extra in Column::<Extra>::open(&path)?.iter() {
            let usage = &mut counts[extra.entity as usize].0;
            usage.links += u64::from(extra.titles);
            usage.clicks += extra.clicks;
        }
    }
    write_column(task, USAGE_FILE, counts.iter().map(|count| count.0))?;

    let (in_links, in_degrees): (Vec<u32>, Vec<u32>) =
        counts.into_iter().map(|count| (count.1, count.2)).unzip();
    let ranks = page_rank::compute(task, in_degrees, &out_degrees, task.memory().saturating_sub(held))?;
    let standing = |(in_links, page_rank): (u32, f64)| Standing { in_links: in_links.into(), page_rank };
    write_column(task, STANDING_FILE, in_links.into_iter().zip(ranks).map(standing))
}
