import * as z from "zod/mini";
import { FORMAT_NAMES, tableFormats } from "../../columnar/formats.js";
import type { Split, Stage } from "../../engine/plan.js";
import type { Inputs, Planner } from "../../engine/planner.js";
import { DumpmillError, usageError } from "../../errors.js";
import { jobOptions, outputOption } from "../../options/common.js";
import { flag, readList, toggle } from "../../options/flag.js";
import type { OptionsOf, Resolved } from "../../options/check.js";
import { resolveOptions } from "../../options/parse.js";
import { isReportFile, reportData } from "../../report/files.js";
import { isPlanning } from "../planning.js";
import { runJob } from "../run.js";
import { configOptions, type EncodeConfig, mergeConfigs } from "./config.js";
import { planSplits } from "./inputs.js";
import { type Layout, layOut, tablesOf } from "./layout.js";
import { isDictionaryFile, savedDictionaries } from "./open.js";
import { PRESET_NAMES, presets } from "./presets.js";
import { type EncodeReport, type EncodeSummary, summarize, warnings } from "./summary.js";

const notAFolder = 'expected the folder of an earlier run (a config describes its own under "dictionary")';

export const encodeOptions = {
  output: outputOption("DIR", "the folder to write"),
  preset: flag(z.optional(z.enum(PRESET_NAMES)), {
    help: "a built-in config",
    value: PRESET_NAMES.join("|"),
  }),
  format: flag(
    z._default(
      z.union(
        [z.enum(FORMAT_NAMES), z.array(z.enum(FORMAT_NAMES)).check(z.minLength(1))],
        "expected hdf5, parquet or tsv",
      ),
      "hdf5",
    ),
    { help: "hdf5, parquet or tsv, or several with commas", value: "LIST", read: readList() },
  ),
  compress: toggle("compress HDF5 with gzip, which takes several times as long"),
  dictionaries: flag(z.optional(z.string(notAFolder).check(z.minLength(1, notAFolder))), {
    help: "keep the ids of the earlier run that wrote this folder, and add new keys after them",
    value: "DIR",
  }),
  frozen: toggle("add no keys to those --dictionaries: an unknown key gets id 0"),
  ...configOptions,
  ...jobOptions,
};

export type EncodeOptions = OptionsOf<typeof encodeOptions>;
type Options = Resolved<typeof encodeOptions>;

/** The input whose keys one shard merges. Those of a typical log then fit a core's cache. */
const SHARD_BYTES = 16 << 20;
const MOST_SHARDS = 256;
const TYPICAL_COMPRESSION = 4;

function configOf(options: Pick<Options, "preset" | keyof EncodeConfig>): EncodeConfig {
  return mergeConfigs(options.preset && presets[options.preset], options);
}

/** The config that `encode` would follow under these options, with any preset spelled out. */
export async function encodeConfig(given: Partial<EncodeOptions>): Promise<EncodeConfig> {
  const config = configOf(
    await resolveOptions({ ...encodeOptions, output: z.optional(encodeOptions.output) }, given),
  );
  layOut(config);
  return structuredClone(config);
}

/** Turns logs of JSON Lines, CSV and TSV into tables of dense integers. */
export async function encode(inputs: Inputs, given: EncodeOptions): Promise<EncodeReport> {
  const options = await resolveOptions(encodeOptions, given);
  const formats = FORMAT_NAMES.filter((name) => [options.format].flat().includes(name));
  if (options.frozen && options.dictionaries === undefined) throw usageError("--frozen needs --dictionaries");
  if (options.compress && formats.join() === "tsv") throw usageError("--compress does not apply to TSV");
  const layout = layOut(configOf(options));
  const tables = tablesOf(layout);
  const files = new Set(
    Object.values(tableFormats).flatMap((format) => tables.map((table) => format.fileOf(table))),
  );
  const owns = (name: string): boolean => files.has(name) || isDictionaryFile(name) || isReportFile(name);
  let unload: (() => Promise<void>) | undefined;

  const plan = async (planner: Planner): Promise<Stage[]> => {
    if (formats.includes("hdf5") && options.executor === "local" && !isPlanning()) {
      unload = (await import("../../columnar/hdf5.js")).preloadHdf5(planner.engine);
    }
    const splits = await planSplits(planner, inputs, layout.sources, options.onError);
    await attachSaved(layout, planner, options);
    const params = { ...layout, shards: shardsFor(splits) };
    const numbering: Stage[] = [
      { name: "merge", kind: "encode.merge", params, tasks: params.shards },
      // Each may need all of the budget.
      {
        name: "number",
        kind: "encode.number",
        params,
        tasks: layout.dictionaries.length,
        taskMemory: 2 ** 40,
      },
    ];
    return [
      { name: "parse", kind: "encode.parse", params, tasks: splits, taskMemory: 16 << 20 },
      ...(layout.dictionaries.length > 0 ? numbering : []),
      ...formats.map((name) => tableFormats[name].stage({ tables, origin: params }, options)),
    ];
  };
  const output = { path: options.output, isFolder: true, owns };
  const report = await runJob<EncodeSummary>(
    {
      name: "encode",
      output,
      plan,
      summarize: (outcomes) => summarize(layout, outcomes),
      reportFiles: reportData,
    },
    options,
  ).finally(() => unload?.());
  for (const warning of warnings(report)) options.onNotice?.(warning);
  return report;
}

function shardsFor(tasks: Split[][]): number {
  // A pipe may be of any size.
  const unpacked = ({ bytes = 8 * SHARD_BYTES, codec }: Split): number =>
    bytes * (codec === "plain" ? 1 : TYPICAL_COMPRESSION);
  const bytes = tasks.flat().reduce((sum, split) => sum + unpacked(split), 0);
  return Math.min(MOST_SHARDS, Math.max(Math.ceil(bytes / SHARD_BYTES), Math.min(tasks.length, 3)));
}

async function attachSaved(
  layout: Layout,
  planner: Planner,
  { dictionaries, frozen }: Options,
): Promise<void> {
  if (dictionaries === undefined) return;
  const saved = await savedDictionaries(dictionaries);
  for (const dictionary of layout.dictionaries) {
    const path = saved.get(dictionary.name);
    if (path === undefined) {
      throw new DumpmillError({
        code: "NOT_FOUND",
        file: dictionaries,
        reason: `there is no saved dictionary "${dictionary.name}"`,
        remedy: `The saved ones are: ${[...saved.keys()].join(", ")}.`,
      });
    }
    dictionary.saved = await planner.sideFile(path);
    dictionary.frozen = frozen;
  }
}
