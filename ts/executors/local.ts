import { awaitedBy, type Stage } from "../engine/plan.js";
import type { Tracker } from "../engine/tracker.js";
import { DumpmillError } from "../errors.js";
import type { Executor, TaskContext } from "./executor.js";
import { Slots } from "./slots.js";
import { runTask } from "./task.js";

/** A smaller budget is not split among stages: their least buffers would be too much of it. */
const LEAST_MEMORY_TO_SPLIT = 256 << 20;

/** Runs the tasks inside this process, on its one thread pool. */
export const runLocally: Executor = async (context, tracker) => {
  const { work, engine } = context;
  const run = new LocalRun(context, tracker);
  if (engine.threads > 1 && engine.stageMemory >= LEAST_MEMORY_TO_SPLIT) await run.sideBySide();
  for (const stage of work.plan.stages) await run.finish(stage, 1);
  if (run.failures.length > 0) throw run.failures[0];
};

class LocalRun {
  /** The first is the cause, and the others come of cancelling. */
  readonly failures: unknown[] = [];
  private readonly finished = new Set<Stage>();
  private readonly slots: Slots;

  constructor(
    private readonly context: TaskContext,
    private readonly tracker: Tracker,
  ) {
    this.slots = new Slots(context.engine.threads);
  }

  /**
   * Starts each stage once those that it awaits are done, so that one branch of the plan uses the cores that
   * another leaves idle. Branches split the memory. A stage that needs more than its share is left undone.
   */
  async sideBySide(): Promise<void> {
    const { plan } = this.context.work;
    const branchesOf = (stage: Stage): number =>
      plan.stages.filter((later) => awaitedBy(plan, later).includes(stage)).length;
    const [shares, ends] = [new Map<Stage, number>(), new Map<Stage, Promise<void>>()];
    for (const stage of plan.stages) {
      const awaited = awaitedBy(plan, stage);
      const share = awaited.reduce((sum, each) => sum + (shares.get(each) ?? 0) / branchesOf(each), 0) || 1;
      const start = async (): Promise<void> => {
        for (const each of awaited) await ends.get(each);
        if (awaited.every((each) => this.finished.has(each))) await this.finish(stage, share);
      };
      shares.set(stage, share);
      ends.set(stage, start());
    }
    await Promise.all(ends.values());
  }

  /** Runs what is left of a stage, in its `share` of the memory. */
  async finish(stage: Stage, share: number): Promise<void> {
    if (this.finished.has(stage) || this.failures.length > 0) return;
    const { work, engine } = this.context;
    try {
      const gauge = { pending: () => work.pending(stage), bytesRead: () => engine.bytesRead };
      const end = this.tracker.begin(stage, gauge);
      await this.runTasks(stage, share);
      engine.endStage(stage.name);
      end();
      if (work.pending(stage).length === 0) this.finished.add(stage);
    } catch (error) {
      this.fail(error);
    }
  }

  /** A task spreads its own work over idle threads, so fewer tasks than threads still keep them all busy. */
  private async runTasks(stage: Stage, share: number): Promise<void> {
    const { work, engine } = this.context;
    const queue = work.pending(stage);
    const stageMemory = Math.floor(engine.stageMemory * share);
    const affordable = Math.floor(stageMemory / (stage.taskMemory ?? 1));
    const concurrency = Math.max(1, Math.min(engine.threads, queue.length, affordable));
    const next = (): number | undefined => (this.failures.length === 0 ? queue.shift() : undefined);
    // A lone task holds up its whole branch. Otherwise the plan's order stands.
    const rank = queue.length === 1 ? -1 : work.plan.stages.indexOf(stage);
    const drain = async (): Promise<void> => {
      for (let index = next(); index !== undefined; index = next()) {
        await this.slots
          .run(rank, () => runTask(this.context, stage, index, { stageMemory, concurrency }))
          .catch((error: unknown) => {
            if (share < 1 && error instanceof DumpmillError && error.code === "MEMORY_BUDGET")
              queue.length = 0;
            else this.fail(error);
          });
      }
    };
    await Promise.all(Array.from({ length: concurrency }, drain));
  }

  private fail(error: unknown): void {
    this.failures.push(error);
    this.context.engine.cancel();
  }
}
