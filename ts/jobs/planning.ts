import { AsyncLocalStorage } from "node:async_hooks";
import type { WorkFolder } from "../engine/work-folder.js";
import { taskCount } from "../engine/plan.js";
import { usageError } from "../errors.js";

/** A job laid out in its work folder, for any scheduler to run with `task`. */
export interface JobPlan {
  job: string;
  workFolder: string;
  /** In order. A stage's tasks are numbered from 0, and may run in any order or at once. */
  stages: { name: string; tasks: number; pending: number[] }[];
}

/** Carries the plan out of a job, past all that the job would do with its result. */
export class Planned extends Error {
  constructor(readonly plan: JobPlan) {
    super("the job was only planned");
  }
}

const planning = new AsyncLocalStorage<true>();

/**
 * Writes the plan of the job that `start` calls, and runs none of it. Once every task is committed, calling
 * the job itself with the same arguments puts the output in place.
 */
export async function plan(start: () => Promise<unknown>): Promise<JobPlan> {
  try {
    await planning.run(true, start);
  } catch (error) {
    if (error instanceof Planned) return error.plan;
    throw error;
  }
  return noPlan();
}

export function isPlanning(): boolean {
  return planning.getStore() === true;
}

export function stopIfPlanning(work: WorkFolder): void {
  if (!isPlanning()) return;
  const stages = work.plan.stages.map((stage) => ({
    name: stage.name,
    tasks: taskCount(stage),
    pending: work.pending(stage),
  }));
  throw new Planned({ job: work.plan.job, workFolder: work.path, stages });
}

export function refusePlanning(): void {
  if (isPlanning()) noPlan();
}

function noPlan(): never {
  throw usageError("only a job that writes files has a plan", "Give a job such as build, with its -o.");
}
