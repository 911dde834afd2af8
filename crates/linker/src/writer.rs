//! Writes an index file.

use std::fs;
use std::io::Write;

use dumpmill_task::{Error, IoContext, Output, Result};
use fst::raw::Builder;

use crate::format::{MAGIC, VERSION};

/// Where a title stands in the index.
#[derive(Clone, Copy, Default)]
pub struct TitleRef(u32);

/// An entity that an alias may mean.
pub struct Ranked {
    /// Its title.
    pub title: TitleRef,
    /// FEL's score.
    pub score: f64,
    /// Its share of the alias's uses.
    pub commonness: f64,
}

/// Takes all titles first, and then the aliases in the order of their bytes.
pub struct IndexWriter {
    file: Output,
    transducer: Builder<Output>,
    last: Last,
}

/// The alias before, whose key depends on the next one.
#[derive(Default)]
struct Last {
    alias: Vec<u8>,
    offset: u64,
    /// How many bytes it has in common with the one before it.
    shared: usize,
}

impl IndexWriter {
    /// Begins `file`. The transducer grows in `scratch`, which is removed at the end.
    pub fn new(mut file: Output, scratch: Output) -> Result<Self> {
        file.write_all(MAGIC)?;
        file.write_all(&VERSION.to_le_bytes())?;
        Ok(Self { file, transducer: Builder::new(scratch).map_err(write_error)?, last: Last::default() })
    }

    /// Stores a title.
    pub fn add_title(&mut self, title: &str) -> Result<TitleRef> {
        let offset =
            u32::try_from(self.file.position()).map_err(|_| Error::internal("over 4 GB of titles"))?;
        self.write_string(title).map(|()| TitleRef(offset))
    }

    fn write_string(&mut self, string: &str) -> Result<()> {
        self.file.write_all(&(string.len() as u32).to_le_bytes())?;
        Ok(self.file.write_all(string.as_bytes())?)
    }

    /// Enters the last alias's key, now that the `next` alias is known.
    fn advance(&mut self, next: &[u8]) -> Result<()> {
        let last = &mut self.last;
        let shared = last.alias.iter().zip(next).take_while(|(a, b)| a == b).count();
        if !last.alias.is_empty() {
            let key = &last.alias[..last.alias.len().min(last.shared.max(shared) + 1)];
            self.transducer.insert(key, last.offset).map_err(write_error)?;
        }
        next.clone_into(&mut last.alias);
        (last.offset, last.shared) = (self.file.position(), shared);
        Ok(())
    }

    /// Stores an alias. Candidates with equal scores keep their order.
    pub fn add_alias(&mut self, alias: &str, link_probability: f64, candidates: &mut [Ranked]) -> Result<()> {
        self.advance(alias.as_bytes())?;
        self.write_string(alias)?;
        candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
        self.file.write_all(&link_probability.to_le_bytes())?;
        self.file.write_all(&(candidates.len() as u32).to_le_bytes())?;
        for candidate in candidates {
            self.file.write_all(&candidate.score.to_le_bytes())?;
            self.file.write_all(&candidate.commonness.to_le_bytes())?;
            self.file.write_all(&candidate.title.0.to_le_bytes())?;
        }
        Ok(())
    }

    /// Completes the file.
    pub fn finish(mut self) -> Result<()> {
        self.advance(&[])?;
        let scratch = self.transducer.into_inner().map_err(write_error)?;
        let (path, offset) = (scratch.path().to_owned(), self.file.position());
        scratch.finish()?;
        self.file.append_file(&path)?;
        fs::remove_file(&path).in_file(&path)?;
        self.file.write_all(&offset.to_le_bytes())?;
        self.file.write_all(MAGIC)?;
        self.file.finish()
    }
}

fn write_error(error: fst::Error) -> Error {
    match error {
        fst::Error::Io(cause) => cause.into(),
        fst::Error::Fst(misuse) => Error::internal(misuse),
    }
}
