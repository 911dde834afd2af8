//! Event logs to dense integer tables.
//!
//! `parse` reads splits into columns. It numbers keys afresh for each segment of its input, and deals
//! each segment's keys out to shards. `merge` finds the distinct keys of one shard. `number` puts one
//! dictionary's keys in order, and stores them as a [`Dictionary`]. A [`TableReader`] then gives the
//! columns with their final ids: to the Parquet and TSV tasks, or to the HDF5 writer in TypeScript.

mod dictionary;
mod layout;
mod parse;
mod store;
mod table;

pub use dictionary::{Dictionary, Entry};
use dumpmill_task::{Error, Outcome, Result, Task};
pub use table::TableReader;

/// Runs the task of kind `encode.name`.
pub fn run(name: &str, task: &Task) -> Result<Outcome> {
    match name {
        "probe" => parse::probe(task),
        "parse" => parse::parse(task),
        "merge" => dictionary::merge(task),
        "number" => dictionary::number(task),
        "parquet" => table::write_parquet(task),
        "tsv" => table::write_tsv(task),
        _ => Err(Error::internal(format_args!("there is no task of kind {}", task.kind()))),
    }
}
