//! What every task runs in.
//!
//! A job is a plan: stages of numbered tasks. TypeScript makes the plan and commits the tasks. Rust
//! sees one [`Task`] at a time, which gives it its parameters, its [`Output`] files, what earlier stages
//! committed, and a share of the memory budget. The tasks of a run share one [`Control`] and one rayon
//! pool, on which [`map_ordered`] spreads a task's own work. Whatever goes wrong is an [`Error`].

mod checksum;
mod control;
mod error;
mod ordered;
mod output;
mod stream;
mod task;

pub use checksum::checksum_folder;
pub use control::Control;
pub use error::{Code, Error, IoContext, Result};
pub use ordered::{Ordered, map_ordered, map_ordered_large};
pub use output::Output;
pub use stream::{Delivery, Stream};
pub use task::{Committed, Outcome, Spec, Task};
