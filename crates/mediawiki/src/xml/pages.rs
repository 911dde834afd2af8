use std::borrow::Cow;
use std::ops::Range;

use dumpmill_input::{Chunk, Framing, damaged, truncated};
use dumpmill_site::Site;
use dumpmill_task::{Error, Result};

use super::PageFraming;
use super::cursor::{Content, Cursor, Fault, Node, Parsed, name};
use crate::Page;

#[derive(Default)]
struct Revision<'a> {
    id: i64,
    timestamp: Cow<'a, str>,
    model: Cow<'a, str>,
    format: Cow<'a, str>,
    text: Content<'a>,
    span: Range<usize>,
}

/// A page as far as it has been read.
#[derive(Default)]
struct Draft<'a> {
    id: i64,
    title: Option<Cow<'a, str>>,
    ns: Option<i32>,
    /// The inner value is missing before schema 0.6.
    redirect: Option<Option<String>>,
    revisions: u64,
    newest: Revision<'a>,
    /// From the first revision's start to the last one's end.
    span: Range<usize>,
}

impl<'a> Draft<'a> {
    fn read(&mut self, cursor: &mut Cursor<'a>) -> Parsed<()> {
        let mut start = cursor.offset();
        cursor.children(|cursor, tag, is_open| {
            match name(tag) {
                "title" => self.title = Some(cursor.text(is_open)?),
                "ns" => self.ns = Some(cursor.number(is_open)?),
                "id" => self.id = cursor.number(is_open)?,
                "redirect" => {
                    self.redirect = Some(cursor.attribute(tag, "title")?);
                    cursor.skip(is_open)?;
                }
                "revision" if is_open => self.add(read_revision(cursor, start)?),
                "page" => return Err(cursor.fault("the next page begins before this one has ended")),
                _ => cursor.skip(is_open)?,
            }
            start = cursor.offset();
            Ok(())
        })
    }

    /// Imports leave revisions out of order, so the newest is not always the last.
    fn add(&mut self, revision: Revision<'a>) {
        self.span =
            if self.revisions == 0 { revision.span.clone() } else { self.span.start..revision.span.end };
        self.revisions += 1;
        if (&revision.timestamp, revision.id) >= (&self.newest.timestamp, self.newest.id) {
            self.newest = revision;
        }
    }

    fn finish(&mut self, cursor: &Cursor<'_>, site: &Site) -> Parsed<Page<'a>> {
        let Revision { id: revision, timestamp, model, format, text, .. } = std::mem::take(&mut self.newest);
        let text = text.unescape()?;
        let title = self.title.take().ok_or_else(|| cursor.fault("a page has no <title>"))?;
        let ns = self.ns.unwrap_or_else(|| site.namespace_of(&title));
        let (id, revisions) = (self.id, self.revisions);
        let mut page =
            Page { id, title, ns, redirect: None, revisions, revision, timestamp, model, format, text };
        page.redirect = match self.redirect.take() {
            Some(Some(target)) => Some(target.into()),
            flag => {
                let target = page.is_wikitext().then(|| site.redirect_target(&page.text)).flatten();
                target.map(|target| site.full_title(&target).into()).or(flag.map(|_| Cow::default()))
            }
        };
        Ok(page)
    }
}

fn read_revision<'a>(cursor: &mut Cursor<'a>, start: usize) -> Parsed<Revision<'a>> {
    let mut revision = Revision::default();
    cursor.children(|cursor, tag, is_open| {
        match name(tag) {
            "id" => revision.id = cursor.number(is_open)?,
            "timestamp" => revision.timestamp = cursor.text(is_open)?,
            "model" => revision.model = cursor.text(is_open)?,
            "format" => revision.format = cursor.text(is_open)?,
            "text" => revision.text = cursor.content(is_open)?,
            // Among these is <content>, whose <text> is another slot's.
            _ => cursor.skip(is_open)?,
        }
        Ok(())
    })?;
    Ok(Revision { span: start..cursor.offset(), ..revision })
}

/// Where the finished revisions of an unfinished page lie.
pub(super) struct RevisionSpans {
    pub count: u64,
    pub all: Range<usize>,
    pub newest: Range<usize>,
}

pub(super) fn revision_spans(bytes: &[u8]) -> Option<RevisionSpans> {
    let mut cursor = Cursor::new(bytes, PageFraming.first(bytes)?.cut);
    let mut draft = Draft::default();
    cursor.node().ok()?;
    // The page is unfinished, so this fails. Real damage fails again when the page is parsed.
    draft.read(&mut cursor).ok();
    (draft.revisions > 0).then_some(RevisionSpans {
        count: draft.revisions,
        all: draft.span,
        newest: draft.newest.span,
    })
}

/// The top level of a chunk.
struct Walk<'a> {
    cursor: Cursor<'a>,
    draft: Draft<'a>,
    /// Whether the place reached is inside a root element.
    in_root: bool,
}

impl<'a> Walk<'a> {
    fn next_page(&mut self, site: &Site) -> Parsed<Option<Page<'a>>> {
        loop {
            self.draft = Draft::default();
            match self.cursor.node()? {
                Node::End => return Ok(None),
                Node::Open(tag) if name(&tag) == "page" => {
                    self.in_root = true;
                    self.draft.read(&mut self.cursor)?;
                    return self.draft.finish(&self.cursor, site).map(Some);
                }
                // Dumps joined with `cat` have several roots.
                Node::Open(tag) if name(&tag) == "mediawiki" => {
                    if std::mem::replace(&mut self.in_root, true) {
                        return Err(self.cursor.fault("another dump begins before this one has ended"));
                    }
                }
                Node::Close(tag) if tag.local_name().into_inner() == "mediawiki" => self.in_root = false,
                Node::Close(_) => return Err(self.cursor.fault("an end tag has no start tag")),
                Node::Open(_) => self.cursor.skip(true)?,
                Node::Empty(_) => {}
            }
        }
    }
}

pub(crate) fn for_each_page(
    chunk: &Chunk,
    site: &Site,
    tolerate: impl Fn(Error) -> Result<()>,
    mut visit: impl FnMut(&Page<'_>) -> Result<()>,
) -> Result<()> {
    let bytes = &chunk.bytes[..];
    let mut walk =
        Walk { cursor: Cursor::new(bytes, 0), draft: Draft::default(), in_root: !chunk.starts_file };
    let mut revisions_dropped = chunk.parts_dropped;
    loop {
        let start = walk.cursor.offset();
        match walk.next_page(site) {
            Ok(Some(mut page)) => {
                page.revisions += std::mem::take(&mut revisions_dropped);
                visit(&page)?;
            }
            Ok(None) if chunk.ends_file && walk.in_root => {
                return tolerate(
                    truncated("it has no closing </mediawiki>").at(chunk.position.after(bytes.len())),
                );
            }
            Ok(None) => return Ok(()),
            Err(fault) => {
                tolerate(describe(chunk, &fault, walk.draft.title.as_deref().unwrap_or_default()))?;
                let Some(next) = page_after_fault(bytes, start, fault.offset) else { return Ok(()) };
                (walk.cursor, revisions_dropped) = (Cursor::new(bytes, next), 0);
            }
        }
    }
}

/// The first page from `start` on that the fault is not in. A page whose end tag is damaged runs on into
/// the pages after it, so the search cannot begin at the fault.
fn page_after_fault(bytes: &[u8], start: usize, fault: usize) -> Option<usize> {
    let page_from = |from: usize| PageFraming.first(&bytes[from..]).map(|boundary| from + boundary.cut);
    let first = page_from(start)?;
    if first >= fault && !bytes[start..first].trim_ascii().is_empty() {
        Some(first)
    } else {
        page_from(first + 1)
    }
}

pub(super) fn describe(chunk: &Chunk, fault: &Fault, title: &str) -> Error {
    let page = if title.is_empty() { String::new() } else { format!(" in the page \"{title}\"") };
    let error = match (fault.is_cut, chunk.ends_file) {
        (true, true) => truncated(format_args!("the XML breaks off{page}")),
        (true, false) => damaged(format_args!("the XML breaks off{page}")),
        (false, _) => damaged(format_args!("the XML is damaged{page}: {}", fault.reason)),
    };
    error.at(chunk.position.after(fault.offset))
}
