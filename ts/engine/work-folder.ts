import { randomBytes } from "node:crypto";
import { mkdir, open, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join, relative, sep } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { ifMissing, systemCode } from "../errors.js";
import type { Engine } from "./engine.js";
import { awaitedBy, type Outcome, type Plan, type Stage, taskCount, type TaskRecord } from "./plan.js";

const PLAN_FILE = "plan.json";
const RECORD_FILE = "task.json";
const FLUSH_EVERY_MS = 100;

export function removeFolder(path: string): Promise<void> {
  return rm(path, { recursive: true, force: true, maxRetries: 3 });
}

/** Waits until a file's bytes are on disk. */
export async function flush(path: string): Promise<void> {
  const file = await open(path, "r+");
  await file.datasync().finally(() => file.close());
}

/** Has the disk write the files in `folder` as they grow, so that little is left to wait for at the end. */
async function flushDuring<T>(work: Promise<T>, folder: string): Promise<T> {
  const ended = work.then(
    () => true,
    () => true,
  );
  try {
    while (!(await Promise.race([ended, delay(FLUSH_EVERY_MS, false, { ref: false })]))) {
      for (const name of await listFiles(folder)) await flush(join(folder, name));
    }
  } finally {
    await ended;
  }
  return work;
}

/** A power cut can leave any file empty or partial, and such a file counts as absent. */
async function readJson<T>(path: string): Promise<T | undefined> {
  const source = await readFile(path, "utf8").catch(ifMissing);
  try {
    return JSON.parse(source ?? "") as T;
  } catch {
    return undefined;
  }
}

/** A run's plan, and a folder `stage/number` for each committed task. */
export class WorkFolder {
  /** The committed tasks that this process knows of, by stage. */
  private readonly known = new Map<string, Map<number, TaskRecord>>();

  private flushing = Promise.resolve();

  private constructor(
    readonly path: string,
    readonly plan: Plan,
  ) {}

  /** Opens the folder of a run that another process has planned. */
  static async open(path: string): Promise<WorkFolder | undefined> {
    const plan = await readJson<Plan>(join(path, PLAN_FILE));
    return plan && new WorkFolder(path, plan);
  }

  /** Keeps what an earlier run of the very same plan committed, and otherwise starts afresh. */
  static async prepare(path: string, plan: Plan, engine: Engine): Promise<WorkFolder> {
    const work = new WorkFolder(path, plan);
    if ((await WorkFolder.open(path))?.plan.id === plan.id) {
      await work.recover(engine);
      await work.makeFolders();
      return work;
    }
    await removeFolder(path);
    try {
      await work.makeFolders();
      await writeFile(join(path, PLAN_FILE), JSON.stringify(plan));
    } catch (error) {
      await removeFolder(path);
      throw error;
    }
    return work;
  }

  /** How many tasks are known to be committed. */
  get committed(): number {
    return [...this.known.values()].reduce((sum, records) => sum + records.size, 0);
  }

  taskPath(stage: string, index: number): string {
    return join(this.path, stage, String(index));
  }

  /** The numbers of the stage's tasks that are not known to be committed. */
  pending(stage: Stage): number[] {
    return [...Array(taskCount(stage)).keys()].filter((index) => !this.recordsOf(stage).has(index));
  }

  /** The known records of a stage, in the tasks' order. */
  records(stage: Stage): TaskRecord[] {
    return [...this.recordsOf(stage)].sort(([a], [b]) => a - b).map(([, record]) => record);
  }

  /** Learns of the stage's tasks that other processes have committed. */
  async refresh(stage: Stage): Promise<void> {
    const present = new Set(await readdir(join(this.path, stage.name)).catch(ifMissing));
    for (const index of this.pending(stage).filter((pending) => present.has(String(pending)))) {
      const record = await readJson<TaskRecord>(join(this.taskPath(stage.name, index), RECORD_FILE));
      if (record) this.recordsOf(stage).set(index, record);
    }
  }

  /** Runs `work` in a folder of its own, and commits that folder as the task by one rename. */
  async attempt(
    stage: Stage,
    index: number,
    engine: Engine,
    work: (folder: string) => Promise<Outcome>,
  ): Promise<void> {
    const folder = join(this.attempts, `${stage.name}-${index}-${randomBytes(6).toString("hex")}`);
    await mkdir(folder);
    try {
      // A task can outlive its run on a cluster. If a later run has cleared its folder, this file is gone
      // and the commit fails.
      await writeFile(join(folder, RECORD_FILE), "");
      const outcome = await flushDuring(work(folder), join(folder, "out"));
      const [checksum, outputs] = await Promise.all([
        engine.ask<number>("engine.checksum", folder),
        listFiles(join(folder, "out")),
      ]);
      const record: TaskRecord = { ...outcome, checksum, outputs };
      await writeFile(join(folder, RECORD_FILE), JSON.stringify(record), { flag: "r+" });
      await rename(folder, this.taskPath(stage.name, index)).catch(async (error: unknown) => {
        // A scheduler may run a task twice, and then the first to commit stands.
        if (!["ENOTEMPTY", "EEXIST", "EPERM"].includes(systemCode(error) ?? "")) throw error;
        await this.refresh(stage);
        if (!this.recordsOf(stage).has(index)) throw error;
        await removeFolder(folder);
      });
      if (!this.recordsOf(stage).has(index)) this.recordsOf(stage).set(index, record);
      this.flushAhead(outputs.map((name) => join(this.taskPath(stage.name, index), "out", name)));
    } catch (error) {
      await removeFolder(folder);
      throw error;
    }
  }

  /** Waits for the flushes under way. The system tells of a failed write only once, and these may have heard it. */
  flushed(): Promise<void> {
    return this.flushing;
  }

  /** The plan goes last: should the run stop here, the next one knows the folder, and removes the rest. */
  async remove(): Promise<void> {
    await this.flushing.catch(() => {});
    await Promise.all(this.plan.stages.map(({ name }) => removeFolder(join(this.path, name))));
    await removeFolder(this.path);
  }

  /** Lets the disk write outputs while later tasks run. */
  private flushAhead(paths: string[]): void {
    for (const path of paths) this.flushing = this.flushing.then(() => flush(path));
    this.flushing.catch(() => {});
  }

  private async makeFolders(): Promise<void> {
    const folders = [this.attempts, ...this.plan.stages.map(({ name }) => join(this.path, name))];
    await Promise.all(folders.map((folder) => mkdir(folder, { recursive: true })));
  }

  /** Commits do not wait for the disk, so each is checked before it is trusted. */
  private async recover(engine: Engine): Promise<void> {
    const abandoned = join(this.path, ".abandoned");
    await removeFolder(abandoned);
    await rename(this.attempts, abandoned).catch(ifMissing);
    await removeFolder(abandoned);
    const whole = new Set<Stage>();
    for (const stage of this.plan.stages) {
      // A task that runs again may lay out its files differently, which outdates all that awaited it.
      const isCurrent = awaitedBy(this.plan, stage).every((awaited) => whole.has(awaited));
      if (isCurrent) await this.refresh(stage);
      const records = this.recordsOf(stage);
      const verify = async ([index, { checksum }]: [number, TaskRecord]): Promise<void> => {
        if ((await engine.ask("engine.checksum", this.taskPath(stage.name, index))) !== checksum)
          records.delete(index);
      };
      await Promise.all([...records].map(verify));
      const pending = this.pending(stage);
      await Promise.all(pending.map((index) => removeFolder(this.taskPath(stage.name, index))));
      if (isCurrent && pending.length === 0) whole.add(stage);
    }
  }

  /** Named for the plan, so that a stray task of another plan finds no place to work. */
  private get attempts(): string {
    return join(this.path, `.attempts-${this.plan.id.slice(0, 12)}`);
  }

  private recordsOf({ name }: Stage): Map<number, TaskRecord> {
    const records = this.known.get(name) ?? new Map<number, TaskRecord>();
    this.known.set(name, records);
    return records;
  }
}

/** The files below a folder, sorted, with forward slashes. */
export async function listFiles(folder: string): Promise<string[]> {
  const entries = (await readdir(folder, { recursive: true, withFileTypes: true }).catch(ifMissing)) ?? [];
  return entries
    .filter((entry) => !entry.isDirectory())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)).replaceAll(sep, "/"))
    .sort();
}
