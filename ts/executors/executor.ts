import type { Engine } from "../engine/engine.js";
import type { Outcome, TaskSpec } from "../engine/plan.js";
import type { Tracker } from "../engine/tracker.js";
import type { WorkFolder } from "../engine/work-folder.js";
import type { JobOptions } from "../options/common.js";

/** A task written in TypeScript. It is told what a Rust task is, and must not block the event loop for long. */
export type ScriptTask = (spec: Required<TaskSpec>, context: TaskContext) => Promise<Partial<Outcome>>;

/** What a process needs to run tasks. */
export interface TaskContext {
  work: WorkFolder;
  engine: Engine;
  /** By kind, each loaded when it is first needed. */
  scriptTasks: Record<string, () => Promise<ScriptTask>>;
  signal?: AbortSignal;
}

/** Sees to it that every task of the work folder's plan is committed. */
export type Executor = (context: TaskContext, tracker: Tracker, options: JobOptions) => Promise<void>;
