//! What `--on-error skip` leaves out. A split's line numbers are known only once those before it are read.

use std::io::Write;
use std::path::PathBuf;

use dumpmill_input::Split;
use dumpmill_rdf::Reject;
use dumpmill_spill::{Run, RunWriter, varint};
use dumpmill_task::{Code, Error, Output, Result, Task};
use serde::{Deserialize, Serialize};

use crate::parse;

const FILE: &str = "rejects";

#[derive(Serialize, Deserialize)]
pub(crate) struct SplitLines {
    name: PathBuf,
    starts_file: bool,
    lines: u64,
}

impl SplitLines {
    pub fn new(split: &Split, lines: u64) -> Self {
        Self { name: split.name().to_owned(), starts_file: split.start == 0, lines }
    }
}

/// A parsing task's rejects.
pub(crate) struct Rejects(Option<RunWriter>);

impl Rejects {
    pub fn new(task: &Task) -> Result<Self> {
        Ok(Self(task.skips_errors().then(|| task.create(FILE)).transpose()?.map(RunWriter::new)))
    }

    pub fn push(&mut self, split: usize, reject: &Reject) -> Result<()> {
        let mut record = Vec::new();
        [split as u64, reject.line].into_iter().for_each(|number| varint::push(&mut record, number));
        record.extend_from_slice(reject.reason.as_bytes());
        self.0.iter_mut().try_for_each(|writer| writer.push(0, &reject.text, &record))
    }

    pub fn finish(self) -> Result<()> {
        self.0.map_or(Ok(()), RunWriter::finish)
    }
}

/// Writes the rejects file, if there are any: each line as it was, below a comment on its place and fault.
pub(crate) fn run(task: &Task) -> Result<()> {
    #[derive(Deserialize)]
    struct Parsed {
        splits: Vec<SplitLines>,
    }
    let name: String = task.params()?;
    let mut output: Option<Output> = None;
    let mut lines = 0;
    for earlier in task.all_earlier(parse::STAGE) {
        let Parsed { splits } = earlier.result()?;
        let mut lines_before = Vec::new();
        for split in &splits {
            lines_before.push(if split.starts_file { 0 } else { lines });
            lines = lines_before[lines_before.len() - 1] + split.lines;
        }
        let mut reader = Run { path: earlier.path(FILE), partition: 0 }.open()?;
        while let Some((text, mut record)) = reader.next_record()? {
            task.check()?;
            let (split, line) = (varint::take(&mut record) as usize, varint::take(&mut record));
            let fault = Error::new(Code::DamagedInput, String::from_utf8_lossy(record))
                .file(&splits[split].name)
                .at(format_args!("line {}", lines_before[split] + line));
            let output = match &mut output {
                Some(output) => output,
                None => output.insert(task.create(&format!("out/{name}"))?),
            };
            let comment = format!("# {fault}").replace(['\n', '\r'], " ");
            [comment.as_bytes(), b"\n", text, b"\n"].iter().try_for_each(|part| output.write_all(part))?;
            task.count("rejected", 1);
            task.tolerate(fault)?;
        }
    }
    output.map_or(Ok(()), Output::finish)
}
