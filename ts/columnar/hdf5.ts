// h5wasm is synchronous, so it runs in a worker thread. This is the main thread's side.
import { once } from "node:events";
import { Worker } from "node:worker_threads";
import type { Engine } from "../engine/engine.js";
import type { TaskSpec } from "../engine/plan.js";
import { DumpmillError, type Fault, throwIfAborted } from "../errors.js";
import type { ScriptTask } from "../executors/executor.js";
import { packagePath } from "../package.js";

/** A thread that writes HDF5 files, one after another. */
class Hdf5Thread {
  // The host program's own flags, such as --eval, are not meant for this thread.
  private readonly worker = new Worker(packagePath("dist/hdf5-worker.js"), { execArgv: [] });
  private readonly failure = new Promise<never>((_, reject) => this.worker.on("error", reject));
  private previous: Promise<unknown> = Promise.resolve();

  constructor() {
    // A failure to start is heard of by the first write.
    this.failure.catch(() => {});
  }

  write(spec: Required<TaskSpec>, signal?: AbortSignal): Promise<void> {
    const written = this.previous.then(() => this.ask(spec, signal));
    this.previous = written;
    return written;
  }

  async close(): Promise<void> {
    await this.worker.terminate();
  }

  private async ask(spec: Required<TaskSpec>, signal?: AbortSignal): Promise<void> {
    try {
      this.worker.postMessage(spec);
      const [fault] = (await Promise.race([once(this.worker, "message", { signal }), this.failure])) as [
        Fault | null,
      ];
      if (fault) throw new DumpmillError(fault);
    } catch (error) {
      // After a failure the library's state is not to be trusted, and its file must be let go.
      await this.close();
      throwIfAborted(signal);
      throw error;
    }
  }
}

const preloaded = new WeakMap<Engine, Hdf5Thread>();

/** Loads h5wasm for a run while its earlier stages work. Call the result when the run has ended. */
export function preloadHdf5(engine: Engine): () => Promise<void> {
  const thread = new Hdf5Thread();
  preloaded.set(engine, thread);
  return () => thread.close();
}

/** Writes one HDF5 file. */
export const writeHdf5: ScriptTask = async (spec, { engine, signal }) => {
  const shared = preloaded.get(engine);
  const thread = shared ?? new Hdf5Thread();
  try {
    await thread.write(spec, signal);
    return {};
  } finally {
    if (!shared) await thread.close();
  }
};
