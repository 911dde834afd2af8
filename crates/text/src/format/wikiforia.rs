use std::io::{self, Write};
use std::time::UNIX_EPOCH;

use dumpmill_mediawiki::Page;
use dumpmill_site::Site;

use super::xml::Escaped::{Attribute, Content};

/// Wikiforia's element, in which `revision` is the revision's time in milliseconds.
pub(super) fn write_xml(page: &Page<'_>, text: &str, site: &Site, out: &mut Vec<u8>) -> io::Result<()> {
    let saved = humantime::parse_rfc3339_weak(page.timestamp.trim()).ok();
    let revision =
        saved.and_then(|saved| saved.duration_since(UNIX_EPOCH).ok()).unwrap_or_default().as_millis();
    let (id, title, ns) = (page.id, Attribute(&page.title), page.ns);
    let namespace = Attribute(if ns == 0 { "" } else { site.namespace_name(ns).unwrap_or("?") });
    write!(out, r#"<page id="{id}" title="{title}" revision="{revision}" type="text/x-wiki" "#)?;
    write!(out, r#"ns-id="{ns}" ns-name="{namespace}">{}</page>"#, Content(text))
}
