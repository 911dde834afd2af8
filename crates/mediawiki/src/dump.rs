use std::collections::HashMap;
use std::iter::{Chain, Once, once};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use dumpmill_columnar::{ParquetFile, is_parquet};
use dumpmill_input::{Chunk, Chunks, Codec, Probe, Split};
use dumpmill_site::{Site, SiteInfo};
use dumpmill_task::{IoContext, Result, Task, map_ordered, map_ordered_large};
use serde::{Deserialize, Serialize};

use crate::xml::{self, PageFraming};
use crate::{Header, Page, repacked};

/// A split of a dump, with what the planner learnt of its file.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Part {
    /// The range to read.
    #[serde(flatten)]
    pub split: Split,
    /// The file's header. That of a pipe is not known beforehand.
    pub header: Option<Header>,
    /// Whether the file is Parquet from `dumpmill repack`.
    #[serde(default)]
    pub repacked: bool,
    /// Whether the file holds early revisions of a page whose history goes on in the next file.
    #[serde(default)]
    pub superseded: bool,
}

/// What the planner must know of a dump file.
#[derive(Serialize)]
pub struct DumpProbe {
    #[serde(flatten)]
    file: Probe,
    header: Header,
    repacked: bool,
}

/// Reads the header of the regular file at `path`.
pub fn probe(task: &Task, path: &Path) -> Result<DumpProbe> {
    if is_parquet(path)? {
        let header = repacked::header(&ParquetFile::open(path)?).in_file(path)?;
        return Ok(DumpProbe {
            file: Probe { codec: Codec::Plain, splittable: true },
            header,
            repacked: true,
        });
    }
    let mut chunks = Chunks::open(task, &Split::start_of(path), PageFraming)?;
    let header = chunks.next().transpose()?.as_ref().map(xml::header).transpose().in_file(path)?;
    Ok(DumpProbe { file: chunks.decoded().probe(), header: header.unwrap_or_default(), repacked: false })
}

type XmlChunks<'a> = Chain<Once<Result<Chunk>>, Chunks<'a, PageFraming>>;

enum Source<'a> {
    Xml(Box<XmlChunks<'a>>),
    Repacked(Arc<ParquetFile>),
    Empty,
}

/// An open [`Part`].
pub struct Dump<'a> {
    task: &'a Task,
    part: &'a Part,
    source: Source<'a>,
    /// The file's header.
    pub header: Header,
    /// The wiki's settings.
    pub site: Arc<Site>,
}

impl<'a> Dump<'a> {
    /// Opens a part. `language` overrides the one in its header.
    pub fn open(task: &'a Task, part: &'a Part, language: Option<&str>) -> Result<Self> {
        let mut header = part.header.clone();
        let source = if part.repacked {
            Source::Repacked(shared_footer(task, &part.split.path)?)
        } else {
            let mut chunks = Chunks::open(task, &part.split, PageFraming)?;
            match chunks.next().transpose()? {
                None => Source::Empty,
                Some(first) => {
                    if header.is_none() && first.starts_file {
                        header = Some(xml::header(&first).in_file(part.split.name())?);
                    }
                    Source::Xml(Box::new(once(Ok(first)).chain(chunks)))
                }
            }
        };
        let header = header.unwrap_or_default();
        let lang = language.map(str::to_owned).or_else(|| header.site.lang.clone());
        let site = Arc::new(Site::new(&SiteInfo { lang, ..header.site.clone() }));
        Ok(Self { task, part, source, header, site })
    }

    /// Runs `map` on the pool for each batch, and gives the results to `sink` in order. The reading stops
    /// early once `is_done`.
    pub fn map<T: Send>(
        self,
        map: impl Fn(Batch<'_>) -> Result<T> + Sync,
        sink: impl FnMut(T) -> Result<()>,
        is_done: impl Fn() -> bool,
    ) -> Result<()> {
        let (task, split, site) = (self.task, &self.part.split, &*self.site);
        let map = |content: Content<'_>| map(Batch { task, name: split.name(), site, content });
        match self.source {
            Source::Empty => Ok(()),
            Source::Xml(mut chunks) => {
                let chunks = std::iter::from_fn(|| if is_done() { None } else { chunks.next() });
                map_ordered(task, chunks, |chunk| map(Content::Xml(&chunk)), sink)
            }
            Source::Repacked(file) => {
                let groups = file.groups_in(split.start..split.end.unwrap_or(u64::MAX));
                let largest = groups.iter().map(|&group| file.unpacked_bytes(group)).max().unwrap_or(0);
                let groups = groups.into_iter().take_while(|_| !is_done());
                let groups = groups.inspect(|&group| task.advance(file.stored_bytes(group))).map(Ok);
                map_ordered_large(
                    task,
                    2 * largest,
                    groups,
                    |group| map(Content::Repacked(&file, group)),
                    sink,
                )
            }
        }
    }
}

/// The footer of a huge file takes a while to parse, so its tasks share it.
fn shared_footer(task: &Task, path: &Path) -> Result<Arc<ParquetFile>> {
    let footers = task.shared("footers", || Ok(Mutex::<HashMap<PathBuf, Arc<ParquetFile>>>::default()))?;
    let mut footers = footers.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(footer) = footers.get(path) {
        return Ok(footer.clone());
    }
    let footer = Arc::new(ParquetFile::open(path)?);
    footers.insert(path.to_owned(), footer.clone());
    Ok(footer)
}

enum Content<'a> {
    Xml(&'a Chunk),
    Repacked(&'a ParquetFile, usize),
}

/// A run of pages that one thread parses.
pub struct Batch<'a> {
    task: &'a Task,
    name: &'a Path,
    site: &'a Site,
    content: Content<'a>,
}

impl Batch<'_> {
    /// Visits each page that can be read. The others are errors, or are listed under `--on-error skip`.
    pub fn for_each(&self, visit: impl FnMut(&Page<'_>) -> Result<()>) -> Result<()> {
        let tolerate = |fault: dumpmill_task::Error| self.task.tolerate(fault.file(self.name));
        match self.content {
            Content::Xml(chunk) => xml::for_each_page(chunk, self.site, tolerate, visit),
            Content::Repacked(file, group) => repacked::for_each_page(file, group, tolerate, visit),
        }
    }
}
