import { availableParallelism } from "node:os";
import { DumpmillError, rethrow, throwIfAborted } from "../errors.js";
import { native, type NativeEngine } from "../native.js";
import type { ReadOptions } from "../options/common.js";
import { defaultBudget, watchMemory } from "./memory.js";
import type { Outcome, TaskSpec } from "./plan.js";

/** A worker's decoder tables and the blocks that are in flight for it. */
const WORKER_BYTES = 24 << 20;
/** Workers that the allowance above the budget pays for. */
const FREE_WORKERS = 2;
/** How long a cancelled task may take to stop. One that waits on a silent pipe never does. */
const CANCEL_GRACE_MS = 2000;

/** The thread pool and memory budget of one run. Close it when the run ends. */
export class Engine {
  readonly threads: number;
  readonly budget: number;
  /** What is left of the budget for the tasks' own state. */
  readonly stageMemory: number;
  private readonly pool: NativeEngine;
  private readonly signal?: AbortSignal;
  private readonly giveUp = new Set<() => void>();
  private readonly stopWatching: () => void;
  private graceTimer?: NodeJS.Timeout;

  constructor({ threads, memory, signal }: Pick<ReadOptions, "threads" | "memory" | "signal">) {
    throwIfAborted(signal);
    this.budget = memory ?? defaultBudget();
    const affordable = FREE_WORKERS + Math.floor(this.budget / 2 / WORKER_BYTES) - 1;
    this.threads = Math.max(1, Math.min(threads ?? availableParallelism(), affordable));
    this.stageMemory = this.budget - Math.max(0, this.threads - FREE_WORKERS) * WORKER_BYTES;
    this.pool = new (native().Engine)(this.threads);
    this.stopWatching = watchMemory(new WeakRef(this));
    this.signal = signal;
    signal?.addEventListener("abort", this.cancel);
  }

  /** Input bytes read so far, as they are stored. */
  get bytesRead(): number {
    return this.pool.bytesRead;
  }

  async run(spec: TaskSpec): Promise<Outcome> {
    return JSON.parse(await this.settle(() => this.pool.run(this.encode(spec)))) as Outcome;
  }

  /** Runs a task that has no folder and only answers a question. */
  async ask<Answer>(kind: string, params: unknown, skipErrors = false): Promise<Answer> {
    return (await this.run({ kind, params, skipErrors })).result as Answer;
  }

  /**
   * Runs a task that has no folder, and yields what it sends. An engine streams one task at a time. The next
   * batch overwrites the last: fresh buffers would pile up faster than the collector frees them.
   */
  async *stream(spec: TaskSpec): AsyncGenerator<Buffer, Outcome> {
    this.pool.stream(this.encode(spec));
    for (let room = Buffer.alloc(0); ;) {
      const next = await this.settle(() => this.pool.next());
      if (typeof next === "string") return JSON.parse(next) as Outcome;
      if (next > room.length) room = Buffer.allocUnsafeSlow(next + Math.min(next, 1 << 20));
      const batch = room.subarray(0, next);
      this.pool.take(batch);
      yield batch;
    }
  }

  /** Frees what the stage's tasks shared. */
  endStage(name: string): void {
    this.pool.endStage(name);
  }

  /** Makes every task fail with `ABORTED`. */
  readonly cancel = (): void => {
    this.pool.cancel();
    this.graceTimer ??= setTimeout(() => this.giveUp.forEach((reject) => reject()), CANCEL_GRACE_MS).unref();
  };

  close(): void {
    this.signal?.removeEventListener("abort", this.cancel);
    clearTimeout(this.graceTimer);
    this.stopWatching();
    this.pool.close();
  }

  private encode(spec: TaskSpec): string {
    return JSON.stringify({ memory: this.stageMemory, stageMemory: this.stageMemory, ...spec });
  }

  private async settle<T>(start: () => Promise<T>): Promise<T> {
    throwIfAborted(this.signal);
    let giveUp = (): void => {};
    const abandoned = new Promise<never>((_, reject) => {
      giveUp = () => reject(new DumpmillError({ code: "ABORTED", reason: "interrupted" }));
    });
    this.giveUp.add(giveUp);
    try {
      return await Promise.race([start(), abandoned]);
    } catch (error) {
      throwIfAborted(this.signal);
      return rethrow(error);
    } finally {
      this.giveUp.delete(giveUp);
    }
  }
}
