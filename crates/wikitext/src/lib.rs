//! Turns wikitext into the text that a reader sees, with its sections and links.
//!
//! A [`Parser`] works in two passes, as MediaWiki does. The first (`expand`) removes comments, sets
//! extension tags aside and replaces templates by what [`Templates`] says they show. The second (`render`)
//! reads lines, links and tags, and writes a [`Document`]. Both take linear time and bounded stack.
//!
//! ```
//! use dumpmill_site::Site;
//! use dumpmill_wikitext::{Options, PageInfo, Parser, Templates};
//!
//! let site = Site::for_language("en");
//! let templates = Templates::for_site(&site);
//! let mut parser = Parser::new(&site, &templates, Options::default());
//! let document = parser.parse("Two ''[[mill]]s'' stand here.<ref>A book</ref>", PageInfo::default());
//! assert_eq!(document.text(), "Two mills stand here.");
//! assert_eq!(document.links().next().unwrap().target, "Mill");
//! ```

mod document;
mod expand;
mod functions;
mod marks;
mod parser;
mod render;
mod search;
mod templates;

pub use document::{Document, Infobox, Link, OtherLink, Section};
pub use parser::{Options, PageInfo, Parser};
pub use templates::{TableError, TemplateFacts, Templates, template_facts};
