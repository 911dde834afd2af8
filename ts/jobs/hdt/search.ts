import { basename } from "node:path";
import * as z from "zod/mini";
import type { Outcome, Stage } from "../../engine/plan.js";
import type { Planner } from "../../engine/planner.js";
import { usageError } from "../../errors.js";
import { jobOptions, readOptions } from "../../options/common.js";
import { flag, numberOption, path, toggle, wholeNumber } from "../../options/flag.js";
import { checkOptions, type OptionsOf, type Resolved } from "../../options/check.js";
import { resolveOptions } from "../../options/parse.js";
import type { RunReport } from "../../report/report.js";
import { runJob } from "../run.js";
import { drain, streamJob, writeBatches } from "../stream.js";
import type { HdtInfo } from "./open.js";
import { parsePattern } from "./pattern.js";
import { stage } from "./stages.js";

/** A damaged HDT file has no parts to skip. */
const { onError: _, ...queryOptions } = readOptions;

export const pageOptions = {
  offset: numberOption(z._default(wholeNumber(0), 0), "pass over this many triples first"),
  limit: numberOption(z.optional(wholeNumber(0)), "stop after this many triples"),
};

export const dumpHdtOptions = {
  output: flag(z.optional(path), {
    help: "the file to write (default: standard output)",
    value: "FILE",
    short: "o",
  }),
  force: jobOptions.force,
  ...queryOptions,
};

export const searchHdtOptions = {
  count: toggle("print the number of triples, and not the triples"),
  ...pageOptions,
  ...dumpHdtOptions,
};

export { queryOptions as verifyHdtOptions };

export type SearchHdtOptions = OptionsOf<typeof searchHdtOptions>;
export type DumpHdtOptions = OptionsOf<typeof dumpHdtOptions>;
export type VerifyHdtOptions = OptionsOf<typeof queryOptions>;

interface Found {
  /** How many triples were written, or counted. */
  triples: number;
  /** Whether all triples had to be read, for want of an index. */
  scanned: boolean;
}

export type SearchHdtReport = RunReport & Found;

/** Writes the triples that fit a pattern as N-Triples, to a file or to standard output, or counts them. */
export async function searchHdt(
  file: string,
  pattern: string,
  given?: SearchHdtOptions,
): Promise<SearchHdtReport> {
  return writeMatches("hdt search", file, pattern, await resolveOptions(searchHdtOptions, given));
}

/** Writes all triples as N-Triples, to a file or to standard output. */
export async function dumpHdt(file: string, given?: DumpHdtOptions): Promise<SearchHdtReport> {
  const options = await resolveOptions(dumpHdtOptions, given);
  return writeMatches("hdt dump", file, "? ? ?", { ...options, count: false, offset: 0 });
}

/** Tests every checksum, the order of terms and triples, and the index if there is one. It throws at a fault. */
export async function verifyHdt(file: string, given?: VerifyHdtOptions): Promise<HdtInfo> {
  const options = await resolveOptions(queryOptions, given);
  const job = {
    name: "hdt verify",
    plan: async (planner: Planner) => stage("verify", 1, await planner.sideFile(file)),
    summarize: ({ result }: Outcome) => ({ info: result as HdtInfo }),
  };
  return (await drain(streamJob(job, { ...options, onError: "stop" }), () => {})).info;
}

async function writeMatches(
  name: string,
  file: string,
  text: string,
  { output, count, offset, limit, ...rest }: Resolved<typeof searchHdtOptions>,
): Promise<SearchHdtReport> {
  if (output !== undefined && count) throw usageError("--count writes no file", "Leave out -o.");
  if (/\.(?:gz|bz2|zst|xz)$/.test(output ?? ""))
    throw usageError(
      "the triples are written as plain N-Triples",
      "Leave out -o, and pipe them into a compressor.",
    );
  const options = checkOptions(jobOptions, rest);
  const params = { pattern: parsePattern(text), count, offset, limit };
  const plan = async (planner: Planner, outputName?: string): Promise<Stage> =>
    stage("search", 1, { ...params, file: await planner.sideFile(file), name: outputName });
  if (output === undefined || output === "-") {
    const batches = streamJob({ name, plan, summarize: ({ result }) => result as Found }, options);
    return writeBatches(batches, process.stdout);
  }
  return runJob(
    {
      name,
      output: { path: output, isFolder: false, owns: (found) => found === basename(output) },
      plan: async (planner) => [await plan(planner, basename(output))],
      summarize: (outcomes) => outcomes("search")[0]?.result as Found,
    },
    options,
  );
}
