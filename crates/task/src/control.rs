use std::any::Any;
use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::Stream;

pub(crate) type SharedSlot = Arc<Mutex<Option<Arc<dyn Any + Send + Sync>>>>;

/// What the tasks of one run share inside one process.
#[derive(Default)]
pub struct Control {
    /// Where streaming tasks send their output.
    pub stream: Stream,
    pub(crate) cancelled: AtomicBool,
    pub(crate) bytes_read: AtomicU64,
    pub(crate) running_tasks: AtomicUsize,
    shared: Mutex<HashMap<String, HashMap<&'static str, SharedSlot>>>,
}

impl Control {
    /// Makes every task stop at its next check.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
        self.stream.close();
    }

    /// Input bytes read so far, as they are stored.
    pub fn bytes_read(&self) -> u64 {
        self.bytes_read.load(Relaxed)
    }

    /// Frees what the stage's tasks shared.
    pub fn end_stage(&self, stage: &str) {
        lock(&self.shared).remove(stage);
    }

    pub(crate) fn shared_slot(&self, stage: &str, key: &'static str) -> SharedSlot {
        lock(&self.shared).entry(stage.to_owned()).or_default().entry(key).or_default().clone()
    }
}

/// A panic already fails its own task, so the others need not trip over the poisoned lock.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
