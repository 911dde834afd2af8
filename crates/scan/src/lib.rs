//! One pass over a dump that feeds every product.
//!
//! [`scan`] decodes each page of a task's splits once, and parses it once if any [`Product`] wants its text.
//! A product works on many [`Batch`]es at a time on the pool, and commits them one by one in input order.

mod pass;
mod product;
mod select;
mod tally;
mod templates;

pub use pass::{ScanOptions, Scanned, scan};
pub use product::{Batch, Product, Serial};
pub use select::{Dropped, Filters, Selector};
pub use templates::TemplatePages;
