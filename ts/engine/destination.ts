import { createHash } from "node:crypto";
import { constants, type Stats } from "node:fs";
import {
  access,
  copyFile,
  link,
  mkdir,
  readdir,
  realpath,
  rename,
  rm,
  stat,
  writeFile,
} from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { DumpmillError, ifMissing, usageError } from "../errors.js";
import { native } from "../native.js";
import type { InputFile } from "./plan.js";
import { flush, listFiles, removeFolder, type WorkFolder } from "./work-folder.js";

/** Where a job's output goes. */
export interface OutputSpec {
  /** The `-o` as given. */
  path: string;
  /** Whether tasks' `out/` files go inside `path`. Otherwise they go in its parent, one under its name. */
  isFolder: boolean;
  /**
   * Whether the job, under any options, writes a file of this name, as it stands below `out/`. These files
   * and no others count as existing output, and go under `--force`.
   */
  owns(name: string): boolean;
}

/** Marks a work folder whose output may be partly in place, so that the same command can finish it. */
const PUBLISHING = "publishing";

/** A job's output, locked against other runs until it is released. */
export class Destination {
  private constructor(
    private readonly spec: OutputSpec,
    private readonly path: string,
    /** What the names of the lock, the staging folder and the default work folder begin with. */
    private readonly prefix: string,
    private readonly lock: { release(): void },
  ) {}

  static async lock(spec: OutputSpec): Promise<Destination> {
    const existing = await stat(spec.path).catch(ifMissing);
    if (existing && !(spec.isFolder ? existing.isDirectory() : existing.isFile())) {
      const reason = spec.isFolder
        ? "the output must be a folder, but this is not one"
        : "the output must be a regular file";
      throw new DumpmillError({
        code: "OUTPUT_EXISTS",
        file: spec.path,
        reason,
        remedy: "Choose another output.",
      });
    }
    const path = existing?.isDirectory() ? await realpath(spec.path) : resolve(spec.path);
    await mkdir(dirname(path), { recursive: true });
    const inside = existing?.isDirectory() && !(await canWorkBeside(path, existing));
    const prefix = inside ? join(path, ".dumpmill") : `${path}.dumpmill`;
    const lock = native().tryLock(`${prefix}-lock`);
    // A run that ends removes the file, and a lock on a removed file keeps nobody out.
    if (!lock || !(await stat(`${prefix}-lock`).catch(ifMissing))) {
      lock?.release();
      const reason = "another run of dumpmill is writing this output";
      throw new DumpmillError({
        code: "OUTPUT_LOCKED",
        file: spec.path,
        reason,
        remedy: "Wait for it, or choose another output.",
      });
    }
    return new Destination(spec, path, prefix, lock);
  }

  /** The folder that the names below `out/` are relative to. */
  get folder(): string {
    return this.spec.isFolder ? this.path : dirname(this.path);
  }

  /** The run's own work folder. A `--work-dir` is the user's, so the run gets a folder inside it. */
  workPath(workDir: string | undefined): string {
    if (workDir === undefined) return `${this.prefix}-work`;
    const tag = createHash("sha256").update(this.path).digest("hex").slice(0, 8);
    return resolve(workDir, `${basename(this.path)}-${tag}.dumpmill-work`);
  }

  /** Fails if the run would replace an input or, without `force`, anything. */
  async checkReplaceable(inputs: InputFile[], force: boolean, work: WorkFolder | undefined): Promise<void> {
    const existing = (await this.existing()).map((name) => join(this.folder, name));
    if (existing[0] === undefined) return;
    const identify = async (path: string): Promise<string | undefined> => {
      const found = await stat(path, { bigint: true }).catch(ifMissing);
      return found && `${found.dev}:${found.ino}`;
    };
    const replaced = new Set(await Promise.all(existing.map(identify)));
    for (const { path } of inputs.filter((input) => input.path !== "-")) {
      if (replaced.has(await identify(path)))
        throw usageError(`${path} is both an input and the output`, "Choose another output.");
    }
    if (force || (work && (await stat(join(work.path, PUBLISHING)).catch(ifMissing)))) return;
    throw new DumpmillError({
      code: "OUTPUT_EXISTS",
      file: existing[0],
      reason: "the output already exists",
      remedy: "Pass --force to replace it, or choose another output.",
    });
  }

  /** Puts the tasks' output files, and then `extras` by name, in place. None shows before all are on disk. */
  async publish(work: WorkFolder, extras: Record<string, string>): Promise<void> {
    const staging = `${this.prefix}-partial`;
    await removeFolder(staging);
    await mkdir(staging);
    const place = async (name: string, write: (path: string) => Promise<void>): Promise<void> => {
      await mkdir(dirname(join(staging, name)), { recursive: true });
      await write(join(staging, name));
      await flush(join(staging, name));
    };
    const files = [
      // A link leaves the task whole, should the run stop here. Another file system needs a copy.
      ...outputsOf(work).map(
        ({ name, source }) =>
          () =>
            place(name, (to) => link(source, to).catch(() => copyFile(source, to))),
      ),
      ...Object.entries(extras).map(
        ([name, content]) =>
          () =>
            place(name, (to) => writeFile(to, content)),
      ),
    ];
    while (files.length > 0) await Promise.all(files.splice(0, 32).map((stage) => stage()));
    await work.flushed();

    await writeFile(join(work.path, PUBLISHING), "");
    if (this.spec.isFolder && !(await stat(this.path).catch(ifMissing))) return rename(staging, this.path);
    const names = await listFiles(staging);
    const stale = (await this.existing()).filter((name) => names.length > 1 || name !== names[0]);
    // All old files go first, so that a reader never finds old and new side by side.
    for (const name of stale) await rm(join(this.folder, name));
    for (const name of names) {
      await mkdir(dirname(join(this.folder, name)), { recursive: true });
      await rename(join(staging, name), join(this.folder, name));
    }
  }

  async release(): Promise<void> {
    try {
      await Promise.all([removeFolder(`${this.prefix}-partial`), rm(`${this.prefix}-lock`, { force: true })]);
    } finally {
      this.lock.release();
    }
  }

  /** No job's output is more than two levels deep. */
  private async existing(): Promise<string[]> {
    const names: string[] = [];
    for (const entry of (await readdir(this.folder, { withFileTypes: true }).catch(ifMissing)) ?? []) {
      names.push(entry.name);
      if (!this.spec.isFolder || entry.isFile()) continue;
      const inner = await readdir(join(this.folder, entry.name)).catch(() => []);
      for (const name of inner) names.push(`${entry.name}/${name}`);
    }
    return names.filter((name) => this.spec.owns(name)).sort();
  }
}

/** The output files of all committed tasks. */
export function outputsOf(work: WorkFolder): { name: string; source: string }[] {
  return work.plan.stages.flatMap((stage) =>
    work
      .records(stage)
      .flatMap(({ outputs }, index) =>
        outputs.map((name) => ({ name, source: join(work.taskPath(stage.name, index), "out", name) })),
      ),
  );
}

/** A mounted folder cannot be renamed into from its parent, and a parent need not be the user's to write. */
async function canWorkBeside(folder: string, own: Stats): Promise<boolean> {
  const parent = dirname(folder);
  const isWritable = await access(parent, constants.W_OK).then(
    () => true,
    () => false,
  );
  return isWritable && parent !== folder && (await stat(parent)).dev === own.dev;
}
