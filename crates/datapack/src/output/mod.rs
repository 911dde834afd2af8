//! Writes the datapack's files.
//!
//! Text is formatted in pieces, a task for each range, and the pieces are then joined. Tables and the index
//! are written from the same records by a task each, so that their bytes do not depend on the ranges.

mod fel;
mod index;
mod jsonl;
mod ntriples;
mod pack;
mod redirects;
mod tables;

use std::io::Write;

use dumpmill_task::{Output, Result, Task, map_ordered};
pub use fel::fel_count;
use pack::Pack;
pub use redirects::write_redirects;

use crate::aliases::{ALIASES_FILE, Alias, for_each_alias};
use crate::plan::{Export, FORMAT, JOIN, Options, PRUNE, TABLES, files_of};
use crate::store::read_blocks;

/// Appends an alias's lines to a file's piece.
type Format = fn(&Pack, &Alias, &mut Vec<u8>) -> Result<()>;

/// Writes one or more output files.
type Writer = fn(&Task, &Options, &Pack) -> Result<()>;

/// The text files that follow the order of the aliases.
fn alias_files(options: &Options) -> Vec<(&'static str, Format)> {
    let mut files: Vec<(_, Format)> = vec![
        ("features.dat", fel::write_features),
        ("alias-entity-counts.tsv", fel::write_pairs),
        ("alias-entity-counts.dat", fel::write_grouped),
    ];
    if options.export.contains(&Export::Jsonl) {
        files.push(("aliases.jsonl", jsonl::write_alias));
    }
    files
}

/// Formats the task's range of aliases, and its range of entities.
pub fn write_pieces(task: &Task, options: &Options) -> Result<()> {
    let (pack, files) = (Pack::open(task)?, alias_files(options));
    let mut outputs = files.iter().map(|(name, _)| task.create(name)).collect::<Result<Vec<_>>>()?;
    let format = |block: Vec<u8>| {
        let mut pieces: Vec<_> = files.iter().map(|_| Vec::with_capacity(2 * block.len())).collect();
        let mut clamped = 0;
        for_each_alias(&block, |alias| {
            clamped += fel::count_clamped(&pack, alias);
            files.iter().zip(&mut pieces).try_for_each(|((_, write), piece)| write(&pack, alias, piece))
        })?;
        task.count("datapack.clamped", clamped);
        Ok(pieces)
    };
    let blocks = read_blocks(task, vec![task.earlier(PRUNE, task.index()).path(ALIASES_FILE)]);
    map_ordered(task, blocks, format, |pieces| {
        outputs.iter_mut().zip(pieces).try_for_each(|(output, piece)| Ok(output.write_all(&piece)?))
    })?;
    outputs.into_iter().try_for_each(Output::finish)?;
    fel::write_ids(task, &pack)?;
    fel::write_by_entity(task, &pack)
}

/// Writes the task's share of the files that are not made in pieces.
pub fn write_tables(task: &Task, options: &Options) -> Result<()> {
    // The slowest come first.
    let writers: [Writer; 6] = [
        index::write,
        ntriples::write,
        tables::write_links,
        tables::write_aliases,
        tables::write_candidates,
        tables::write_entities,
    ];
    let pack = Pack::open(task)?;
    let mut own = writers.into_iter().skip(task.index()).step_by(task.stage_size(TABLES));
    own.try_for_each(|write| write(task, options, &pack))
}

/// Makes the task's share of the text files from their pieces.
pub fn join_pieces(task: &Task, options: &Options) -> Result<()> {
    let names =
        alias_files(options).into_iter().map(|(name, _)| name).chain([fel::BY_ENTITY_FILE, fel::IDS_FILE]);
    for name in names.skip(task.index()).step_by(task.stage_size(JOIN)) {
        let mut output = task.create(&options.output(name))?;
        files_of(task, FORMAT, name)
            .iter()
            .try_for_each(|piece| task.check().and_then(|()| output.append_file(piece)))?;
        output.finish()?;
    }
    Ok(())
}

/// Visits all the aliases that are kept, in order.
fn for_each_kept(task: &Task, mut visit: impl FnMut(&mut Alias) -> Result<()>) -> Result<()> {
    read_blocks(task, files_of(task, PRUNE, ALIASES_FILE))
        .try_for_each(|block| for_each_alias(&block?, &mut visit))
}
