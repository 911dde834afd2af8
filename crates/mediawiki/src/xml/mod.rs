//! MediaWiki's export format, schemas 0.3 to 0.11. Elements are matched by local name, in any order.

mod cursor;
mod framing;
mod header;
mod pages;

pub(crate) use framing::PageFraming;
pub(crate) use header::header;
pub(crate) use pages::for_each_page;
