import { Engine } from "../engine/engine.js";
import { type Outcome, splitsOf, type Stage } from "../engine/plan.js";
import { Planner } from "../engine/planner.js";
import { Tracker } from "../engine/tracker.js";
import { rethrow } from "../errors.js";
import { ownsProcess } from "../host.js";
import type { ReadOptions } from "../options/common.js";
import { type RunReport, runReport } from "../report/report.js";
import { refusePlanning } from "./planning.js";

/** A job of one task that sends its output straight on: no work folder, and no resuming. */
export interface StreamingJob<Summary> {
  name: string;
  plan(planner: Planner): Promise<Stage>;
  summarize(outcome: Outcome): Summary;
}

/** Yields the job's output in order, as fast as it is taken. Leaving early stops the reading. */
export async function* streamJob<Summary>(
  job: StreamingJob<Summary>,
  options: ReadOptions,
): AsyncGenerator<Buffer, RunReport & Summary> {
  refusePlanning();
  const started = performance.now();
  const engine = new Engine(options);
  try {
    const planner = new Planner(engine, options);
    const stage = await job.plan(planner);
    const tracker = new Tracker([stage], options.onProgress);
    let outcome: Outcome | undefined;
    const end = tracker.begin(stage, {
      pending: () => (outcome ? [] : [0]),
      bytesRead: () => engine.bytesRead,
    });
    try {
      const { kind, params } = stage;
      outcome = yield* engine.stream({
        kind,
        params,
        splits: splitsOf(stage, 0),
        skipErrors: options.onError === "skip",
      });
    } finally {
      end();
    }
    const run = {
      job: job.name,
      started,
      engine,
      planner,
      stages: tracker.reports,
      outcomes: [outcome],
      outputs: [],
    };
    return { ...runReport(run), ...job.summarize(outcome) };
  } catch (error) {
    return rethrow(error);
  } finally {
    engine.close();
  }
}

/** Gives each batch to `take`, waiting for it, and returns what the generator does. */
export async function drain<T, Result>(
  batches: AsyncGenerator<T, Result>,
  take: (batch: T) => Promise<void> | void,
): Promise<Result> {
  for (;;) {
    const next = await batches.next();
    if (next.done) return next.value;
    try {
      await take(next.value);
    } catch (error) {
      await batches.throw(error);
    }
  }
}

/** Writes a job's batches to a stream, and returns its report. */
export function writeBatches<Result>(
  batches: AsyncGenerator<Buffer, Result>,
  stream: NodeJS.WritableStream,
): Promise<Result> {
  // A host program may have wrapped its standard output, and keep what it is given.
  return drain(batches, (batch) => writeTo(stream, ownsProcess() ? batch : Buffer.from(batch)));
}

/** Writes to a stream, and resolves once the bytes have been taken. */
export function writeTo(stream: NodeJS.WritableStream, bytes: Uint8Array | string): Promise<void> {
  return new Promise((resolve, reject) => {
    // The stream also emits the error, which with no listener would end the process.
    stream.once("error", reject);
    stream.write(bytes, (error) => {
      if (error) return reject(error);
      stream.off("error", reject);
      resolve();
    });
  });
}
