//! The output files.

mod matrix;
mod npz;
mod tables;

use dumpmill_task::{Outcome, Result, Task};

use crate::options::stage;
use crate::vocabulary::Chosen;
use crate::weigh::Matrix;
use crate::{TermsOptions, settings};

/// What a writing task works from.
struct Writing<'a> {
    task: &'a Task,
    options: TermsOptions,
    chosen: Chosen,
}

impl Writing<'_> {
    /// The name in the task's folder of an output file.
    fn name(&self, file: &str) -> String {
        format!("out/{}{file}", self.options.folder)
    }
}

/// The largest come first, so that they begin first.
const FILES: [fn(&Writing<'_>) -> Result<()>; 7] = [
    |writing| matrix::write(writing, Matrix::Tfidf),
    tables::write_term_stats,
    |writing| matrix::write(writing, Matrix::Counts),
    tables::write_dictionary,
    tables::write_vocabulary,
    tables::write_documents,
    |writing| {
        let Writing { task, options, chosen } = writing;
        let language = chosen.language.as_ref().map(|(language, _)| language.as_str());
        let output = task.create(&writing.name("settings.json"))?;
        settings::write_settings(task, options, (chosen.documents, language), output)
    },
];

/// Writes the task's share of the files.
pub fn write(task: &Task) -> Result<Outcome> {
    let writing = Writing { task, options: task.params()?, chosen: Chosen::read(task)? };
    if writing.options.matrix_format.is_some() {
        let mut share = FILES.iter().skip(task.index()).step_by(task.stage_size(stage::WRITE));
        share.try_for_each(|write| write(&writing))?;
    } else {
        tables::write_term_stats(&writing)?;
    }
    task.finish(())
}
