//! One page as bytes. The Parquet formats go through JSON Lines, which [`parquet`] turns into rows.

pub(crate) mod parquet;
mod record;
mod wikiforia;
mod xml;

use std::io::Write;

use dumpmill_mediawiki::Page;
use dumpmill_site::Site;
use dumpmill_task::{Error, Result};
use dumpmill_wikitext::Document;

use crate::options::{Format, TextOptions};
use record::Record;

impl Format {
    /// What each file begins with.
    pub(crate) fn header(self) -> &'static str {
        match self {
            Self::Xml => "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<pages>\n",
            Self::WikiforiaXml => "<?xml version='1.0' encoding='utf-8'?>\n<pages>\n",
            _ => "",
        }
    }

    /// What each file ends with.
    pub(crate) fn footer(self) -> &'static str {
        match self {
            Self::Xml | Self::WikiforiaXml => "</pages>\n",
            Self::WikiforiaPlain => "\n",
            _ => "",
        }
    }
}

/// Appends a page's record, which ends in a newline.
pub(crate) fn encode(
    page: &Page<'_>,
    document: Option<&Document>,
    site: &Site,
    options: &TextOptions,
    out: &mut Vec<u8>,
) -> Result<()> {
    let text = document.map_or("", Document::text);
    match options.format {
        Format::Jsonl | Format::Parquet => write_json(&Record::new(page, document, site, options), out)?,
        Format::Repack => write_json(page, out)?,
        Format::Xml => xml::write_page(&Record::new(page, document, site, options), out)?,
        Format::Plain => write_titled(&page.title, "\n", text, out)?,
        Format::Markdown => write_titled(&markdown_heading(&page.title), "\n\n", text, out)?,
        Format::WikiforiaXml => wikiforia::write_xml(page, text, site, out)?,
        Format::WikiforiaPlain => out.extend_from_slice(text.as_bytes()),
        Format::WikiforiaHadoop => write!(out, "{}\t{}", page.title, text.replace('\n', " \t"))?,
    }
    out.push(b'\n');
    Ok(())
}

/// Most of a record is one long string, which this library escapes many bytes at a time.
fn write_json(record: &impl serde::Serialize, out: &mut Vec<u8>) -> Result<()> {
    sonic_rs::to_writer(out, record).map_err(Error::internal)
}

fn write_titled(title: &str, gap: &str, text: &str, out: &mut Vec<u8>) -> std::io::Result<()> {
    if text.is_empty() { writeln!(out, "{title}") } else { writeln!(out, "{title}{gap}{text}") }
}

fn markdown_heading(title: &str) -> String {
    let mut heading = "# ".to_owned();
    for character in title.chars() {
        if "\\`*_[]<>&#~$".contains(character) {
            heading.push('\\');
        }
        heading.push(character);
    }
    heading
}
