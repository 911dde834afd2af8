//! Reads an index file in place.

use std::fs::File;
use std::ops::Range;
use std::path::{Path, PathBuf};

use dumpmill_task::{Code, Error, IoContext, Result};
use fst::raw::Fst;
use memmap2::Mmap;

use crate::format::{CANDIDATE_BYTES, INDEX_FILE, MAGIC, VERSION};

const REBUILD: &str = "Copy the datapack again, or make it anew with dumpmill datapack.";

/// A mapped index. Opening reads its first and last bytes and no others.
pub struct Index {
    path: PathBuf,
    bytes: Mmap,
    transducer: Range<usize>,
}

/// What is stored for one alias.
#[derive(Clone, Copy)]
pub(crate) struct Entry<'a> {
    pub alias: &'a [u8],
    pub link_probability: f64,
    pub candidates: &'a [[u8; CANDIDATE_BYTES]],
}

#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    pub score: f64,
    pub commonness: f64,
    title: u32,
}

impl Entry<'_> {
    #[inline]
    pub fn best(&self) -> Option<Candidate> {
        let (score, rest) = self.candidates.first()?.split_first_chunk()?;
        let (commonness, title) = rest.split_first_chunk()?;
        Some(Candidate {
            score: f64::from_le_bytes(*score),
            commonness: f64::from_le_bytes(*commonness),
            title: u32::from_le_bytes(*title.first_chunk()?),
        })
    }
}

impl Index {
    /// Opens the index in a datapack's folder, or in the folder that `build` wrote.
    pub fn open(folder: &Path) -> Result<Self> {
        let places = [folder.join(INDEX_FILE), folder.join("datapack").join(INDEX_FILE)];
        let path = places.into_iter().find(|path| path.is_file()).ok_or_else(|| {
            Error::new(Code::NotFound, format_args!("this is not a folder with a datapack's {INDEX_FILE}"))
                .file(folder)
                .remedy("Give the folder that dumpmill datapack or dumpmill build wrote.")
        })?;
        let file = File::open(&path).in_file(&path)?;
        // SAFETY: dumpmill replaces an index by renaming, and never changes one in place.
        let bytes = unsafe { Mmap::map(&file) }.in_file(&path)?;
        let transducer = find_transducer(&bytes).in_file(&path)?;
        let index = Self { path, bytes, transducer };
        index.transducer()?;
        Ok(index)
    }

    pub(crate) fn transducer(&self) -> Result<Fst<&[u8]>> {
        let bytes = self.bytes.get(self.transducer.clone());
        bytes.and_then(|bytes| Fst::new(bytes).ok()).ok_or_else(|| self.damaged())
    }

    /// How many aliases there are.
    pub fn aliases(&self) -> Result<usize> {
        Ok(self.transducer()?.len())
    }

    #[inline]
    pub(crate) fn entry(&self, offset: u64) -> Result<Entry<'_>> {
        let read = || {
            let (alias, rest) = self.string_at(offset as usize)?;
            let (probability, rest) = rest.split_first_chunk()?;
            let (count, rest) = rest.split_first_chunk()?;
            let candidates = rest.as_chunks().0.get(..u32::from_le_bytes(*count) as usize)?;
            Some(Entry { alias, link_probability: f64::from_le_bytes(*probability), candidates })
        };
        read().ok_or_else(|| self.damaged())
    }

    #[inline]
    pub(crate) fn title(&self, candidate: &Candidate) -> Result<&str> {
        let title = self.string_at(candidate.title as usize);
        title.and_then(|(title, _)| std::str::from_utf8(title).ok()).ok_or_else(|| self.damaged())
    }

    /// Asks memory for a title that will soon be wanted.
    #[inline]
    pub(crate) fn fetch_title(&self, candidate: &Candidate) {
        prefetch_index::prefetch_index(&self.bytes, candidate.title as usize);
    }

    /// A string, and all that follows it.
    #[inline]
    fn string_at(&self, offset: usize) -> Option<(&[u8], &[u8])> {
        let (length, rest) = self.bytes.get(offset..)?.split_first_chunk()?;
        rest.split_at_checked(u32::from_le_bytes(*length) as usize)
    }

    #[cold]
    pub(crate) fn damaged(&self) -> Error {
        Error::new(Code::DamagedInput, "the index is damaged").file(&self.path).remedy(REBUILD)
    }
}

fn find_transducer(bytes: &[u8]) -> Result<Range<usize>> {
    let Some((version, _)) = bytes.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk) else {
        return Err(Error::new(Code::WrongFormat, "this is not an index that dumpmill wrote").remedy(REBUILD));
    };
    let version = u32::from_le_bytes(*version);
    if version > VERSION {
        let reason = format_args!("the index has format {version}, and this dumpmill reads up to {VERSION}");
        return Err(Error::new(Code::NewerFormat, reason).remedy("Upgrade dumpmill."));
    }
    let footer = bytes.strip_suffix(MAGIC).and_then(<[u8]>::split_last_chunk);
    let (before, start) =
        footer.ok_or_else(|| Error::new(Code::TruncatedInput, "the index is cut short").remedy(REBUILD))?;
    Ok(u64::from_le_bytes(*start) as usize..before.len())
}
