import { spawn } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as delay } from "node:timers/promises";
import type { WorkFolder } from "../engine/work-folder.js";
import { DumpmillError, type Fault, systemCode, throwIfAborted } from "../errors.js";
import type { JobOptions } from "../options/common.js";
import { launcher, packagePath } from "../package.js";
import type { Executor } from "./executor.js";

const POLL_MS = 200;
const LOG_LINES_SHOWN = 15;
/** A network file system can take a minute to show a folder that another machine made. */
const VISIBILITY_WAIT_MS = 70_000;

/** Has Spark run `dumpmill task` for each task, and follows their commits in the shared work folder. */
export const runOnSpark: Executor = async ({ work }, tracker, options) => {
  const hasWork = work.plan.stages.some((stage) => work.pending(stage).length > 0);
  const submission = hasWork ? submit(await writeJob(work, options), options) : undefined;
  let succeededAt: number | undefined;
  const ended = Promise.resolve(submission?.ended).then(() => (succeededAt = performance.now()));
  // A failure is heard in the loop below, which may be busy when it comes.
  ended.catch(() => {});
  try {
    for (const stage of work.plan.stages) {
      const end = tracker.begin(stage, { pending: () => work.pending(stage) });
      try {
        while (work.pending(stage).length > 0) {
          await Promise.race(succeededAt === undefined ? [delay(POLL_MS), ended] : [delay(POLL_MS)]);
          throwIfAborted(options.signal);
          await work.refresh(stage);
          if (performance.now() - (succeededAt ?? Infinity) > VISIBILITY_WAIT_MS) throw notShared(work);
        }
      } finally {
        end();
      }
    }
    await ended;
  } catch (error) {
    await submission?.stop();
    // Tasks may have committed since the last look, and the message says whether any is kept.
    for (const stage of work.plan.stages) await work.refresh(stage);
    throwIfAborted(options.signal);
    throw error;
  }
};

/** Writes what spark/driver.py reads. spark-submit gives a driver no standard input. */
async function writeJob(work: WorkFolder, { memory }: JobOptions): Promise<string> {
  const budget = memory === undefined ? [] : ["--memory", String(memory)];
  const stages = work.plan.stages.map((stage) => ({
    name: stage.name,
    tasks: work
      .pending(stage)
      .map((index) => ["task", work.path, stage.name, String(index), "--json", ...budget]),
  }));
  const job = {
    name: `dumpmill ${work.plan.job}`,
    pid: process.pid,
    launcher,
    stages: stages.filter(({ tasks }) => tasks.length > 0),
  };
  const path = join(work.path, "spark.json");
  await writeFile(path, JSON.stringify(job));
  return path;
}

function submit(
  job: string,
  { master, sparkConf, onNotice }: JobOptions,
): { ended: Promise<void>; stop(): Promise<void> } {
  const program = process.env.SPARK_HOME
    ? join(process.env.SPARK_HOME, "bin", "spark-submit")
    : "spark-submit";
  const settings = [
    ...(master ? ["--master", master] : []),
    ...sparkConf.flatMap((setting) => ["--conf", setting]),
  ];
  const child = spawn(program, [...settings, packagePath("spark/driver.py"), job], {
    stdio: ["ignore", "pipe", "pipe"],
  });

  const log: string[] = [];
  let fault: Fault | undefined;
  let hasWaited = false;
  const hear = (line: string): void => {
    const [, encoded] = /DUMPMILL_FAULT ([\w+/=]{16,})/.exec(line) ?? [];
    if (encoded) fault = JSON.parse(Buffer.from(encoded, "base64").toString()) as Fault;
    if (!hasWaited && line.includes("has not accepted any resources")) {
      hasWaited = true;
      onNotice?.("waiting: Spark has no free worker with the cores and memory that an executor asks for");
    }
    // A worker that was lost is a failure of its own, unrelated to the tasks that it took down.
    if (line.includes("Job aborted due to stage failure") && line.includes("ExecutorLostFailure"))
      fault = undefined;
    if (!/^\s+at |^\s*$| INFO /.test(line)) log.splice(0, log.push(line) - LOG_LINES_SHOWN);
  };
  for (const input of [child.stdout, child.stderr]) createInterface({ input }).on("line", hear);

  const ended = new Promise<void>((resolve, reject) => {
    child.on("error", (error) => reject(systemCode(error) === "ENOENT" ? noSpark(program) : error));
    child.on("close", (status, signal) => {
      if (status === 0) return resolve();
      const reason = `spark-submit ended with ${signal ?? `status ${status}`}`;
      const remedy = `Check --master, --spark-conf and the cluster. Spark's last words were:\n${log.join("\n")}`;
      reject(new DumpmillError(fault ?? { code: "CLUSTER", reason, remedy }));
    });
  });
  const stop = async (): Promise<void> => {
    child.kill();
    await Promise.race([ended.catch(() => {}), delay(10_000, undefined, { ref: false })]);
  };
  return { ended, stop };
}

function noSpark(program: string): DumpmillError {
  return new DumpmillError({
    code: "CLUSTER",
    reason: `Spark was not found (${program})`,
    remedy:
      "Install Spark or PySpark, and put spark-submit on PATH or set SPARK_HOME. Or leave out --executor spark.",
  });
}

function notShared({ path }: WorkFolder): DumpmillError {
  return new DumpmillError({
    code: "CLUSTER",
    file: path,
    reason: "Spark ran every task, but their files are not here: the work folder is not shared",
    remedy: "Give a --work-dir that every worker sees under the same path, such as a folder on NFS.",
  });
}
