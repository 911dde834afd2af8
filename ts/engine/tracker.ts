import type { Progress } from "../options/common.js";
import { splitsOf, type Stage, taskCount } from "./plan.js";

const REPORT_EVERY_MS = 100;

/** What one stage cost in this run. */
export interface StageReport {
  name: string;
  tasks: number;
  /** Tasks that an earlier run had committed. */
  resumedTasks: number;
  seconds: number;
}

/** What an executor knows of a running stage. */
export interface Gauge {
  /** The tasks that are not yet committed. */
  pending(): number[];
  /** A counter of the input bytes that tasks have read, if the executor can see them do it. */
  bytesRead?(): number;
}

/** Times the stages of a run, and reports the progress of the first that is running. */
export class Tracker {
  private readonly costs = new Map<Stage, StageReport>();
  private readonly running = new Set<Stage>();

  constructor(
    private readonly stages: Stage[],
    private readonly onProgress: ((progress: Progress) => void) | undefined,
  ) {}

  get reports(): StageReport[] {
    return this.stages.flatMap((stage) => this.costs.get(stage) ?? []);
  }

  /** Begins a stage. Call the function returned when it ends, however it ends. */
  begin(stage: Stage, gauge: Gauge): () => void {
    const started = performance.now();
    const tasks = taskCount(stage);
    const resumedTasks = tasks - gauge.pending().length;
    const cost = this.costs.get(stage) ?? { name: stage.name, tasks, resumedTasks, seconds: 0 };
    this.costs.set(stage, cost);
    this.running.add(stage);
    const measure = meter(stage, gauge);
    const place = {
      stage: stage.name,
      stageNumber: this.stages.indexOf(stage) + 1,
      stages: this.stages.length,
    };
    const report = (): void => {
      if (this.stages.find((each) => this.running.has(each)) === stage)
        this.onProgress?.({ ...place, ...measure() });
    };
    report();
    let thrown: { error: unknown } | undefined;
    const tick = (): void => {
      // Thrown from a timer, the caller's own error would end the process rather than the job.
      try {
        report();
      } catch (error) {
        thrown ??= { error };
      }
    };
    const timer = this.onProgress && setInterval(tick, REPORT_EVERY_MS).unref();
    return () => {
      clearInterval(timer);
      cost.seconds = secondsSince(started - 1000 * cost.seconds);
      tick();
      this.running.delete(stage);
      if (thrown) throw thrown.error;
    };
  }
}

export function secondsSince(started: number): number {
  return Math.round(performance.now() - started) / 1000;
}

function meter(stage: Stage, gauge: Gauge): () => Pick<Progress, "unit" | "done" | "total"> {
  const tasks = taskCount(stage);
  if (typeof stage.tasks === "number")
    return () => ({ unit: "tasks", done: tasks - gauge.pending().length, total: tasks });
  const bytesOf = (indexes: number[]): number =>
    indexes.flatMap((index) => splitsOf(stage, index)).reduce((sum, split) => sum + (split.bytes ?? 0), 0);
  const isKnown = stage.tasks.every((splits) => splits.every((split) => split.bytes !== undefined));
  const total = bytesOf([...stage.tasks.keys()]);
  const committed = (): number => total - bytesOf(gauge.pending());
  const base = committed() - (gauge.bytesRead?.() ?? 0);
  return () => {
    const done = Math.max(committed(), base + (gauge.bytesRead?.() ?? -Infinity));
    return isKnown ? { unit: "bytes", done: Math.min(done, total), total } : { unit: "bytes", done };
  };
}
