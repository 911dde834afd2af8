//! A parsed page's fields, as files and the API show them. It does no I/O, so it also builds for browsers.

mod fields;
mod offsets;
mod single;

pub use fields::{Infobox, Link, Section, links, sections};
pub use offsets::Unit;
pub use single::parse_to_json;
