import type { Fault } from "../errors.js";

export type Codec = "plain" | "bzip2" | "gzip" | "zstd";

/** A file that a job reads. */
export interface InputFile {
  /** Absolute, or `-` for standard input. */
  path: string;
  /** A pipe has neither. */
  bytes?: number;
  modified?: number;
}

/** A range of an input file's stored bytes. A job may add what its tasks need to know of the file. */
export interface Split {
  path: string;
  start: number;
  /** Absent for the end of the file. */
  end?: number;
  codec?: Codec;
  /** The range's size, unless it is of a pipe. */
  bytes?: number;
}

/**
 * Numbered tasks that may run in any order, once the stages that they await are committed. Nothing in a stage
 * may depend on the threads, the memory or the executor: a run resumes under others.
 */
export interface Stage {
  /** Unique in its plan, and the name of its folder. */
  name: string;
  /** Which function runs: one of crates/tasks, or of jobs/script-tasks.ts. */
  kind: string;
  /** What all tasks are told. */
  params: unknown;
  /** How many tasks there are or, in a stage that reads input, the splits of each. */
  tasks: number | Split[][];
  /** The least memory that a task needs. Fewer run at a time when they would not fit. */
  taskMemory?: number;
  /** The earlier stages that it awaits, if not just the one before. It may also read what those await. */
  after?: string[];
}

/** All that a task needs to run, on any machine that sees the work folder. */
export interface Plan {
  /** Differs whenever the inputs, the options or the version do. */
  id: string;
  version: string;
  job: string;
  onError: "stop" | "skip";
  inputs: InputFile[];
  stages: Stage[];
}

export function awaitedBy({ stages }: Plan, stage: Stage): Stage[] {
  const earlier = stages.slice(0, stages.indexOf(stage));
  return stage.after ? earlier.filter(({ name }) => stage.after?.includes(name)) : earlier.slice(-1);
}

export function taskCount(stage: Stage): number {
  return typeof stage.tasks === "number" ? stage.tasks : stage.tasks.length;
}

export function splitsOf(stage: Stage, index: number): Split[] {
  return typeof stage.tasks === "number" ? [] : (stage.tasks[index] ?? []);
}

/** One task, as `Spec` in crates/task reads it. */
export interface TaskSpec {
  kind: string;
  params: unknown;
  stage?: string;
  index?: number;
  stageSizes?: Record<string, number>;
  splits?: Split[];
  work?: string;
  /** Where the task writes. What it puts below `out/` there becomes the job's output. */
  folder?: string;
  memory?: number;
  stageMemory?: number;
  skipErrors?: boolean;
}

/** A bzip2 stream's checksum over the blocks of one split: the file, the split's start, and the sum. */
export type Seam = [string, number, { blocks: number; crc: number; end: [byte: number, crc: number] | null }];

/** What a finished task says. */
export interface Outcome {
  result: unknown;
  /** Dots in a name nest it in the report. */
  counts: Record<string, number>;
  skipped: Fault[];
  skippedCount: number;
  seams: Seam[];
}

/** A committed task's `task.json`. */
export interface TaskRecord extends Outcome {
  checksum: number;
  /** The files below its `out/`, with forward slashes. */
  outputs: string[];
}
