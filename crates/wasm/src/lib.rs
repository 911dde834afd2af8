//! The wikitext parser as a WebAssembly module. `ts/wasm.ts` is its other half.
//!
//! One buffer carries both ways: the caller fills what [`reserve`] gives it, and reads what [`parse`] leaves
//! at [`buffer`].

use std::cell::RefCell;

use dumpmill_wikitext::Options;

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Makes the buffer `length` bytes long, and gives its address.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| buffer.resize(length, 0));
    buffer()
}

/// The buffer's address.
#[unsafe(no_mangle)]
pub extern "C" fn buffer() -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| buffer.as_mut_ptr())
}

/// Parses a buffer of the source, the language and the title in UTF-8, which end at the offsets given. It
/// leaves JSON there and gives its length, which is 0 for a language that is not known.
#[unsafe(no_mangle)]
pub extern "C" fn parse(
    source_end: usize,
    lang_end: usize,
    title_end: usize,
    verbatim: bool,
    markdown: bool,
) -> usize {
    BUFFER.with_borrow_mut(|buffer| {
        let options = Options { verbatim, markdown, ..Options::default() };
        let json = str::from_utf8(&buffer[..title_end]).ok().and_then(|all| {
            dumpmill_record::parse_to_json(
                &all[..source_end],
                &all[source_end..lang_end],
                &all[lang_end..],
                options,
            )
        });
        *buffer = json.unwrap_or_default().into_bytes();
        buffer.len()
    })
}
