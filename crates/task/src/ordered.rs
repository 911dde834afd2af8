use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc::{Receiver, sync_channel};
use std::thread;

use crate::{Result, Task};

/// Results of jobs on the pool, taken in the order in which the jobs were made.
pub struct Ordered<T> {
    pending: VecDeque<Receiver<thread::Result<T>>>,
}

impl<T> Default for Ordered<T> {
    fn default() -> Self {
        Self { pending: VecDeque::new() }
    }
}

impl<T: Send> Ordered<T> {
    /// Starts `work` on the pool.
    pub fn spawn(&mut self, work: impl FnOnce() -> T + Send + 'static)
    where
        T: 'static,
    {
        rayon::spawn_fifo(self.job(work));
    }

    /// How many results have not been taken.
    pub fn pending(&self) -> usize {
        self.pending.len()
    }

    /// The oldest job's result. While it waits, the caller runs its own queued jobs. So a task costs no
    /// thread beyond the pool's, and a pool full of waiting tasks cannot deadlock.
    pub fn take(&mut self) -> Option<T> {
        let receiver = self.pending.pop_front()?;
        let result = loop {
            if let Ok(result) = receiver.try_recv() {
                break result;
            }
            if rayon::yield_local() != Some(rayon::Yield::Executed) {
                break receiver.recv().ok()?;
            }
        };
        Some(result.unwrap_or_else(|panic| resume_unwind(panic)))
    }

    fn job<F: FnOnce() -> T + Send>(&mut self, work: F) -> impl FnOnce() + Send + use<T, F> {
        let (sender, receiver) = sync_channel(1);
        self.pending.push_back(receiver);
        // The receiver is gone once its task has stopped, and then nobody wants the result.
        move || drop(sender.send(catch_unwind(AssertUnwindSafe(work))))
    }
}

/// Runs `map` on the pool for each item, and gives the results to `sink` in the items' order.
///
/// Only [`Task::window`] items are in flight, so memory is bounded and a slow sink holds the reading back.
/// The error returned is the first in input order.
pub fn map_ordered<I: Send, T: Send>(
    task: &Task,
    items: impl IntoIterator<Item = Result<I>>,
    map: impl Fn(I) -> Result<T> + Sync,
    sink: impl FnMut(T) -> Result<()>,
) -> Result<()> {
    map_ordered_large(task, 0, items, map, sink)
}

/// [`map_ordered`] for items that take `item_bytes` each while in flight, and so count against the budget.
pub fn map_ordered_large<I: Send, T: Send>(
    task: &Task,
    item_bytes: usize,
    items: impl IntoIterator<Item = Result<I>>,
    map: impl Fn(I) -> Result<T> + Sync,
    mut sink: impl FnMut(T) -> Result<()>,
) -> Result<()> {
    let map = &map;
    rayon::in_place_scope_fifo(|scope| {
        let mut results = Ordered::default();
        let mut drain_to = |results: &mut Ordered<Result<T>>, left: usize| -> Result<()> {
            while results.pending() > left {
                task.check()?;
                results.take().map_or(Ok(()), |result| sink(result?))?;
            }
            Ok(())
        };
        // The window opens gradually, so that the first result comes at once.
        for (count, item) in items.into_iter().enumerate() {
            match item {
                Ok(item) => {
                    let job = results.job(move || map(item));
                    scope.spawn_fifo(|_| job());
                }
                Err(error) => return drain_to(&mut results, 0).and(Err(error)),
            }
            drain_to(&mut results, count.min(task.window_for(item_bytes) - 1))?;
        }
        drain_to(&mut results, 0)
    })
}
