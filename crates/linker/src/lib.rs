//! Aliases, their index, and the ranking of entities for a query.
//!
//! [`normalize`] turns any text into the form in which aliases are stored, and [`for_each_word`] says where
//! an alias may begin and end. An [`IndexWriter`] stores each alias with its scored candidates. An [`Index`]
//! maps that file, and answers [`Request`]s from it.

mod answer;
mod format;
mod index;
mod letters;
mod search;
mod words;
mod writer;

pub use answer::{Columns, Request};
pub use format::INDEX_FILE;
pub use index::Index;
pub use letters::{Class, Letter, letter};
pub use words::{Word, composed, for_each_word, normalize};
pub use writer::{IndexWriter, Ranked, TitleRef};
