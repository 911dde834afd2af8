//! The alias-entity datapack of a wiki.
//!
//! [`Extractor`] takes titles, links and text from the pass over the dump. The stages that [`run`] serves
//! then work on those alone:
//!
//! | Stage | Split by | Makes |
//! |---|---|---|
//! | `props`, `queries` | input | checked records of the optional sources, before the dump is read |
//! | `catalog` | | the entities in FEL's order, and where each title leads |
//! | `links` | pages | the link graph, and counts of alias and entity in ranges of aliases |
//! | `graph` | | each entity's link counts and PageRank |
//! | `aliases` | aliases | each alias with its candidates |
//! | `phrases` | pages | how often each alias occurs in the text |
//! | `prune` | aliases | the aliases that are kept, and the entities that they use |
//! | `tables` | files | the linker's index, the Parquet tables and the RDF |
//! | `format` | aliases, entities | pieces of the text files |
//! | `join` | files | the text files |

mod aliases;
mod catalog;
mod extract;
mod fingerprint;
mod graph;
mod links;
mod output;
mod page_record;
mod phrases;
mod plan;
mod sources;
mod store;
mod unresolved;

use dumpmill_task::{Error, Outcome, Result, Task};
pub use extract::{ExtractOptions, Extractor};

/// Runs a task of the datapack's stage `function`.
pub fn run(task: &Task, function: &str) -> Result<Outcome> {
    let options: plan::Options = task.params()?;
    match function {
        "props" => task.finish(sources::page_props::read(task, &options)?),
        "queries" => task.finish(sources::query_log::read(task)?),
        "catalog" => task.finish(catalog::build(task, &options)?),
        "links" => task.finish(links::count(task, &options)?),
        "graph" => task.finish(graph::measure(task)?),
        "aliases" => task.finish(aliases::gather(task, &options)?),
        "phrases" => task.finish(phrases::count(task)?),
        "prune" => task.finish(aliases::prune(task, &options)?),
        "tables" => task.finish(output::write_tables(task, &options)?),
        "format" => task.finish(output::write_pieces(task, &options)?),
        "join" => task.finish(output::join_pieces(task, &options)?),
        _ => Err(Error::internal(format_args!("the datapack has no stage {function}"))),
    }
}
