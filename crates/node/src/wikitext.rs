//! The parser, for one text at a time.

use dumpmill_wikitext::Options;
use napi_derive::napi;

/// The parsed text as JSON. There is nothing for a language that is not known.
#[napi(catch_unwind)]
pub fn parse_wikitext(
    source: String,
    lang: String,
    title: String,
    verbatim: bool,
    markdown: bool,
) -> Option<String> {
    dumpmill_record::parse_to_json(
        &source,
        &lang,
        &title,
        Options { verbatim, markdown, ..Options::default() },
    )
}
