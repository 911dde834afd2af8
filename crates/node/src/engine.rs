//! Runs tasks off the event loop.

use std::sync::{Arc, Mutex, PoisonError};

use dumpmill_task::{Control, Delivery, Error, Outcome, Result, Task};
use napi::Env;
use napi::bindgen_prelude::{Either, Object, Uint8ArraySlice};
use napi_derive::napi;

use crate::error::to_js;

/// A task that waits for its own jobs runs them on top of its frames.
const STACK_BYTES: usize = 8 << 20;

/// The thread pool of one run. Its promises settle from the pool, so waiting for one holds no libuv thread.
#[napi]
pub struct Engine {
    pool: Option<rayon::ThreadPool>,
    control: Arc<Control>,
    /// The batch that [`Engine::next`] has announced.
    batch: Arc<Mutex<Vec<u8>>>,
}

#[napi]
impl Engine {
    /// Starts `threads` workers.
    #[napi(constructor)]
    pub fn new(threads: u32) -> napi::Result<Self> {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads as usize)
            .stack_size(STACK_BYTES)
            .thread_name(|index| format!("dumpmill-{index}"))
            .build()
            .map_err(|error| to_js(Error::internal(error)))?;
        Ok(Self { pool: Some(pool), control: Arc::default(), batch: Arc::default() })
    }

    /// Runs a task, and resolves with its outcome.
    #[napi]
    pub fn run<'env>(&self, env: &'env Env, spec: String) -> napi::Result<Object<'env>> {
        let (task, pool) = (self.task(&spec)?, self.pool()?);
        let (deferred, promise) = env.create_deferred()?;
        pool.spawn(move || {
            let outcome = outcome_to_js(dumpmill_tasks::run(&task));
            drop(task);
            deferred.resolve(move |_| outcome);
        });
        Ok(promise)
    }

    /// Starts a task whose output and outcome come through [`Engine::next`].
    #[napi]
    pub fn stream(&self, spec: String) -> napi::Result<()> {
        let (task, control) = (self.task(&spec)?, self.control.clone());
        self.pool()?.spawn(move || control.stream.end(dumpmill_tasks::run(&task)));
        Ok(())
    }

    /// Resolves with the length of the streaming task's next batch or, after the last, its outcome.
    #[napi]
    pub fn next<'env>(&self, env: &'env Env) -> napi::Result<Object<'env>> {
        let (deferred, promise) = env.create_deferred()?;
        let batch = self.batch.clone();
        self.control.stream.receive(move |delivery| {
            deferred.resolve(move |_| match delivery {
                Delivery::Batch(bytes) => {
                    let length = bytes.len() as f64;
                    *batch.lock().unwrap_or_else(PoisonError::into_inner) = bytes;
                    Ok(Either::A(length))
                }
                Delivery::End(outcome) => outcome_to_js(outcome).map(Either::B),
            });
        });
        Ok(promise)
    }

    /// Moves that batch to `into`, which must have its length.
    #[napi(catch_unwind)]
    pub fn take(&self, mut into: Uint8ArraySlice<'_>) {
        let bytes = std::mem::take(&mut *self.batch.lock().unwrap_or_else(PoisonError::into_inner));
        // SAFETY: no JavaScript runs on this thread meanwhile, and the buffer is shared with no other.
        unsafe { into.as_mut() }.copy_from_slice(&bytes);
    }

    /// Input bytes read so far, as they are stored.
    #[napi(getter)]
    pub fn bytes_read(&self) -> f64 {
        self.control.bytes_read() as f64
    }

    /// Frees what the stage's tasks shared.
    #[napi]
    pub fn end_stage(&self, stage: String) {
        self.control.end_stage(&stage);
    }

    /// Makes every task stop at its next check.
    #[napi]
    pub fn cancel(&self) {
        self.control.cancel();
    }

    /// Cancels, and lets the workers and their buffers go without waiting for the collector.
    #[napi]
    pub fn close(&mut self) {
        self.cancel();
        self.pool = None;
        self.control = Arc::default();
    }

    fn pool(&self) -> napi::Result<&rayon::ThreadPool> {
        self.pool.as_ref().ok_or_else(|| to_js(Error::internal("the engine is closed")))
    }

    fn task(&self, spec: &str) -> napi::Result<Task> {
        Ok(Task::new(serde_json::from_str(spec).map_err(to_js)?, self.control.clone()))
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.cancel();
    }
}

fn outcome_to_js(outcome: Result<Outcome>) -> napi::Result<String> {
    serde_json::to_string(&outcome.map_err(to_js)?).map_err(to_js)
}
