//! Runs tasks off the event loop.

use std::sync::Arc;

use dumpmill_task::{Control, Delivery, Error, Outcome, Result, Task};
use napi::Env;
use napi::bindgen_prelude::{BufferSlice, Either, Object};
use napi_derive::napi;

use crate::error::to_js;

/// A task that waits for its own jobs runs them on top of its frames.
const STACK_BYTES: usize = 8 << 20;

/// The thread pool of one run. Its promises settle from the pool, so waiting for one holds no libuv thread.
#[napi]
pub struct Engine {
    pool: Option<rayon::ThreadPool>,
    control: Arc<Control>,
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
        Ok(Self { pool: Some(pool), control: Arc::default() })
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

    /// Resolves with the streaming task's next bytes or, after the last, its outcome.
    #[napi]
    pub fn next<'env>(&self, env: &'env Env) -> napi::Result<Object<'env>> {
        let (deferred, promise) = env.create_deferred()?;
        self.control.stream.receive(move |delivery| {
            deferred.resolve(move |env| match delivery {
                // A copy is the collector's own, so it knows when to collect.
                Delivery::Batch(bytes) => {
                    Ok(Either::A(BufferSlice::copy_from(&env, bytes)?.into_buffer(&env)?))
                }
                Delivery::End(outcome) => outcome_to_js(outcome).map(Either::B),
            });
        });
        Ok(promise)
    }

    /// Input bytes read so far, as they are stored.
    #[napi(getter)]
    pub fn bytes_read(&self) -> f64 {
        self.control.bytes_read() as f64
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
