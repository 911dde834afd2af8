// The stages of the HDT jobs. crates/hdt/src/lib.rs says what each does.
import type { Stage } from "../../engine/plan.js";

const MAX_RANGES = 1024;
/** The most that a small `--task-size` alone asks for. */
const MAX_RANGES_BY_TASK_SIZE = 8;
/** A merge holds a block of each of its runs. */
const TASK_MEMORY = 8 << 20;

export function stage(name: string, tasks: Stage["tasks"], params: unknown = null): Stage {
  return { name, kind: `hdt.${name}`, params, tasks, taskMemory: TASK_MEMORY };
}

/**
 * How many ranges each sort has, for so many bytes of N-Triples. Each range reads a little of every run, and
 * the runs grow with the input, so the ranges grow only with its square root. A power of two fills the cores.
 */
export function countRanges(textBytes: number, taskSize: number | undefined, least = 1): number {
  const bySize = 2 ** Math.round(Math.log2(Math.max(1, textBytes / 2 ** 20)) / 2 - 0.1);
  const byTaskSize = Math.min(MAX_RANGES_BY_TASK_SIZE, Math.ceil(textBytes / (taskSize ?? Infinity)));
  return Math.min(MAX_RANGES, Math.max(bySize, byTaskSize, least));
}

/** Cuts the runs of the stage `from` into ranges, and merges each in a task of the stage `to`. */
function mergeStages(from: string, to: string, ranges: number, params?: unknown): Stage[] {
  return [{ ...stage("ranges", 1, { from, to }), name: `${to}-ranges` }, stage(to, ranges, params)];
}

export function dictionaryStages(ranges: number, blockSize: number): Stage[] {
  return [...mergeStages("parse", "dictionary", ranges), stage("sections", ranges, blockSize)];
}

/** `dictionary` is the path of a saved one. Without it, the plan must have the dictionary's stages. */
export function triplesStages(ranges: number, dictionary: string | null): Stage[] {
  return [stage("encode", ranges, dictionary), ...mergeStages("encode", "triples", ranges, dictionary)];
}

/** Without `file`, it is the plan's own output of this name that is indexed. */
export function indexStages(ranges: number, name: string, file?: string): Stage[] {
  const params = { name, file };
  return [
    stage("index-scan", ranges, params),
    ...mergeStages("index-scan", "index-sort", ranges, params),
    stage("index-join", 1, params),
  ];
}
