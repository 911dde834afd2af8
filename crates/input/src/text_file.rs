use std::io::Read;
use std::path::Path;

use dumpmill_task::{Code, Error, Result, Task};

use crate::Decoded;

/// The whole of a user's list or table, in any codec.
pub fn read_text(task: &Task, path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    Decoded::peek(task, path)?.read_to_end(&mut bytes)?;
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        Error::new(Code::DamagedInput, "the text is not valid UTF-8")
            .file(path)
            .at(format_args!("line {}", memchr::memchr_iter(b'\n', valid).count() + 1))
            .remedy("Save the file again as UTF-8.")
    })
}
