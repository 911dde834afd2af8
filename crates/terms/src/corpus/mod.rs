//! Corpora other than dumps.

mod csv;
mod files;
mod json;
mod lines;
mod parquet;
mod probe;

use std::fmt::Display;

use dumpmill_input::Split;
use dumpmill_scan::Dropped;
use dumpmill_site::Site;
use dumpmill_task::{Code, Error, Outcome, Result, Task};
use serde::{Deserialize, Serialize};

pub use probe::probe;

use crate::TermsOptions;
use crate::scan::{Counting, Documents, Products, ScanResult, Source};

/// About how much text a worker takes at a time.
const BATCH_BYTES: usize = 512 << 10;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Format {
    Dump,
    Jsonl,
    Csv,
    Parquet,
    /// A file is a document.
    Text,
    /// A line is a document.
    Lines,
}

/// A split, with what the planner knows of its file.
#[derive(Deserialize)]
struct Part {
    #[serde(flatten)]
    split: Split,
    format: Format,
    bytes: Option<usize>,
    /// A text file's path below the folder that the user named.
    name: Option<String>,
}

/// A field of the records. One that the user has not named may be missing.
#[derive(Deserialize)]
struct FieldName {
    name: String,
    required: bool,
}

/// The options that name the fields, in their order here.
const FIELD_OPTIONS: [&str; 3] = ["--text-field", "--title-field", "--id-field"];

#[derive(Deserialize)]
struct Params {
    terms: TermsOptions,
    fields: [FieldName; 3],
}

struct Corpus<'a> {
    task: &'a Task,
    params: &'a Params,
    counting: &'a Counting<'a>,
}

/// Counts the terms of the documents in the task's splits.
pub fn scan_corpus(task: &Task) -> Result<Outcome> {
    let params: Params = task.params()?;
    if let Some(language) =
        params.terms.language.as_deref().filter(|language| !Site::knows_language(language))
    {
        return Err(Error::new(Code::Usage, format_args!("\"{language}\" is not a known language code"))
            .remedy("Give --lang a code such as en, de or pt-br."));
    }
    let counting = Counting::new(task, &params.terms)?;
    let corpus = Corpus { task, params: &params, counting: &counting };
    let parts: Vec<Part> = task.splits()?;
    for parts in parts.chunk_by(|a, b| a.format == Format::Text && b.format == Format::Text) {
        match &parts[0] {
            _ if counting.is_full() => break,
            Part { format: Format::Text, .. } => corpus.read_files(parts)?,
            Part { format: Format::Csv, split, .. } => corpus.read_csv(split)?,
            Part { format: Format::Parquet, split, .. } => corpus.read_parquet(split)?,
            Part { format, split, .. } => corpus.read_lines(split, *format == Format::Jsonl)?,
        }
    }
    task.finish(ScanResult { products: Products { terms: counting.finish()? } })
}

impl<'a> Corpus<'a> {
    /// A sealed batch of the documents that `fill` adds.
    fn batch(&self, fill: impl FnOnce(&mut Documents<'a>) -> Result<()>) -> Result<Documents<'a>> {
        let mut documents = self.counting.documents("en");
        fill(&mut documents)?;
        documents.seal();
        Ok(documents)
    }

    fn add(&self, documents: &mut Documents<'_>, source: Source<'_>) -> Result<()> {
        let name = [&source.title, &source.id].into_iter().find(|name| !name.is_empty());
        if self.params.terms.filters.samples(name.unwrap_or(&source.text)) {
            return documents.add(source);
        }
        documents.leave_out(Dropped::NAMES[Dropped::Sample as usize]);
        Ok(())
    }

    /// Ends the reading once a limit has been reached.
    fn until_full<T>(&self, mut items: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
        std::iter::from_fn(move || if self.counting.is_full() { None } else { items.next() })
    }

    /// Where each field is among a table's columns. Case counts only where it must.
    fn find_columns(&self, names: &[String]) -> Result<[Option<usize>; 3]> {
        let places = self.params.fields.each_ref().map(|field| {
            let exact = names.iter().position(|name| *name == field.name);
            exact.or_else(|| names.iter().position(|name| name.eq_ignore_ascii_case(&field.name)))
        });
        match self.first_missing(places.map(|place| place.is_some())) {
            Some(field) => Err(self.missing_field(field, "column", &names[..names.len().min(50)])),
            None => Ok(places),
        }
    }

    fn first_missing(&self, found: [bool; 3]) -> Option<usize> {
        (0..found.len()).find(|&field| self.params.fields[field].required && !found[field])
    }

    fn missing_field(&self, field: usize, noun: &str, names: &[String]) -> Error {
        let (name, option) = (&self.params.fields[field].name, FIELD_OPTIONS[field]);
        let names: Vec<_> = names.iter().map(|name| format!("\"{name:.40}\"")).collect();
        Error::new(Code::WrongFormat, format_args!("there is no {noun} \"{name}\""))
            .remedy(format_args!("Name the right one with {option}. The {noun}s are: {}.", names.join(", ")))
    }
}

fn bad_record(reason: impl Display) -> Error {
    Error::new(Code::DamagedInput, reason)
        .remedy("Correct the record, or pass --on-error skip to leave it out.")
}

fn decode(bytes: &[u8]) -> Result<&str> {
    simdutf8::basic::from_utf8(bytes).map_err(|_| {
        Error::new(Code::DamagedInput, "the text is not valid UTF-8")
            .remedy("Save the file again as UTF-8, or pass --on-error skip to leave the document out.")
    })
}

/// A document from a table's cells: text, title and id.
fn source_of([text, title, id]: [&[u8]; 3]) -> Result<Source<'_>> {
    Ok(Source {
        text: decode(text)?.into(),
        title: decode(title)?.trim().into(),
        id: decode(id)?.trim().into(),
    })
}
