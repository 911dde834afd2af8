use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, PoisonError};

use crate::control::lock;
use crate::{Code, Error, Outcome, Result};

/// Batches that may wait for the consumer before the task has to.
const CAPACITY: usize = 2;

/// What the consumer of a [`Stream`] receives.
pub enum Delivery {
    /// The next bytes of output.
    Batch(Vec<u8>),
    /// The task has ended.
    End(Result<Outcome>),
}

type Consumer = Box<dyn FnOnce(Delivery) + Send>;

/// An ordered, back-pressured sink in memory. Its consumer is called back, and so never holds a thread.
#[derive(Default)]
pub struct Stream {
    state: Mutex<State>,
    has_room: Condvar,
}

#[derive(Default)]
struct State {
    queue: VecDeque<Delivery>,
    consumer: Option<Consumer>,
    closed: bool,
}

impl Stream {
    /// Queues a batch, waiting while the consumer is behind.
    pub fn send(&self, batch: Vec<u8>) -> Result<()> {
        let is_full = |state: &mut State| state.queue.len() >= CAPACITY && !state.closed;
        let state = self.has_room.wait_while(lock(&self.state), is_full);
        if state.unwrap_or_else(PoisonError::into_inner).closed {
            return Err(Error::new(Code::Aborted, "interrupted"));
        }
        self.deliver(Delivery::Batch(batch));
        Ok(())
    }

    /// Queues the task's ending behind its batches.
    pub fn end(&self, outcome: Result<Outcome>) {
        self.deliver(Delivery::End(outcome));
    }

    /// Calls `consumer` with the next delivery: now, or as soon as there is one.
    pub fn receive(&self, consumer: impl FnOnce(Delivery) + Send + 'static) {
        let mut state = lock(&self.state);
        match state.queue.pop_front() {
            Some(delivery) => consumer(delivery),
            None => state.consumer = Some(Box::new(consumer)),
        }
        self.has_room.notify_all();
    }

    pub(crate) fn close(&self) {
        lock(&self.state).closed = true;
        self.has_room.notify_all();
    }

    fn deliver(&self, delivery: Delivery) {
        let mut state = lock(&self.state);
        match state.consumer.take() {
            Some(consumer) => consumer(delivery),
            None => state.queue.push_back(delivery),
        }
    }
}
