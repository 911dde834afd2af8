import * as z from "zod/mini";
import type { Split, Stage } from "../../engine/plan.js";
import { type Inputs, type Planner, type Probed, whole } from "../../engine/planner.js";
import { usageError } from "../../errors.js";
import { jobOptions, outputOption } from "../../options/common.js";
import { flag, flagName, numberOption, wholeNumber } from "../../options/flag.js";
import type { OptionsOf, Resolved } from "../../options/check.js";
import { resolveOptions } from "../../options/parse.js";
import { isReportFile, reportFiles } from "../../report/files.js";
import type { RunReport } from "../../report/report.js";
import { runJob } from "../run.js";
import { pageFilterOptions, recordOptions } from "../text/options.js";
import { findDumps } from "../wiki/dumps.js";
import { parserOptions } from "../wiki/options.js";
import { SCAN, scanStages, type ScanSummary, summarizeScan } from "../wiki/scan.js";
import { corpusStage, findCorpus } from "./corpus.js";
import { analyzeOption, corpusOptions, termOptions } from "./options.js";
import { isTermsFile, laterStages } from "./plan.js";
import { taskOptions } from "./settings.js";
import { summarizeTerms, type TermsSummary } from "./summary.js";

const DUMP_ONLY = ["namespaces", "titles", "skipDisambiguation", "templates", "expandTemplates"] as const;

export const termsOptions = {
  output: outputOption("DIR", "the folder to write"),
  ...corpusOptions,
  ...termOptions,
  ...analyzeOption,
  ...pageFilterOptions,
  limit: numberOption(z.optional(wholeNumber(1)), "stop reading after this many documents"),
  skipDisambiguation: recordOptions.skipDisambiguation,
  ...parserOptions,
  lang: flag(z.optional(z.string()), { help: "the language (default: a dump's own, or en)", value: "CODE" }),
  ...jobOptions,
};

export type TermsOptions = OptionsOf<typeof termsOptions>;
/** It describes the dump too, if the input is one. */
export type TermsReport = RunReport & TermsSummary & Partial<ScanSummary>;

/** Analyses the terms of a dump or any other corpus, and writes its vocabulary and TF-IDF matrix. */
export async function terms(inputs: Inputs, given: TermsOptions): Promise<TermsReport> {
  const options = await resolveOptions(termsOptions, given);
  let readsDumps = false;
  return runJob<TermsSummary & Partial<ScanSummary>>(
    {
      name: "terms",
      output: {
        path: options.output,
        isFolder: true,
        owns: (name) => isReportFile(name) || isTermsFile(name),
      },
      async plan(planner) {
        const stages = await planTerms(planner, inputs, options);
        readsDumps = stages[0]?.kind === "wiki.scan";
        return stages;
      },
      summarize: (outcomes) => ({
        ...(readsDumps && summarizeScan(outcomes(SCAN))),
        ...summarizeTerms(outcomes),
      }),
      reportFiles,
    },
    options,
  );
}

async function planTerms(
  planner: Planner,
  inputs: Inputs,
  options: Resolved<typeof termsOptions>,
): Promise<Stage[]> {
  // Only a task that reads from the start can tell when it has enough.
  const cut = (files: Probed[]): Split[][] =>
    options.limit === undefined ? planner.cut(files) : [files.map(whole)];
  const corpus = await findCorpus(planner, inputs, options);
  const dumps = corpus === "dumps" ? await findDumps(planner, inputs) : undefined;
  const misplaced = dumps ? undefined : DUMP_ONLY.find((key) => options[key]);
  if (misplaced) throw usageError(`${flagName(misplaced)} is for dumps, and the input is not one`);

  const tasks = cut(corpus === "dumps" ? (dumps ?? []) : corpus);
  const params = await taskOptions(planner, options, { folder: "", allowEmpty: options.analyzeOnly });
  const scan = dumps
    ? await scanStages(planner, dumps, options, { terms: params }, tasks)
    : [corpusStage(params, options, tasks)];
  return [...scan, ...laterStages(params, tasks, options.analyzeOnly)];
}
