//! The Parquet tables.

use dumpmill_columnar::{Field, Kind, Rows, Schema, Table};
use dumpmill_task::{Result, Task};

use super::{Pack, for_each_kept};
use crate::graph;
use crate::plan::Options;

fn create<'a>(task: &'a Task, options: &Options, name: &str, fields: &[Field]) -> Result<Table<'a>> {
    Table::create(task, &options.output(name), Schema::new(fields)?)
}

fn count(name: &str) -> Field {
    Field::new(name, Kind::Int64)
}

pub fn push_wikidata(row: &mut Rows, item: u64) -> &mut Rows {
    if item == 0 { row.null() } else { row.text(&format!("Q{item}")) }
}

pub fn write_entities(task: &Task, options: &Options, pack: &Pack) -> Result<()> {
    let fields = [
        Field::nullable("id", Kind::Int32),
        Field::new("page_id", Kind::Int64),
        Field::new("title", Kind::Text),
        Field::nullable("wikidata_id", Kind::Text),
        count("in_links"),
        count("links"),
        count("clicks"),
        Field::new("pagerank", Kind::Float64),
    ];
    let mut table = create(task, options, "entities.parquet", &fields)?;
    for (standing, entity) in graph::standing(task)?.iter().zip(0..) {
        let (node, usage, row) = (pack.nodes.get(entity), pack.usage(entity), table.row()?);
        match pack.id(entity) {
            Some(id) => row.int32(id as i32),
            None => row.null(),
        };
        push_wikidata(row.int64(node.page_id).text(pack.nodes.title(entity)), node.wikidata);
        row.int64(standing.in_links as i64).int64(usage.links as i64).int64(usage.clicks as i64);
        row.float64(standing.page_rank);
    }
    table.finish()
}

pub fn write_aliases(task: &Task, options: &Options, _pack: &Pack) -> Result<()> {
    let fields = [
        Field::new("alias", Kind::Text),
        Field::new("spelling", Kind::Text),
        count("links"),
        count("phrases"),
        count("link_pages"),
        count("phrase_pages"),
        Field::new("link_probability", Kind::Float64),
        count("clicks"),
        count("searches"),
        Field::new("candidates", Kind::Int32),
    ];
    let mut table = create(task, options, "aliases.parquet", &fields)?;
    for_each_kept(task, |alias| {
        let row = table.row()?.text(&alias.text).text(&alias.spelling);
        for count in [alias.links, alias.phrases, alias.link_pages, alias.phrase_pages] {
            row.int64(count as i64);
        }
        row.float64(alias.link_probability()).int64(alias.clicks as i64).int64(alias.issued as i64);
        row.int32(alias.candidates.len() as i32);
        Ok(())
    })?;
    table.finish()
}

pub fn write_candidates(task: &Task, options: &Options, pack: &Pack) -> Result<()> {
    let fields = [
        Field::new("alias", Kind::Text),
        Field::new("entity_id", Kind::Int32),
        count("links"),
        count("titles"),
        count("clicks"),
        Field::new("commonness", Kind::Float64),
    ];
    let mut table = create(task, options, "candidates.parquet", &fields)?;
    for_each_kept(task, |alias| {
        for candidate in &alias.candidates {
            let row = table.row()?.text(&alias.text).int32(pack.candidate_id(candidate.entity) as i32);
            row.int64(candidate.links as i64).int64(candidate.titles as i64).int64(candidate.clicks as i64);
            row.float64(alias.commonness(candidate));
        }
        Ok(())
    })?;
    table.finish()
}

pub fn write_links(task: &Task, options: &Options, Pack { nodes, .. }: &Pack) -> Result<()> {
    let page = |name| Field::new(name, Kind::Int64);
    let fields = [page("source_page_id"), page("target_page_id"), Field::new("links", Kind::Int32)];
    let mut table = create(task, options, "links.parquet", &fields)?;
    let mut targets = Vec::new();
    graph::for_each_edges(task, |edges| {
        // A loop of their own lets these cache misses overlap.
        targets.clear();
        targets.extend(edges.iter().map(|edge| nodes.get(edge.target).page_id));
        for (edge, &target) in edges.iter().zip(&targets) {
            table.row()?.int64(nodes.get(edge.source).page_id).int64(target).int32(edge.links as i32);
        }
        Ok(())
    })?;
    table.finish()
}
