import type { Engine } from "../engine/engine.js";
import type { Outcome } from "../engine/plan.js";
import type { Planner } from "../engine/planner.js";
import { secondsSince, type StageReport } from "../engine/tracker.js";
import { describeFault, type Fault } from "../errors.js";
import { version } from "../package.js";

const MAX_SKIPPED_LISTED = 1000;

/** What every job's report holds. */
export interface RunReport {
  job: string;
  version: string;
  startedAt: string;
  seconds: number;
  threads: number;
  memoryBudget: number;
  /** A pipe has no size. */
  inputs: { path: string; bytes?: number }[];
  /** Files in input folders that are not of a kind that the job reads. */
  ignoredInputs: string[];
  /** The files written. A saved report does not list the reports. */
  outputs: string[];
  stages: StageReport[];
  /** What `--on-error skip` passed over: how many faults, and the first thousand. */
  skipped: { count: number; faults: Fault[] };
}

/** What is known of a run once its tasks have ended. */
export interface FinishedRun {
  job: string;
  /** By `performance.now()`. */
  started: number;
  engine: Engine;
  planner: Planner;
  stages: StageReport[];
  outcomes: Pick<Outcome, "skipped" | "skippedCount">[];
  outputs: string[];
}

export function runReport({
  job,
  started,
  engine,
  planner,
  stages,
  outcomes,
  outputs,
}: FinishedRun): RunReport {
  // Neighbouring splits can meet the same damage, and so can two passes over the input.
  const listed = outcomes.flatMap(({ skipped }) => skipped);
  const distinct = new Map(listed.map(({ remedy: _, ...fault }) => [describeFault(fault), fault]));
  const count = outcomes.reduce((sum, { skippedCount }) => sum + skippedCount, distinct.size - listed.length);
  return {
    job,
    version,
    startedAt: new Date(performance.timeOrigin + started).toISOString(),
    seconds: secondsSince(started),
    threads: engine.threads,
    memoryBudget: engine.budget,
    inputs: planner.inputs.map(({ path, bytes }) => ({ path, bytes })),
    ignoredInputs: planner.ignored,
    outputs,
    stages,
    skipped: { count, faults: [...distinct.values()].slice(0, MAX_SKIPPED_LISTED) },
  };
}
