use std::fmt::{self, Display};
use std::io::{self, Write};

use super::record::Record;

/// Text escaped for XML: no more than it must be, and with each character that XML forbids replaced by one
/// U+FFFD, so that offsets still hold.
pub(super) enum Escaped<'a> {
    Content(&'a str),
    Attribute(&'a str),
}

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (text, quoted) = match *self {
            Self::Content(text) => (text, false),
            Self::Attribute(text) => (text, true),
        };
        let bytes = text.as_bytes();
        let mut copied = 0;
        let may_need_escape = |byte: &u8| matches!(byte, ..b' ' | b'&' | b'<' | b'>' | b'"' | 0xEF);
        for (index, _) in bytes.iter().enumerate().filter(|(_, byte)| may_need_escape(byte)) {
            let (escape, length) = match bytes[index..] {
                [b'&', ..] => ("&amp;", 1),
                [b'<', ..] => ("&lt;", 1),
                [b'>', ..] if bytes[..index].ends_with(b"]]") => ("&gt;", 1),
                [b'"', ..] if quoted => ("&quot;", 1),
                [b'\t', ..] if quoted => ("&#9;", 1),
                [b'\n', ..] if quoted => ("&#10;", 1),
                [b'\r', ..] => ("&#13;", 1),
                [..=0x08 | 0x0B..=0x1F, ..] => ("\u{FFFD}", 1),
                [0xEF, 0xBF, 0xBE | 0xBF, ..] => ("\u{FFFD}", 3),
                _ => continue,
            };
            f.write_str(&text[copied..index])?;
            f.write_str(escape)?;
            copied = index + length;
        }
        f.write_str(&text[copied..])
    }
}

/// The text comes first in the element, so a reader that wants nothing else need not know the children.
pub(super) fn write_page(record: &Record<'_>, out: &mut Vec<u8>) -> io::Result<()> {
    use Escaped::{Attribute, Content};
    let Record { id, ns, revision, .. } = record;
    let (title, timestamp, url) =
        (Attribute(record.title), Attribute(record.timestamp), Attribute(&record.url));
    write!(
        out,
        r#"<page id="{id}" title="{title}" ns="{ns}" revision="{revision}" timestamp="{timestamp}" url="{url}""#
    )?;
    if let Some(Some(target)) = record.redirect {
        write!(out, r#" redirect="{}""#, Attribute(target))?;
    }
    write!(out, ">{}", Content(record.text))?;
    for link in record.links.iter().flatten() {
        let (target, anchor) = (Attribute(&link.target), Attribute(&link.anchor));
        write!(
            out,
            r#"<link target="{target}" anchor="{anchor}" start="{}" end="{}"/>"#,
            link.start, link.end
        )?;
    }
    for section in record.sections.iter().flatten() {
        let (title, level) = (Attribute(&section.title), section.level);
        write!(
            out,
            r#"<section title="{title}" level="{level}" start="{}" end="{}"/>"#,
            section.start, section.end
        )?;
    }
    for category in record.categories.iter().flatten() {
        write!(out, r#"<category name="{}"/>"#, Attribute(category))?;
    }
    if let Some(Some(infobox)) = &record.infobox {
        write!(out, r#"<infobox name="{}">"#, Attribute(infobox.name))?;
        for (name, value) in &infobox.fields {
            write!(out, r#"<field name="{}" value="{}"/>"#, Attribute(name), Attribute(value))?;
        }
        write!(out, "</infobox>")?;
    }
    if let Some(wikitext) = record.wikitext {
        write!(out, "<wikitext>{}</wikitext>", Content(wikitext))?;
    }
    write!(out, "</page>")
}
