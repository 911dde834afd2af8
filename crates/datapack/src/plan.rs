//! What the tasks know of the plan. `ts/jobs/datapack/product.ts` has the other side.

use std::ops::Range;
use std::path::PathBuf;

use dumpmill_spill::Run;
use dumpmill_task::Task;
use serde::Deserialize;

pub const SCAN: &str = "scan";
pub const PROPS: &str = "datapack-props";
pub const QUERIES: &str = "datapack-queries";
pub const CATALOG: &str = "datapack-catalog";
pub const LINKS: &str = "datapack-links";
pub const GRAPH: &str = "datapack-graph";
pub const ALIASES: &str = "datapack-aliases";
pub const PHRASES: &str = "datapack-phrases";
pub const PRUNE: &str = "datapack-prune";
pub const TABLES: &str = "datapack-tables";
pub const FORMAT: &str = "datapack-format";
pub const JOIN: &str = "datapack-join";

/// What every stage after the scan is told.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Options {
    /// What the output files' names begin with.
    folder: String,
    /// The dump's database name, if it is known before the scan.
    pub dbname: Option<String>,
    pub keep_all: bool,
    pub keep_disambiguation: bool,
    pub ngram: bool,
    pub title_aliases: bool,
    pub min_count: u64,
    pub min_link_probability: f64,
    pub max_candidates: Option<usize>,
    pub export: Vec<Export>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Export {
    Jsonl,
    Ntriples,
}

impl Options {
    /// Where a task writes an output file.
    pub fn output(&self, name: &str) -> String {
        format!("out/{}{name}", self.folder)
    }
}

/// Share number `index` of `total` things that are cut into `shares`.
pub fn share(total: usize, index: usize, shares: usize) -> Range<usize> {
    total * index / shares..total * (index + 1) / shares
}

/// The file `name` of each task of a stage.
pub fn files_of(task: &Task, stage: &str, name: &str) -> Vec<PathBuf> {
    task.all_earlier(stage).iter().map(|earlier| earlier.path(name)).collect()
}

/// Those of [`files_of`] that fall to this task, which is of `own_stage`.
pub fn share_of_files(task: &Task, own_stage: &str, stage: &str, name: &str) -> Vec<PathBuf> {
    let tasks = share(task.stage_size(stage), task.index(), task.stage_size(own_stage));
    tasks.map(|index| task.earlier(stage, index).path(name)).collect()
}

/// This task's partition of the run file `name` of each task of a stage.
pub fn runs_for(task: &Task, stage: &str, name: &str) -> Vec<Run> {
    files_of(task, stage, name).into_iter().map(|path| Run { path, partition: task.index() }).collect()
}
