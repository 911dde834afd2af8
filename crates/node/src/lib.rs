//! The Node binding. Structured values cross as JSON, and `ts/native.ts` gives them their types.

pub mod encode;
pub mod engine;
mod error;
pub mod hdt;
pub mod linker;
pub mod lock;
pub mod memory;
pub mod wikitext;
pub mod words;

/// A panic reaches the caller as an error, so it must not also print behind the host program's back.
#[napi_derive::module_init]
fn quiet_panics() {
    if std::env::var_os("DUMPMILL_BACKTRACE").is_none() {
        std::panic::set_hook(Box::new(|_| {}));
    }
}
