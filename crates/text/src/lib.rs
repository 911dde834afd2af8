//! The `text` and `repack` jobs: pages as records, in every format.
//!
//! In the scan, [`Records`] selects pages and encodes each as one record. A streaming task sends the records
//! straight out. Otherwise each task leaves them in a file, and [`join`] makes the output: it cuts shards,
//! compression frames and row groups from the records of all tasks as one run, so that the tasks leave no
//! trace in the bytes.

mod format;
mod join;
mod options;
mod product;

pub use join::join;
pub use options::TextOptions;
pub use product::Records;
