import { readdir, stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { DumpmillError, usageError } from "../errors.js";
import type { JobOptions, ReadOptions } from "../options/common.js";
import type { Engine } from "./engine.js";
import type { Codec, InputFile, Split } from "./plan.js";

/** One path, or several that are one data set. A path is a file, a folder, or `-` for standard input. */
export type Inputs = string | readonly string[];

/** What a look at a file's start tells. */
export interface Probe {
  codec: Codec;
  splittable: boolean;
}

/** An input file, with its probe unless it is a pipe. */
export type Probed<P extends Probe = Probe> = InputFile & Partial<P>;

/** About a second's work for one core. */
const LEAST_TASK_BYTES = { plain: 32 << 20, compressed: 8 << 20 };
/** Each task has costs of its own. So past this many, tasks grow as fast as their number, up to eightfold. */
const LEAST_SIZED_TASKS = 4;

const naturalOrder = (name: string): string => name.replace(/\d+/g, (digits) => digits.padStart(20, "0"));
const isOursOrHidden = (name: string): boolean => /^\.|\.dumpmill-(?:work|lock|partial)$/.test(name);

/** Finds a job's inputs and cuts them into splits. It remembers every file, for the plan's identity. */
export class Planner {
  readonly inputs: InputFile[] = [];
  /** Files in input folders that the job does not read. */
  readonly ignored: string[] = [];

  constructor(
    readonly engine: Engine,
    private readonly options: ReadOptions & Partial<JobOptions>,
  ) {}

  /** The files that `inputs` name. Of those in folders, only the ones that `isWanted` by name. */
  async list(inputs: Inputs, isWanted: (name: string) => boolean = () => true): Promise<InputFile[]> {
    const paths: unknown[] = [inputs].flat();
    if (paths.length === 0 || !paths.every((path) => typeof path === "string" && path !== "")) {
      throw usageError("the input must be a path, or a list of one or more paths");
    }
    const files: InputFile[] = [];
    for (const path of paths as string[]) {
      const before = files.length;
      await this.collect(path === "-" ? path : resolve(path), isWanted, files);
      if (files.length === before) {
        throw new DumpmillError({
          code: "NOT_FOUND",
          file: path,
          reason: "the folder holds no file that this job reads",
        });
      }
    }
    const seen = new Set<string>();
    const repeated = files.find(({ path }) => seen.size === seen.add(path).size);
    if (repeated) throw usageError(`${repeated.path} is given twice, which would count its records twice`);
    for (const file of files) this.inputs.push(file);
    return files;
  }

  /** The absolute path of a file that an option names, such as a list of titles. */
  async sideFile(path: string): Promise<string>;
  async sideFile(path: string | undefined): Promise<string | undefined>;
  async sideFile(path: string | undefined): Promise<string | undefined> {
    if (path === undefined) return undefined;
    const found = await stat(path);
    if (!found.isFile()) throw usageError(`${path} must be a regular file, since several tasks read it`);
    this.inputs.push({ path: resolve(path), bytes: found.size, modified: found.mtimeMs });
    return resolve(path);
  }

  /** Looks at the start of each file, with a task of `kind`. */
  async probe<P extends Probe = Probe>(files: InputFile[], kind = "input.probe"): Promise<Probed<P>[]> {
    const probed: Probed<P>[] = [];
    const skipErrors = this.options.onError === "skip";
    const look = async (file: InputFile): Promise<Probed<P>> =>
      ({
        ...file,
        ...(file.bytes !== undefined && (await this.engine.ask<P>(kind, file.path, skipErrors))),
      }) as Probed<P>;
    for (let start = 0; start < files.length; start += 256) {
      probed.push(...(await Promise.all(files.slice(start, start + 256).map(look))));
    }
    return probed;
  }

  /**
   * The splits of each task: ranges of large files, and runs of small ones. Each split keeps all that is
   * known of its file.
   */
  cut<F extends Probed>(files: F[]): (F & Split)[][] {
    const total = files.reduce((sum, file) => sum + (file.bytes ?? 0), 0);
    const tasks: (F & Split)[][] = [];
    let room = 0;
    for (const file of files) {
      const least = file.codec === "plain" ? LEAST_TASK_BYTES.plain : LEAST_TASK_BYTES.compressed;
      const growth = Math.min(8, Math.max(1, Math.sqrt(total / least / LEAST_SIZED_TASKS)));
      const taskBytes = this.options.taskSize ?? least * growth;
      const ranges = file.splittable ? Math.max(1, Math.ceil((file.bytes ?? 0) / taskBytes)) : 1;
      for (const split of cutEvenly(file, ranges)) {
        const share = (split.bytes ?? Infinity) / taskBytes;
        if (share > room || tasks.length === 0) {
          tasks.push([]);
          room = 1;
        }
        tasks.at(-1)?.push(split);
        room -= share;
      }
    }
    return tasks;
  }

  private async collect(
    path: string,
    isWanted: (name: string) => boolean,
    files: InputFile[],
  ): Promise<void> {
    const found = path === "-" ? undefined : await stat(path);
    if (!found?.isDirectory()) {
      files.push(found?.isFile() ? { path, bytes: found.size, modified: found.mtimeMs } : { path });
      return;
    }
    const entries = (await readdir(path, { withFileTypes: true }))
      .filter(({ name }) => !isOursOrHidden(name))
      .map((entry) => ({ entry, key: `${naturalOrder(entry.name)}\0${entry.name}` }))
      .sort((a, b) => (a.key < b.key ? -1 : 1));
    for (const { entry } of entries) {
      const inner = join(path, entry.name);
      const isFolder = entry.isSymbolicLink() ? (await stat(inner)).isDirectory() : entry.isDirectory();
      if (isFolder || isWanted(entry.name)) await this.collect(inner, isWanted, files);
      else this.ignored.push(inner);
    }
  }
}

/** A file as one split. */
export function whole<F extends Probed>(file: F): F & Split {
  return { ...file, start: 0 };
}

function cutEvenly<F extends Probed>(file: F, ranges: number): (F & Split)[] {
  if (ranges === 1) return [whole(file)];
  const edge = (index: number): number => Math.round(((file.bytes ?? 0) * index) / ranges);
  return Array.from({ length: ranges }, (_, index) => ({
    ...file,
    start: edge(index),
    end: index + 1 < ranges ? edge(index + 1) : undefined,
    bytes: edge(index + 1) - edge(index),
  }));
}
