//! A file lock, which Node lacks.

use std::fs::{File, TryLockError};

use dumpmill_task::IoContext;
use napi_derive::napi;

use crate::error::to_js;

/// An exclusive lock that the system releases when the process ends, however it ends.
#[napi]
pub struct FileLock(Option<File>);

#[napi]
impl FileLock {
    /// Lets go of the lock.
    #[napi]
    pub fn release(&mut self) {
        self.0 = None;
    }
}

/// Locks the file at `path`, creating it if need be. There is nothing if another holds it.
#[napi]
pub fn try_lock(path: String) -> napi::Result<Option<FileLock>> {
    let file =
        File::options().create(true).append(true).read(true).open(&path).in_file(&path).map_err(to_js)?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Ok(None),
        // Some network file systems have no locks, which is no reason to refuse all work on them.
        Ok(()) | Err(TryLockError::Error(_)) => Ok(Some(FileLock(Some(file)))),
    }
}
