import * as z from "zod/mini";
import { choice, fileOption, flag, numberOption, path, toggle, wholeNumber } from "./flag.js";
import { size } from "./size.js";

/** How far a job has come. */
export interface Progress {
  /** The running stage, its number from 1, and how many the job has. */
  stage: string;
  stageNumber: number;
  stages: number;
  /** A stage that reads input counts its bytes as stored, and any other its tasks. */
  unit: "bytes" | "tasks";
  done: number;
  /** Not known for a pipe. */
  total?: number;
}

const LEAST_MEMORY = 16 << 20;

function callback<Argument>(): z.ZodMiniOptional<
  z.ZodMiniCustom<(value: Argument) => void, (value: Argument) => void>
> {
  return z.optional(
    z.custom<(value: Argument) => void>((value) => typeof value === "function", "expected a function"),
  );
}

/** What every command takes. */
export const callOptions = {
  quiet: toggle("show no progress bar and no summary"),
  config: fileOption("read options from a JSON or TOML file; those given here win"),
  /** Called several times a second. */
  onProgress: callback<Progress>(),
  /** Called with things that a user should hear of, such as that a run resumes. */
  onNotice: callback<string>(),
  /** Stops the job, which then fails with the code `ABORTED`. */
  signal: z.optional(z.instanceof(AbortSignal)),
};

/** What every job that reads input takes. */
export const readOptions = {
  threads: numberOption(z.optional(wholeNumber(1)), "worker threads (default: all cores)"),
  memory: flag(z.optional(size.check(z.gte(LEAST_MEMORY, "expected at least 16MB, with a unit"))), {
    help: "memory budget, such as 512MB (default: half of what the machine has)",
    value: "SIZE",
  }),
  onError: choice(["stop", "skip"], "stop", "stop at damaged input, or skip it and list what was skipped"),
  ...callOptions,
};

/** What every job that writes files takes. */
export const jobOptions = {
  force: toggle("replace the output of an earlier run"),
  workDir: fileOption("where to keep temporary files (default: beside the output)", "DIR"),
  taskSize: flag(z.optional(size), { help: "input for each task, as stored, such as 64MB", value: "SIZE" }),
  executor: choice(["local", "spark"], "local", "run the tasks in this process, or on Spark"),
  master: flag(z.optional(z.string()), { help: "Spark's master (default: Spark's own)", value: "URL" }),
  sparkConf: flag(z._default(z.array(z.string().check(z.regex(/^[^=]+=/, "expected key=value"))), []), {
    help: "a Spark setting; may be repeated",
    value: "KEY=VALUE",
    read: (argument, previous) => [...(Array.isArray(previous) ? previous : []), argument],
  }),
  ...readOptions,
};

/** The required `-o`. */
export function outputOption(value: "FILE" | "DIR", help: string): z.ZodMiniString<string> {
  return flag(path.clone(), { help, value, short: "o" });
}

export type ReadOptions = z.output<z.ZodMiniObject<typeof readOptions>>;
export type JobOptions = z.output<z.ZodMiniObject<typeof jobOptions>>;
