//! Parquet tables, written and read in parallel.
//!
//! A [`Schema`] names the columns. [`Rows`] gathers values a row at a time, and encodes them as one
//! [`RowGroup`] on any thread. A [`Writer`] puts row groups in a file. [`Table`] does all three for a task
//! that makes its rows in order. [`ParquetFile`] reads flat columns back, a row group at a time.

mod cells;
mod read;
mod rows;
mod schema;
mod write;

pub use cells::Cells;
pub use read::{ParquetFile, Texts, is_parquet};
pub use rows::{RowGroup, Rows};
pub use schema::{Field, Kind, Schema};
pub use write::{Table, Writer, row_group_bytes};

use dumpmill_task::Error;
use parquet::errors::ParquetError;

/// A failed write keeps its own code. Anything else is our misuse of the library.
fn write_error(error: ParquetError) -> Error {
    match error {
        ParquetError::External(cause) => {
            cause.downcast::<std::io::Error>().map_or_else(Error::internal, |cause| (*cause).into())
        }
        other => Error::internal(other),
    }
}
