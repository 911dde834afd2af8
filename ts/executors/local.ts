import type { Stage } from "../engine/plan.js";
import type { Executor, TaskContext } from "./executor.js";
import { runTask } from "./task.js";

/** Runs the tasks inside this process, on its one thread pool. */
export const runLocally: Executor = async (context, tracker) => {
  const { work, engine } = context;
  for (const stage of work.plan.stages) {
    const end = tracker.begin(stage, {
      pending: () => work.pending(stage),
      bytesRead: () => engine.bytesRead,
    });
    await runStage(context, stage).finally(end);
  }
};

/** A task spreads its own work over idle threads, so fewer tasks than threads still keep them all busy. */
async function runStage(context: TaskContext, stage: Stage): Promise<void> {
  const { work, engine } = context;
  const queue = work.pending(stage);
  const affordable = Math.floor(engine.stageMemory / (stage.taskMemory ?? 1));
  const concurrency = Math.max(1, Math.min(engine.threads, queue.length, affordable));
  const failures: unknown[] = [];
  const drain = async (): Promise<void> => {
    for (let index = queue.shift(); index !== undefined && failures.length === 0; index = queue.shift()) {
      await runTask(context, stage, index, concurrency).catch((error: unknown) => {
        failures.push(error);
        engine.cancel();
      });
    }
  };
  await Promise.all(Array.from({ length: concurrency }, drain));
  if (failures.length > 0) throw failures[0];
}
