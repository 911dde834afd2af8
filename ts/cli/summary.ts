import { isAbsolute, relative } from "node:path";
import { describeFault } from "../errors.js";
import type { RunReport, TextReport } from "../index.js";
import { formatCount, formatReason, formatSeconds } from "../report/format.js";
import { printNote } from "./session.js";

const FAULTS_SHOWN = 20;

export { formatCount, formatSeconds };

/** Counts by reason, as in ` (left out: 3 redirect, 1 too short)`. */
export function describeDropped(dropped: Record<string, number>): string {
  const parts = Object.entries(dropped).filter(([, count]) => count > 0);
  parts.sort(([, a], [, b]) => b - a);
  return parts.length === 0
    ? ""
    : ` (left out: ${parts.map(([reason, count]) => `${formatCount(count)} ${formatReason(reason)}`).join(", ")})`;
}

export function describeText({ dump, text }: Pick<TextReport, "dump" | "text">, label = "text"): string {
  return `${label}: ${formatCount(text.written)} of ${formatCount(dump.pages)} pages${describeDropped(text.dropped)}`;
}

/** Lost input is listed even under `--quiet`. */
export function printSkipped({ skipped, ignoredInputs }: Pick<RunReport, "skipped" | "ignoredInputs">): void {
  const shown = skipped.faults.slice(0, FAULTS_SHOWN);
  printNote(...shown.map((fault) => `skipped ${describeFault(fault)}`));
  if (skipped.count > shown.length) printNote(`skipped ${formatCount(skipped.count - shown.length)} more`);
  const [ignored, ...others] = ignoredInputs;
  if (ignored)
    printNote(
      `not read, by its name: ${shorten(ignored)}${others.length > 0 ? ` and ${others.length} more` : ""}`,
    );
}

/** Ends a job's run with a few lines on standard error. */
export function printSummary(
  report: RunReport,
  options: { quiet?: boolean; output?: string },
  lines: string[],
): void {
  printSkipped(report);
  if (options.quiet) return;
  const { outputs, seconds, threads } = report;
  const written =
    outputs.length > 1 && options.output
      ? `${outputs.length} files for ${options.output}`
      : outputs.map(shorten).join(", ");
  printNote(
    ...lines,
    `${written ? `wrote ${written}` : "done"} in ${formatSeconds(seconds)} on ${threads} thread${threads > 1 ? "s" : ""}`,
  );
}

function shorten(path: string): string {
  const near = relative("", path);
  return near.startsWith("..") || isAbsolute(near) ? path : near;
}
