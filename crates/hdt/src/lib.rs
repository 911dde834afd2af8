//! The tasks that build, index and query HDT files. `ts/jobs/hdt/stages.ts` lays them out.
//!
//! A build sorts twice, and an index once, all in the same three steps (see `ranges`): tasks write sorted runs,
//! one task cuts the keys into ranges of equal size, and a task for each range merges its part of every run.
//!
//! | Stage | Reads | Writes |
//! |---|---|---|
//! | `parse` | RDF | runs of terms, and triples of each run's own numbers |
//! | `dictionary` | a range of terms | those terms by section, and for each run their places |
//! | `sections` | the same terms | their text, in blocks that line up with the ranges before |
//! | `encode` | triples and places | runs of id triples |
//! | `triples` | a range of id triples | its stretch of each bitmap and sequence |
//! | `join` | all stretches | the file |

mod dictionary;
mod encode;
mod header;
mod index;
mod join;
mod parse;
mod query;
mod ranges;
mod rejects;
mod sections;
mod stretch;
mod triples;
mod tuples;

use std::path::PathBuf;

use dumpmill_task::{Error, Outcome, Result, Task};

pub use dumpmill_hdt_file::{Hdt, Matches};
pub use dumpmill_rdf::parse_term;
pub use query::{Pattern, find, next_terms};

/// Runs the task of kind `hdt.NAME`.
pub fn run(task: &Task, name: &str) -> Result<Outcome> {
    match name {
        "probe" => task.finish(dumpmill_rdf::probe(task, &task.params::<PathBuf>()?)?),
        "parse" => task.finish(parse::run(task)?),
        "rejects" => task.finish(rejects::run(task)?),
        "ranges" => task.finish(ranges::run(task)?),
        "dictionary" => task.finish(dictionary::run(task)?),
        "sections" => task.finish(sections::run(task)?),
        "encode" => task.finish(encode::run(task)?),
        "triples" => task.finish(triples::run(task)?),
        "join" => task.finish(join::run(task)?),
        "copy" => task.finish(join::copy(task)?),
        "index-scan" => task.finish(index::scan(task)?),
        "index-sort" => task.finish(index::sort(task)?),
        "index-join" => task.finish(index::join(task)?),
        "search" => task.finish(query::search(task)?),
        "verify" => task.finish(query::verify(task)?),
        _ => Err(Error::internal(format_args!("there is no task of kind hdt.{name}"))),
    }
}

/// The results of a stage's tasks, in order.
fn results<T: serde::de::DeserializeOwned>(task: &Task, stage: &str) -> Result<Vec<T>> {
    task.all_earlier(stage).iter().map(|earlier| earlier.result()).collect()
}
