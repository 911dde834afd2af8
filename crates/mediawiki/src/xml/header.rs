use dumpmill_input::{Chunk, Framing};
use dumpmill_site::Namespace;
use dumpmill_task::{Code, Error, Result};

use super::PageFraming;
use super::cursor::{Cursor, Node, Parsed, name};
use super::pages::describe;
use crate::Header;

/// Reads the header from a file's first chunk.
pub(crate) fn header(chunk: &Chunk) -> Result<Header> {
    if chunk.bytes.is_empty() && !chunk.ends_file {
        // Damage took the header, and has been listed.
        return Ok(Header::default());
    }
    PageFraming.check_start(&chunk.bytes)?;
    read(&mut Cursor::new(&chunk.bytes, 0)).map_err(|fault| describe(chunk, &fault, ""))
}

/// Refuses a file whose first bytes are not those of a dump, and says what it seems to be.
pub(super) fn check_start(bytes: &[u8]) -> Result<()> {
    const GIVE_A_DUMP: &str = "Give a MediaWiki XML dump, such as enwiki-latest-pages-articles.xml.bz2.";
    let refuse =
        |reason: &str, remedy| Err(Error::new(Code::WrongFormat, reason).at("byte 0").remedy(remedy));
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(200)]);
    let is_number = |field: &str| field.parse::<u64>().is_ok();
    match Cursor::new(bytes, 0).node() {
        Ok(Node::Open(root) | Node::Empty(root)) if name(&root) == "mediawiki" => Ok(()),
        Err(fault) if fault.is_cut => Ok(()),
        Ok(Node::End) => refuse("the file is empty", "Get the file again."),
        Ok(Node::Open(root)) if name(&root).eq_ignore_ascii_case("html") => refuse(
            "this is a web page, not a MediaWiki XML dump",
            "The download may have failed: get the file again.",
        ),
        Ok(Node::Open(root)) if name(&root) == "page" => refuse(
            "this is not a whole MediaWiki XML dump: it has pages, but no <mediawiki> root",
            "Give the whole dump, or put these pages between <mediawiki> and </mediawiki>.",
        ),
        _ if start.splitn(3, ':').filter(|field| is_number(field)).count() == 2 => refuse(
            "this is a multistream index, not a MediaWiki XML dump",
            "Give the file that ends in multistream.xml.bz2. No index is needed.",
        ),
        _ if start.starts_with("PAR1") => refuse(
            "Parquet cannot be read from a pipe or in a compressed file",
            "Give the Parquet file's own path.",
        ),
        _ if start.starts_with("-- M") => {
            refuse("this is an SQL table, not a MediaWiki XML dump", GIVE_A_DUMP)
        }
        _ => refuse("this is not a MediaWiki XML dump: it does not begin with <mediawiki>", GIVE_A_DUMP),
    }
}

fn read(cursor: &mut Cursor<'_>) -> Parsed<Header> {
    let mut header = Header::default();
    let Node::Open(root) = cursor.node()? else { return Ok(header) };
    header.schema_version = cursor.attribute(&root, "version")?;
    header.site.lang = cursor.attribute(&root, "xml:lang")?;
    // What else may follow the root, and any fault in it, is for the reader of pages.
    if !matches!(cursor.node(), Ok(Node::Open(tag)) if name(&tag) == "siteinfo") {
        return Ok(header);
    }
    cursor.children(|cursor, tag, is_open| {
        let site = &mut header.site;
        let field = match name(tag) {
            "sitename" => &mut site.sitename,
            "dbname" => &mut site.dbname,
            "base" => &mut site.base,
            "generator" => &mut header.generator,
            "case" => {
                return cursor
                    .text(is_open)
                    .map(|case| site.case_sensitive = case.trim() == "case-sensitive");
            }
            "namespaces" if is_open => {
                return read_namespaces(cursor, site.case_sensitive, &mut site.namespaces);
            }
            _ => return cursor.skip(is_open),
        };
        *field = Some(cursor.text(is_open)?.trim().to_owned());
        Ok(())
    })?;
    Ok(header)
}

fn read_namespaces(
    cursor: &mut Cursor<'_>,
    case_sensitive: bool,
    namespaces: &mut Vec<Namespace>,
) -> Parsed<()> {
    cursor.children(|cursor, tag, is_open| {
        let id = cursor.attribute(tag, "key")?.and_then(|key| key.parse().ok());
        namespaces.push(Namespace {
            id: id.ok_or_else(|| cursor.fault("a namespace has no numeric key"))?,
            case_sensitive: cursor
                .attribute(tag, "case")?
                .map_or(case_sensitive, |case| case == "case-sensitive"),
            name: cursor.text(is_open)?.trim().to_owned(),
        });
        Ok(())
    })
}
