import { type Outcome, splitsOf, type Stage, taskCount, type TaskSpec } from "../engine/plan.js";
import type { TaskContext } from "./executor.js";

/** Runs and commits one of `concurrency` tasks that share `stageMemory`. Every executor comes down to this. */
export function runTask(
  context: TaskContext,
  stage: Stage,
  index: number,
  { stageMemory, concurrency }: { stageMemory: number; concurrency: number },
): Promise<void> {
  const { work, engine, scriptTasks } = context;
  return work.attempt(stage, index, engine, async (folder): Promise<Outcome> => {
    const spec: Required<TaskSpec> = {
      kind: stage.kind,
      params: stage.params,
      stage: stage.name,
      index,
      stageSizes: Object.fromEntries(work.plan.stages.map((each) => [each.name, taskCount(each)])),
      splits: splitsOf(stage, index),
      work: work.path,
      folder,
      memory: Math.floor(stageMemory / concurrency),
      stageMemory,
      skipErrors: work.plan.onError === "skip",
    };
    const script = await scriptTasks[stage.kind]?.();
    if (!script) return engine.run(spec);
    return {
      result: null,
      counts: {},
      skipped: [],
      skippedCount: 0,
      seams: [],
      ...(await script(spec, context)),
    };
  });
}
