use std::borrow::Cow;

use dumpmill_wikitext::Document;
use serde::{Deserialize, Serialize, Serializer};

use crate::offsets::{Offsets, Unit};

/// An internal link in the text.
#[derive(Serialize, Deserialize)]
pub struct Link<'a> {
    /// The normalised title that it leads to.
    #[serde(borrow)]
    pub target: Cow<'a, str>,
    /// The text from `start` to `end`.
    #[serde(borrow)]
    pub anchor: Cow<'a, str>,
    /// Where the anchor begins.
    pub start: usize,
    /// Where it ends.
    pub end: usize,
}

/// A section of the text.
#[derive(Serialize, Deserialize)]
pub struct Section<'a> {
    /// The heading.
    #[serde(borrow)]
    pub title: Cow<'a, str>,
    /// How many equals signs the heading has on each side.
    pub level: u8,
    /// Where the section begins.
    pub start: usize,
    /// Where it ends.
    pub end: usize,
}

/// A page's first infobox.
#[derive(Serialize)]
pub struct Infobox<'a> {
    /// The template's name.
    pub name: &'a str,
    /// Its arguments as plain text, in the page's order.
    #[serde(serialize_with = "as_object")]
    pub fields: Vec<(&'a str, &'a str)>,
}

impl<'a> Infobox<'a> {
    /// The document's infobox, if it has one.
    pub fn of(document: &'a Document) -> Option<Self> {
        document.infobox().map(|infobox| Self { name: infobox.name, fields: infobox.fields().collect() })
    }
}

fn as_object<S: Serializer>(fields: &[(&str, &str)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(fields.iter().copied())
}

/// The document's links, with offsets in `unit`.
pub fn links(document: &Document, unit: Unit) -> Vec<Link<'_>> {
    let mut offsets = Offsets::new(document.text(), unit);
    let links = document.links().map(|link| Link {
        target: link.target.into(),
        anchor: link.anchor.into(),
        start: offsets.at(link.start),
        end: offsets.at(link.end),
    });
    links.collect()
}

/// The document's sections, with offsets in `unit`.
pub fn sections(document: &Document, unit: Unit) -> Vec<Section<'_>> {
    let mut offsets = Offsets::new(document.text(), unit);
    let sections = document.sections().map(|section| Section {
        title: section.title.into(),
        level: section.level,
        start: offsets.at(section.start),
        end: offsets.at(section.end),
    });
    sections.collect()
}
