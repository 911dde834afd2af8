//! What MediaWiki knows about a wiki and a dump leaves out.
//!
//! [`SiteInfo`] is what a dump's header says. [`Site`] completes it from a built-in table of every
//! language's namespace aliases, link trails, magic words and number formats, and turns link targets into
//! [`Title`]s by MediaWiki's rules.
//!
//! ```
//! let site = dumpmill_site::Site::for_language("de");
//! let title = site.parse_title("bild: alte_mühle.jpg").unwrap();
//! assert_eq!(site.full_title(&title), "Datei:Alte mühle.jpg");
//! ```

mod affix;
mod entity;
mod info;
mod locale;
mod namespaces;
mod redirect;
mod site;
mod table;
mod title;
mod words;

pub use affix::LinkAffixes;
pub use entity::{decode_entities, decode_percent, entity_at};
pub use info::{Namespace, SiteInfo};
pub use locale::Locale;
pub use namespaces::ns;
pub use site::Site;
pub use title::{Destination, Target, Title, is_caseless, is_title_byte};
pub use words::MagicWords;
