import { stat } from "node:fs/promises";
import { availableParallelism, hostname } from "node:os";
import { resolve } from "node:path";
import { Engine } from "../engine/engine.js";
import { defaultBudget } from "../engine/memory.js";
import { splitsOf, type Stage, taskCount } from "../engine/plan.js";
import { WorkFolder } from "../engine/work-folder.js";
import { DumpmillError, ifMissing, rethrow, usageError } from "../errors.js";
import { runTask } from "../executors/task.js";
import { callOptions, readOptions } from "../options/common.js";
import type { OptionsOf } from "../options/check.js";
import { resolveOptions } from "../options/parse.js";
import { version } from "../package.js";
import { scriptTasks } from "./script-tasks.js";

export const taskOptions = { threads: readOptions.threads, memory: readOptions.memory, ...callOptions };

export type TaskOptions = OptionsOf<typeof taskOptions>;

/** Runs one task of a planned job, unless it is already committed. */
export async function task(
  workFolder: string,
  stageName: string,
  index: number,
  given?: TaskOptions,
): Promise<void> {
  const { threads = availableParallelism(), memory, signal } = await resolveOptions(taskOptions, given);
  // The machine's other cores may be running tasks too, each with its own share.
  const share = Math.floor(defaultBudget() * Math.min(1, threads / availableParallelism()));
  const engine = new Engine({ threads, memory: memory ?? share, signal });
  try {
    const work = await openWork(resolve(workFolder));
    const stage = await findReadyStage(work, stageName, index);
    if (!work.pending(stage).includes(index)) return;
    await checkInputs(work, stage, index);
    await runTask({ work, engine, scriptTasks, signal }, stage, index, {
      stageMemory: engine.stageMemory,
      concurrency: 1,
    });
  } catch (error) {
    rethrow(error);
  } finally {
    engine.close();
  }
}

function clusterError(reason: string, remedy: string, file?: string): DumpmillError {
  return new DumpmillError({ code: "CLUSTER", file, reason, remedy });
}

async function openWork(path: string): Promise<WorkFolder> {
  const work = await WorkFolder.open(path);
  if (!work) {
    const remedy = "Give a --work-dir that every worker sees under the same path, such as a folder on NFS.";
    throw clusterError(
      `${hostname()} finds no plan here: the work folder is not shared, or its job has ended`,
      remedy,
      path,
    );
  }
  if (work.plan.version !== version) {
    const reason = `${hostname()} has dumpmill ${version}, but version ${work.plan.version} planned the job`;
    throw clusterError(reason, "Install the same version of dumpmill on every worker.");
  }
  return work;
}

async function findReadyStage(work: WorkFolder, name: string, index: number): Promise<Stage> {
  const { stages } = work.plan;
  const wanted = stages.find((stage) => stage.name === name);
  if (!wanted)
    throw usageError(
      `the plan has no stage "${name}"`,
      `Its stages are: ${stages.map((stage) => stage.name).join(", ")}.`,
    );
  if (!Number.isInteger(index) || index < 0 || index >= taskCount(wanted)) {
    throw usageError(`the tasks of stage ${name} are numbered from 0 to ${taskCount(wanted) - 1}`);
  }
  for (const stage of stages.slice(0, stages.indexOf(wanted) + 1)) {
    await work.refresh(stage);
    const [unfinished] = work.pending(stage);
    if (stage !== wanted && unfinished !== undefined) {
      throw clusterError(
        `task ${unfinished} of the earlier stage ${stage.name} is not done`,
        "Run the stages in order.",
      );
    }
  }
  return wanted;
}

async function checkInputs(work: WorkFolder, stage: Stage, index: number): Promise<void> {
  const read = new Set(splitsOf(stage, index).map(({ path }) => path));
  for (const { path, bytes, modified = 0 } of work.plan.inputs.filter((input) => read.has(input.path))) {
    const found = await stat(path).catch(ifMissing);
    if (!found)
      throw clusterError(
        `${hostname()} cannot see this input`,
        "Put it where every worker sees it under the same path.",
        path,
      );
    // File systems round times differently.
    if (found.size !== bytes || Math.abs(found.mtimeMs - modified) >= 2000) {
      throw clusterError("the input has changed since the job was planned", "Plan the job again.", path);
    }
  }
}
