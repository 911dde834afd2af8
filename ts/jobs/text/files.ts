import { basename } from "node:path";
import type { OutputSpec } from "../../engine/destination.js";
import type { Outcome, Stage } from "../../engine/plan.js";
import { type Inputs, whole } from "../../engine/planner.js";
import type { JobOptions } from "../../options/common.js";
import { sumCounts } from "../../report/counts.js";
import type { RunReport } from "../../report/report.js";
import { runJob } from "../run.js";
import { findDumps, requireOneWiki } from "../wiki/dumps.js";
import type { ParserOptions } from "../wiki/options.js";
import { SCAN, scanStages, type ScanSummary, summarizeScan } from "../wiki/scan.js";
import { type RecordFormat, type RecordOptions, textProduct } from "./options.js";

const MOST_JOIN_TASKS = 64;

/** What became of the pages. `written` and `dropped` add up to those read. */
export interface TextSummary {
  text: { written: number; dropped: Record<string, number> };
}

export type TextReport = RunReport & ScanSummary & TextSummary;

/** The names of the files that hold the records. */
export interface Layout {
  /** A shard's number goes between the stem and the extension. */
  stem: string;
  extension: string;
  compression?: "gzip" | "zstd";
  splitSize?: number;
}

export function layoutOf(path: string, splitSize?: number): Layout {
  const [, stem = "", extension = ""] =
    /^(.+?)((?:\.[a-z]+)?(?:\.gz|\.zstd?)?)$/is.exec(basename(path)) ?? [];
  const compression = /\.gz$/i.test(extension) ? "gzip" : /\.zstd?$/i.test(extension) ? "zstd" : undefined;
  return { stem, extension, compression, splitSize };
}

export function ownedBy({ stem, extension, splitSize }: Layout): OutputSpec["owns"] {
  const number = splitSize === undefined ? /^$/ : /^-\d{5,}$/;
  return (name) =>
    name.length >= (stem + extension).length &&
    name.startsWith(stem) &&
    name.endsWith(extension) &&
    number.test(name.slice(stem.length, name.length - extension.length));
}

/** The stage that makes the output files from the scan's records. */
export function joinStage(text: object, layout: Layout, scanTasks: number): Stage {
  const tasks = layout.splitSize === undefined ? 1 : Math.min(scanTasks, MOST_JOIN_TASKS);
  const params = { text, scanStage: SCAN, ...layout, tasks };
  return { name: "text", kind: "text.join", params, tasks, taskMemory: 32 << 20 };
}

export function summarizeText(scanned: Outcome[]): TextSummary {
  return { text: { written: 0, dropped: {}, ...(sumCounts(scanned).text as object) } };
}

/** A job whose output is a dump's pages as records. */
export interface RecordJob {
  name: string;
  dumps: Inputs;
  format: RecordFormat;
  layout: Layout;
  output: OutputSpec;
}

export function writeRecords(
  { name, dumps, format, layout, output }: RecordJob,
  options: RecordOptions & Partial<ParserOptions> & JobOptions,
): Promise<TextReport> {
  return runJob(
    {
      name,
      output,
      async plan(planner) {
        const files = await findDumps(planner, dumps);
        if (format === "repack") requireOneWiki(files, "repack");
        const text = await textProduct(planner, format, options);
        // Only a task that reads from the start can tell when it has enough.
        const tasks = options.limit === undefined ? planner.cut(files) : [files.map(whole)];
        return [
          ...(await scanStages(planner, files, options, { text }, tasks)),
          joinStage(text, layout, tasks.length),
        ];
      },
      summarize: (outcomes) => ({ ...summarizeScan(outcomes(SCAN)), ...summarizeText(outcomes(SCAN)) }),
    },
    options,
  );
}
