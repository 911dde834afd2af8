//! The table of every kind of task. It is the one place that knows all the jobs.

mod wiki;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use dumpmill_task::{Error, Outcome, Result, Task, checksum_folder};

/// Runs a task. A panic becomes an error, so that it cannot take the host process down.
pub fn run(task: &Task) -> Result<Outcome> {
    catch_unwind(AssertUnwindSafe(|| dispatch(task))).unwrap_or_else(|panic| {
        let message =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Error::internal(format_args!("{} panicked: {}", task.kind(), message.unwrap_or("no message"))))
    })
}

fn dispatch(task: &Task) -> Result<Outcome> {
    task.check()?;
    match task.kind().split_once('.').unwrap_or_default() {
        ("engine", "checksum") => task.finish(checksum_folder(task, &task.params::<PathBuf>()?)?),
        ("encode", name) => dumpmill_encode::run(name, task),
        ("input", "probe") => task.finish(dumpmill_input::probe(task, &task.params::<PathBuf>()?)?),
        ("wiki", "probe") => task.finish(dumpmill_mediawiki::probe(task, &task.params::<PathBuf>()?)?),
        ("wiki", "scan") => wiki::scan(task),
        ("datapack", function) => dumpmill_datapack::run(task, function),
        ("terms", "probe") => dumpmill_terms::probe(task),
        ("terms", "scan") => dumpmill_terms::scan_corpus(task),
        ("terms", "total") => dumpmill_terms::total(task),
        ("terms", "vocabulary") => dumpmill_terms::choose_vocabulary(task),
        ("terms", "weigh") => dumpmill_terms::weigh(task),
        ("terms", "write") => dumpmill_terms::write(task),
        ("text", "join") => dumpmill_text::join(task),
        ("hdt", name) => dumpmill_hdt::run(task, name),
        _ => Err(Error::internal(format_args!("there is no task of kind {}", task.kind()))),
    }
}
