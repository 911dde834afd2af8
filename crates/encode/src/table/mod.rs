//! The finished tables, column by column.

mod files;
mod ids;
mod reader;
mod rows;

pub use files::{write_parquet, write_tsv};
pub use ids::{Ids, Merged};
pub use reader::TableReader;
pub use rows::RowSource;
