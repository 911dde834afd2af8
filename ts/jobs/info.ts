import type { Inputs } from "../engine/planner.js";
import { readOptions } from "../options/common.js";
import type { OptionsOf } from "../options/check.js";
import { resolveOptions } from "../options/parse.js";
import type { RunReport } from "../report/report.js";
import { drain, streamJob } from "./stream.js";
import { findDumps } from "./wiki/dumps.js";
import { dumpOptions } from "./wiki/options.js";
import { type DumpSummary, scanStage, summarizeScan } from "./wiki/scan.js";

export const infoOptions = { ...dumpOptions, ...readOptions };

export type InfoOptions = OptionsOf<typeof infoOptions>;
export type DumpInfo = DumpSummary & Pick<RunReport, "inputs" | "ignoredInputs" | "skipped">;

/** Reads a whole dump, and says what it holds. */
export async function info(dumps: Inputs, given?: InfoOptions): Promise<DumpInfo> {
  const options = await resolveOptions(infoOptions, given);
  const run = streamJob(
    {
      name: "info",
      plan: async (planner) => scanStage(planner, await findDumps(planner, dumps), options, {}),
      summarize: (outcome) => summarizeScan([outcome]),
    },
    options,
  );
  const { dump, inputs, ignoredInputs, skipped } = await drain(run, () => {});
  return { ...dump, inputs, ignoredInputs, skipped };
}
