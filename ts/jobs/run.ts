import { createHash, randomUUID } from "node:crypto";
import { join } from "node:path";
import { Destination, type OutputSpec, outputsOf } from "../engine/destination.js";
import { Engine } from "../engine/engine.js";
import { type Outcome, type Plan, type Stage, taskCount } from "../engine/plan.js";
import { Planner } from "../engine/planner.js";
import { checkSeams } from "../engine/seams.js";
import { Tracker } from "../engine/tracker.js";
import { WorkFolder } from "../engine/work-folder.js";
import { DumpmillError, type ErrorCode, throwIfAborted, toDumpmillError, usageError } from "../errors.js";
import { runLocally } from "../executors/local.js";
import type { JobOptions } from "../options/common.js";
import { version } from "../package.js";
import { type RunReport, runReport } from "../report/report.js";
import { isPlanning, Planned, stopIfPlanning } from "./planning.js";
import { scriptTasks } from "./script-tasks.js";

/** The outcomes of a stage's tasks, in order. There are none for a stage that the plan lacks. */
export type Outcomes = (stage: string) => Outcome[];

/** A job that writes files. */
export interface Job<Summary> {
  name: string;
  output: OutputSpec;
  /** Finds the inputs, through the planner, and lays out the work. */
  plan(planner: Planner): Promise<Stage[]>;
  /** The job's own part of the report. */
  summarize(outcomes: Outcomes): Summary;
  /** Files drawn from the report that go out with the tasks' own, by name. */
  reportFiles?(report: RunReport & Summary): Promise<Record<string, string>>;
}

/** After these the same command can succeed, so its committed tasks are worth keeping. */
const RESUMABLE: ErrorCode[] = ["ABORTED", "DISK_FULL", "IO", "MEMORY_BUDGET", "CLUSTER", "OUTPUT_EXISTS"];

/** Plans a job, runs the tasks that an earlier run has not, and puts the output in place. */
export async function runJob<Summary>(job: Job<Summary>, options: JobOptions): Promise<RunReport & Summary> {
  const started = performance.now();
  const engine = new Engine(options);
  try {
    const planner = new Planner(engine, options);
    const plan = identify(job.name, await job.plan(planner), planner, options);
    if (hasPipe(plan) && (options.executor === "spark" || isPlanning())) {
      throw usageError(
        "only this process can read its pipe, so the tasks cannot run elsewhere",
        "Save the input to a file first.",
      );
    }
    const destination = await Destination.lock(job.output);
    try {
      const work = await prepareWork(destination, plan, engine, options);
      stopIfPlanning(work);
      return await execute({ job, options, started, engine, planner, destination, work }).catch(
        (error: unknown) => fail(toDumpmillError(error), work),
      );
    } finally {
      await destination.release();
    }
  } catch (error) {
    throw error instanceof Planned ? error : toDumpmillError(error);
  } finally {
    engine.close();
  }
}

function hasPipe({ inputs }: Pick<Plan, "inputs">): boolean {
  return inputs.some(({ bytes }) => bytes === undefined);
}

function identify(job: string, stages: Stage[], { inputs }: Planner, { onError }: JobOptions): Plan {
  const plan = { version, job, onError, inputs, stages };
  // A pipe never gives the same bytes twice, as far as anyone can tell.
  return {
    id: hasPipe(plan) ? randomUUID() : createHash("sha256").update(JSON.stringify(plan)).digest("hex"),
    ...plan,
  };
}

async function prepareWork(
  destination: Destination,
  plan: Plan,
  engine: Engine,
  options: JobOptions,
): Promise<WorkFolder> {
  const path = destination.workPath(options.workDir);
  const earlier = await WorkFolder.open(path);
  await destination.checkReplaceable(
    plan.inputs,
    options.force,
    earlier?.plan.id === plan.id ? earlier : undefined,
  );
  const work = await WorkFolder.prepare(path, plan, engine);
  const tasks = plan.stages.reduce((sum, stage) => sum + taskCount(stage), 0);
  if (work.committed > 0) options.onNotice?.(`resuming: ${work.committed} of ${tasks} tasks done`);
  return work;
}

interface Run<Summary> {
  job: Job<Summary>;
  options: JobOptions;
  started: number;
  engine: Engine;
  planner: Planner;
  destination: Destination;
  work: WorkFolder;
}

async function execute<Summary>(run: Run<Summary>): Promise<RunReport & Summary> {
  const { job, options, engine, destination, work } = run;
  const { stages, inputs } = work.plan;
  const tracker = new Tracker(stages, options.onProgress);
  const executor =
    options.executor === "spark" ? (await import("../executors/spark.js")).runOnSpark : runLocally;
  await executor({ work, engine, scriptTasks, signal: options.signal }, tracker, options);

  const broken = stages.flatMap((stage) =>
    typeof stage.tasks === "number" ? [] : checkSeams(stage.tasks, work.records(stage)),
  );
  if (broken[0] && options.onError === "stop") throw new DumpmillError(broken[0]);
  const outcomes = [
    ...stages.flatMap((stage) => work.records(stage)),
    { skipped: broken, skippedCount: broken.length },
  ];
  const outputs = outputsOf(work).map(({ name }) => join(destination.folder, name));
  const report = {
    ...runReport({ ...run, job: job.name, stages: tracker.reports, outcomes, outputs }),
    ...job.summarize((name) =>
      stages.filter((stage) => stage.name === name).flatMap((stage) => work.records(stage)),
    ),
  };
  const reportFiles = (await job.reportFiles?.(report)) ?? {};
  outputs.push(...Object.keys(reportFiles).map((name) => join(destination.folder, name)));

  throwIfAborted(options.signal);
  // Something else may have taken the output's name while the tasks ran.
  await destination.checkReplaceable(inputs, options.force, work);
  await destination.publish(work, reportFiles);
  await work.remove();
  return report;
}

async function fail(error: DumpmillError, work: WorkFolder): Promise<never> {
  if (work.committed > 0 && RESUMABLE.includes(error.code) && !hasPipe(work.plan)) {
    throw error.adding(`The finished tasks are kept in ${work.path}: the same command resumes from them.`);
  }
  await work.remove();
  throw error;
}
