//! A whole file.

use std::path::{Path, PathBuf};

use bytes::Bytes;
use dumpmill_task::{Code, Error, IoContext, Result};
use rayon::prelude::*;
use serde::Serialize;

use crate::index::{Index, REINDEX};
use crate::wire::{Data, GLOBAL, HEADER, MAGIC, Reader, map};
use crate::{Counts, Dictionary, INDEX_SUFFIX, Role, Triples};

/// Parts up to this size have their checksums tested on opening. Larger ones would make a look-up slow.
const CHECKED_ON_OPENING: usize = 32 << 20;

/// An open HDT file.
pub struct Hdt {
    /// Its terms.
    pub dictionary: Dictionary,
    /// Its triples.
    pub triples: Triples,
    pub(crate) index: Option<Index>,
    path: PathBuf,
    header: Bytes,
    /// All that follows the header.
    body: Bytes,
    file_bytes: usize,
    pub(crate) trailing_bytes: usize,
    unchecked: Vec<Data>,
}

/// What a file holds.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Info {
    triples: u64,
    subjects: u64,
    predicates: u64,
    objects: u64,
    sections: Counts,
    order: &'static str,
    block_size: u64,
    bytes: usize,
    indexed: bool,
    header: String,
}

impl Hdt {
    /// Maps a file, and leaves its index aside.
    pub fn open(path: &Path) -> Result<Self> {
        map(path).and_then(|bytes| Self::read(path, bytes, CHECKED_ON_OPENING)).in_file(path)
    }

    /// [`Hdt::open`] with all data left to [`Hdt::check_large_parts`], so that only what is used is read.
    pub fn open_unchecked(path: &Path) -> Result<Self> {
        map(path).and_then(|bytes| Self::read(path, bytes, 0)).in_file(path)
    }

    /// Maps the file's index, if it has one.
    pub fn open_index(&mut self) -> Result<()> {
        match map(&self.index_path()) {
            Err(error) if error.code() == Code::NotFound => Ok(()),
            bytes => self.read_index(bytes.in_file(self.index_path())?, CHECKED_ON_OPENING),
        }
    }

    /// Reads a file's bytes, testing the checksums of its parts of up to `check_up_to` bytes.
    pub fn read(path: &Path, bytes: Bytes, check_up_to: usize) -> Result<Self> {
        if !bytes.starts_with(MAGIC) {
            return Err(Error::new(Code::WrongFormat, "this is not an HDT file")
                .remedy("Unpack it if it is compressed. If it is RDF, give it to `dumpmill hdt build`."));
        }
        let mut reader = Reader::new(bytes.clone(), check_up_to);
        reader.control(&GLOBAL)?;
        let length = reader.control(&HEADER)?.number("length");
        let length = length.ok_or_else(|| reader.fault("the header has no length"))?;
        let header = reader.take(length, HEADER.name)?;
        let body = bytes.slice(reader.offset..);
        let dictionary = Dictionary::read(&mut reader, &bytes)?;
        let triples = Triples::read(&mut reader, dictionary.counts())?;
        Ok(Self {
            dictionary,
            triples,
            index: None,
            path: path.to_owned(),
            header,
            body,
            file_bytes: bytes.len(),
            trailing_bytes: reader.rest().len(),
            unchecked: reader.unchecked,
        })
    }

    /// Reads the bytes of the file's index.
    pub fn read_index(&mut self, bytes: Bytes, check_up_to: usize) -> Result<()> {
        let index = Index::read(Reader::new(bytes, check_up_to), &self.triples);
        self.index = Some(self.in_index(index)?);
        Ok(())
    }

    /// Where the file is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The dictionary and the triples as they are stored.
    pub fn body(&self) -> &[u8] {
        &self.body
    }

    /// Tests the checksums that opening left out.
    pub fn check_large_parts(&self) -> Result<()> {
        self.unchecked.par_iter().try_for_each(Data::check).in_file(&self.path)?;
        self.in_index(self.index.iter().flat_map(|index| &index.unchecked).try_for_each(Data::check))
    }

    /// The file's sizes and header.
    pub fn info(&self) -> Info {
        let sections = self.dictionary.counts();
        let [subjects, predicates, objects] = Role::ALL.map(|role| sections.ids(role));
        Info {
            triples: self.triples.zs.len(),
            subjects,
            predicates,
            objects,
            sections,
            order: self.triples.order_name,
            block_size: self.dictionary.block_size(),
            bytes: self.file_bytes,
            indexed: self.index.is_some(),
            header: String::from_utf8_lossy(&self.header).into_owned(),
        }
    }

    pub(crate) fn in_index<T>(&self, result: Result<T>) -> Result<T> {
        result.map_err(|error| error.file(self.index_path()).remedy(REINDEX))
    }

    fn index_path(&self) -> PathBuf {
        let mut name = self.path.clone().into_os_string();
        name.push(INDEX_SUFFIX);
        name.into()
    }
}
