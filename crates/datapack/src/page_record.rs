//! What the scan tells the catalog of each page.

use dumpmill_spill::varint;

use crate::store::{take_str, take_u64};

/// Lists of templates are their names' fingerprints, eight bytes each.
pub enum PageRecord<'a> {
    Article {
        id: i64,
        title: &'a str,
        is_disambiguation: bool,
        templates: &'a [u8],
    },
    Redirect {
        id: i64,
        title: &'a str,
        target: &'a str,
        fragment: &'a str,
    },
    Template {
        name: u64,
        marks_disambiguation: bool,
        includes: &'a [u8],
    },
    /// A page of any namespace that `--keep-all` lists.
    Listed {
        id: i64,
    },
    /// An alias picked at random, to find ranges that hold about equally many.
    Sample {
        alias: &'a str,
    },
}

impl<'a> PageRecord<'a> {
    pub fn write(&self, out: &mut Vec<u8>) {
        let mut write = |tag: u8, number: u64, strings: &[&[u8]]| {
            out.push(tag);
            out.extend_from_slice(&number.to_le_bytes());
            strings.iter().for_each(|string| varint::push_bytes(out, string));
        };
        match *self {
            Self::Article { id, title, is_disambiguation, templates } => {
                write(is_disambiguation.into(), id as u64, &[title.as_bytes(), templates]);
            }
            Self::Template { name, marks_disambiguation, includes } => {
                write(2 + u8::from(marks_disambiguation), name, &[includes]);
            }
            Self::Redirect { id, title, target, fragment } => {
                write(4, id as u64, &[title, target, fragment].map(str::as_bytes));
            }
            Self::Listed { id } => write(5, id as u64, &[]),
            Self::Sample { alias } => write(6, 0, &[alias.as_bytes()]),
        }
    }

    pub fn take(bytes: &mut &'a [u8]) -> Option<Self> {
        let tag = *bytes.split_off_first()?;
        let number = take_u64(bytes);
        let id = number as i64;
        Some(match tag {
            0 | 1 => Self::Article {
                id,
                title: take_str(bytes),
                is_disambiguation: tag == 1,
                templates: varint::take_bytes(bytes),
            },
            2 | 3 => Self::Template {
                name: number,
                marks_disambiguation: tag == 3,
                includes: varint::take_bytes(bytes),
            },
            4 => Self::Redirect {
                id,
                title: take_str(bytes),
                target: take_str(bytes),
                fragment: take_str(bytes),
            },
            5 => Self::Listed { id },
            _ => Self::Sample { alias: take_str(bytes) },
        })
    }
}

/// The fingerprints in a list of templates.
pub fn fingerprints(list: &[u8]) -> impl Iterator<Item = u64> {
    list.as_chunks().0.iter().map(|bytes| u64::from_le_bytes(*bytes))
}
