//! What `documents.parquet` will say of each document.

use std::borrow::Cow;

use dumpmill_spill::varint;

pub(crate) const LISTING_FILE: &str = "terms.documents";

/// A document as a source gives it.
#[derive(Clone)]
pub(crate) struct Source<'a> {
    /// Empty if there is none.
    pub id: Cow<'a, str>,
    pub title: Cow<'a, str>,
    pub text: Cow<'a, str>,
}

impl Source<'_> {
    pub fn into_owned(self) -> Source<'static> {
        let [id, title, text] = [self.id, self.title, self.text].map(|part| part.into_owned().into());
        Source { id, title, text }
    }
}

/// A document's line in the listing.
pub(crate) struct Listed<'a> {
    pub id: Cow<'a, str>,
    pub title: Cow<'a, str>,
    /// Its count of terms, and of distinct terms.
    pub terms: [u64; 2],
}

impl<'a> Listed<'a> {
    pub fn encode(&self, bytes: &mut Vec<u8>) {
        [&self.id, &self.title].into_iter().for_each(|text| varint::push_bytes(bytes, text.as_bytes()));
        self.terms.into_iter().for_each(|count| varint::push(bytes, count));
    }

    pub fn decode(bytes: &mut &'a [u8]) -> Self {
        let [id, title] = [(); 2].map(|()| String::from_utf8_lossy(varint::take_bytes(bytes)));
        Self { id, title, terms: [(); 2].map(|()| varint::take(bytes)) }
    }
}

/// The number that an id spells, if writing the number would give the id back.
pub(crate) fn as_number(id: &str) -> Option<i64> {
    id.parse().ok().filter(|&number| itoa::Buffer::new().format(number) == id)
}
