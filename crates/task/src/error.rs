use std::fmt;
use std::io;
use std::path::Path;

use serde::Serialize;

/// The result of anything that a task does.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The stable codes that callers match on. `ts/errors.ts` lists them for users.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Code {
    /// An option or argument is wrong.
    Usage,
    /// A file or folder does not exist.
    NotFound,
    /// The input is not of the kind that the job reads.
    WrongFormat,
    /// The input is of the right kind, but part of it cannot be read.
    DamagedInput,
    /// The input ends too soon.
    TruncatedInput,
    /// One record is over the limit.
    RecordTooLarge,
    /// A stored file was written in a newer format than this version reads.
    NewerFormat,
    /// The options leave nothing to write.
    EmptyResult,
    /// State that must be held whole does not fit the memory budget.
    MemoryBudget,
    /// A write failed for want of space.
    DiskFull,
    /// Any other failure to read or write.
    Io,
    /// The run was cancelled.
    Aborted,
    /// A fault in dumpmill itself.
    Internal,
}

/// A failure, with as much as is known of the file, the position and the remedy.
#[derive(Clone, Debug, Serialize)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, Serialize)]
struct Details {
    code: Code,
    reason: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    position: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    remedy: Option<String>,
}

impl Error {
    /// An error whose `reason` is a lower-case phrase with no full stop.
    pub fn new(code: Code, reason: impl fmt::Display) -> Self {
        Self(Box::new(Details { code, reason: reason.to_string(), file: None, position: None, remedy: None }))
    }

    /// A state that only a fault in dumpmill can lead to.
    pub fn internal(reason: impl fmt::Display) -> Self {
        Self::new(Code::Internal, reason).remedy("This is a fault in dumpmill: please report it.")
    }

    /// Names the file, unless a deeper caller has.
    pub fn file(mut self, path: impl AsRef<Path>) -> Self {
        self.0.file.get_or_insert_with(|| path.as_ref().display().to_string());
        self
    }

    /// Names the place in the file, such as `line 12`.
    pub fn at(mut self, position: impl fmt::Display) -> Self {
        self.0.position = Some(position.to_string());
        self
    }

    /// Says what to do, in whole sentences.
    pub fn remedy(mut self, remedy: impl fmt::Display) -> Self {
        self.0.remedy = Some(remedy.to_string());
        self
    }

    /// The stable code.
    pub fn code(&self) -> Code {
        self.0.code
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for place in [&self.0.file, &self.0.position].into_iter().flatten() {
            write!(f, "{place}: ")?;
        }
        f.write_str(&self.0.reason)
    }
}

impl std::error::Error for Error {}

/// An [`Error`] that travelled through a library's `Read` or `Write` comes out as it went in.
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        use io::ErrorKind::{FileTooLarge, NotFound, QuotaExceeded, StorageFull};
        error.downcast::<Self>().unwrap_or_else(|error| match error.kind() {
            NotFound => Self::new(Code::NotFound, "no such file or folder"),
            StorageFull | QuotaExceeded | FileTooLarge => Self::new(Code::DiskFull, error)
                .remedy("Free some space and run the same command again, or choose another --work-dir."),
            _ => Self::new(Code::Io, error),
        })
    }
}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        Self::other(error)
    }
}

/// For the JSON that passes between stages. Users' JSON deserves an error of its own.
impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        if error.is_io() { io::Error::from(error).into() } else { Self::internal(error) }
    }
}

/// Adds the file's name to a failed file operation.
pub trait IoContext<T> {
    /// The same result, with `path` in its error.
    fn in_file(self, path: impl AsRef<Path>) -> Result<T>;
}

impl<T, E: Into<Error>> IoContext<T> for Result<T, E> {
    fn in_file(self, path: impl AsRef<Path>) -> Result<T> {
        self.map_err(|error| error.into().file(path))
    }
}
