use std::borrow::Cow;

use dumpmill_columnar::{Field, Kind, RowGroup, Rows, Schema};
use dumpmill_mediawiki::repacked;
use dumpmill_record::{Link, Section};
use dumpmill_task::Result;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::options::{Extra, Format, TextOptions};

/// A line that the scan wrote, read back.
#[derive(Deserialize)]
struct Line<'a> {
    id: i64,
    #[serde(borrow)]
    title: Cow<'a, str>,
    ns: i32,
    revision: i64,
    #[serde(borrow)]
    timestamp: Cow<'a, str>,
    #[serde(borrow)]
    url: Cow<'a, str>,
    #[serde(borrow)]
    text: Cow<'a, str>,
    redirect: Option<String>,
    #[serde(borrow, default)]
    links: Vec<Link<'a>>,
    #[serde(borrow, default)]
    sections: Vec<Section<'a>>,
    #[serde(default)]
    categories: Vec<String>,
    #[serde(borrow)]
    infobox: Option<&'a RawValue>,
    #[serde(default)]
    wikitext: String,
}

pub(crate) fn schema(options: &TextOptions) -> Result<Schema> {
    if options.format == Format::Repack {
        return repacked::schema();
    }
    let text = |name| Field::new(name, Kind::Text);
    let int32 = |name| Field::new(name, Kind::Int32);
    let int64 = |name| Field::new(name, Kind::Int64);
    let list = |name, fields: &[Field]| Field::new(name, Kind::List(fields.to_vec()));
    let mut fields = vec![
        int64("id"),
        text("title"),
        int32("ns"),
        int64("revision"),
        text("timestamp"),
        text("url"),
        text("text"),
    ];
    fields.extend(options.fields.iter().map(|extra| match extra {
        Extra::Redirect => Field::nullable("redirect", Kind::Text),
        Extra::Links => list("links", &[text("target"), text("anchor"), int32("start"), int32("end")]),
        Extra::Sections => list("sections", &[text("title"), int32("level"), int32("start"), int32("end")]),
        Extra::Categories => list("categories", &[text("category")]),
        Extra::Infobox => Field::nullable("infobox", Kind::Text),
        Extra::Wikitext => text("wikitext"),
    }));
    Schema::new(&fields)
}

/// Encodes JSON Lines as one row group.
pub(crate) fn encode(lines: Vec<u8>, schema: &Schema, options: &TextOptions) -> Result<RowGroup> {
    let mut rows = Rows::new(schema);
    let mut start = 0;
    for end in memchr::memchr_iter(b'\n', &lines) {
        let line = &lines[std::mem::replace(&mut start, end + 1)..end];
        match options.format {
            Format::Repack => repacked::add_page(&mut rows, &serde_json::from_slice(line)?),
            _ => add_record(&mut rows, &serde_json::from_slice(line)?, &options.fields),
        }
    }
    drop(lines);
    rows.encode()
}

fn add_record(rows: &mut Rows, line: &Line<'_>, extras: &[Extra]) {
    rows.int64(line.id).text(&line.title).int32(line.ns).int64(line.revision);
    rows.text(&line.timestamp).text(&line.url).text(&line.text);
    for extra in extras {
        match extra {
            Extra::Redirect => rows.optional_text(line.redirect.as_deref()),
            Extra::Links => rows.list(&line.links, |rows, link| {
                rows.text(&link.target).text(&link.anchor).int32(link.start as i32).int32(link.end as i32);
            }),
            Extra::Sections => rows.list(&line.sections, |rows, section| {
                rows.text(&section.title).int32(section.level.into());
                rows.int32(section.start as i32).int32(section.end as i32);
            }),
            Extra::Categories => rows.list(&line.categories, |rows, category| {
                rows.text(category);
            }),
            Extra::Infobox => rows.optional_text(line.infobox.map(RawValue::get)),
            Extra::Wikitext => rows.text(&line.wikitext),
        };
    }
}
