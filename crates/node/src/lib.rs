//! The Node binding. Structured values cross as JSON, and `ts/native.ts` gives them their types.

pub mod engine;
mod error;
pub mod lock;
pub mod wikitext;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
