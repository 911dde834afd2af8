import type { Progress } from "../index.js";
import { writeTo } from "../jobs/stream.js";

const controller = new AbortController();

/** Aborted by the first Ctrl-C or termination, with the signal's name. A second ends the process at once. */
export const interruption: AbortSignal = controller.signal;

/** What a command adds to its job's options. */
export interface Hooks {
  signal: AbortSignal;
  onProgress?: (progress: Progress) => void;
  onNotice: (notice: string) => void;
}

/** Calls a job with the command's options, a progress bar on a terminal, and Ctrl-C as its signal. */
export async function callJob<Options extends { quiet?: boolean }, Result>(
  options: Options,
  job: (options: Options & Hooks) => Promise<Result>,
): Promise<Result> {
  for (const name of ["SIGINT", "SIGTERM"]) process.once(name, () => controller.abort(name));
  const bar =
    process.stderr.isTTY && !options.quiet
      ? new (await import("./progress-bar.js")).ProgressBar()
      : undefined;
  const onNotice = (notice: string): void => {
    bar?.clear();
    printNote(notice);
  };
  try {
    return await job({
      ...options,
      signal: interruption,
      onNotice,
      onProgress: bar && ((progress) => bar.show(progress)),
    });
  } finally {
    bar?.clear();
  }
}

/** Prints data, on standard output. */
export function print(text: string | Uint8Array): Promise<void> {
  return writeTo(process.stdout, text);
}

/** Prints lines for the user, on standard error. */
export function printNote(...lines: string[]): void {
  process.stderr.write(lines.map((line) => `${line}\n`).join(""));
}
