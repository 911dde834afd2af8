use std::io::{self, BufRead, Read};
use std::path::{Path, PathBuf};

use dumpmill_columnar::is_parquet;
use dumpmill_input::{Codec, Decoded, Probe};
use dumpmill_task::{Code, IoContext, Outcome, Result, Task};
use serde::Serialize;

use super::Format;

const HEAD_BYTES: u64 = 4 << 10;

#[derive(Serialize)]
struct CorpusProbe {
    #[serde(flatten)]
    file: Option<Probe>,
    /// Plain text and CSV do not show themselves.
    format: Option<Format>,
}

/// Tells a regular file's format, or that of standard input, by its first bytes.
pub fn probe(task: &Task) -> Result<Outcome> {
    let path: PathBuf = task.params()?;
    if path.as_os_str() == "-" {
        // What is only looked at stays in the process's buffer for the scan.
        let mut input = io::stdin().lock();
        let head = input.fill_buf()?;
        let format = if head.starts_with(b"BZh") { Some(Format::Dump) } else { format_of(head) };
        return task.finish(CorpusProbe { file: None, format });
    }
    if is_parquet(&path)? {
        let file = Some(Probe { codec: Codec::Plain, splittable: true });
        return task.finish(CorpusProbe { file, format: Some(parquet_format(task, &path)?) });
    }
    let mut decoded = Decoded::peek(task, &path)?;
    let mut head = Vec::new();
    decoded.by_ref().take(HEAD_BYTES).read_to_end(&mut head).in_file(&path)?;
    task.finish(CorpusProbe { file: Some(decoded.probe()), format: format_of(&head) })
}

fn parquet_format(task: &Task, path: &Path) -> Result<Format> {
    match dumpmill_mediawiki::probe(task, path) {
        Err(error) if error.code() == Code::WrongFormat => Ok(Format::Parquet),
        probed => probed.map(|_| Format::Dump),
    }
}

fn format_of(head: &[u8]) -> Option<Format> {
    match head.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(head).trim_ascii_start() {
        [b'{', ..] => Some(Format::Jsonl),
        start @ [b'<', ..] if memchr::memmem::find(start, b"<mediawiki").is_some() => Some(Format::Dump),
        _ => None,
    }
}
