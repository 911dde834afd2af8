import type { Split, Stage } from "../../engine/plan.js";

export const VOCABULARY = "terms-vocabulary";
export const WEIGH = "terms-weigh";

const OUTPUT =
  /^(?:(?:tfidf|counts)\.(?:npz|mtx|libsvm|parquet)|(?:documents|term-stats)\.parquet|vocabulary\.tsv|dictionary\.txt|settings\.json)$/;
/** The files that the last stage can write side by side. */
const OUTPUT_FILES = 7;
/** Unpacked input for each task of a later stage. */
const TASK_BYTES = 16 << 20;
const PACKING_RATIO = 4;
/** What a pipe is taken to hold. */
const PIPE_BYTES = 64 << 20;
const MOST_SHARES = 64;

export function isTermsFile(name: string): boolean {
  return OUTPUT.test(name);
}

/** The stages that follow the scan. crates/terms describes them. */
export function laterStages(params: object, scanTasks: Split[][], analyzeOnly = false): Stage[] {
  const unpacked = ({ bytes = PIPE_BYTES, codec = "plain" }: Split): number =>
    codec === "plain" ? bytes : bytes * PACKING_RATIO;
  const bytes = scanTasks.flat().reduce((sum, split) => sum + unpacked(split), 0);
  const width = Math.max(Math.ceil(bytes / TASK_BYTES), Math.min(scanTasks.length, 3));
  const stage = (name: string, tasks: number): Stage => ({
    name: `terms-${name}`,
    kind: `terms.${name}`,
    params,
    tasks,
    taskMemory: 16 << 20,
  });
  const analysis = [stage("total", Math.min(width, MOST_SHARES)), stage("vocabulary", 1)];
  if (analyzeOnly) return [...analysis, stage("write", 1)];
  return [
    ...analysis,
    stage("weigh", Math.min(width, scanTasks.length)),
    stage("write", Math.min(width, OUTPUT_FILES)),
  ];
}
