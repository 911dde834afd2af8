import { basename } from "node:path";
import type { Inputs } from "../../engine/planner.js";
import { jobOptions, outputOption } from "../../options/common.js";
import { toggle } from "../../options/flag.js";
import { checkOptions, type OptionsOf } from "../../options/check.js";
import { resolveOptions } from "../../options/parse.js";
import { dumpOptions } from "../wiki/options.js";
import { ownedBy, type TextReport, writeRecords } from "./files.js";
import { limitOption, pageFilterOptions, recordOptions } from "./options.js";

export const repackOptions = {
  output: outputOption("FILE", "the Parquet file to write"),
  ...pageFilterOptions,
  skipRedirects: toggle("leave out redirects"),
  ...limitOption,
  ...dumpOptions,
  ...jobOptions,
};

export type RepackOptions = OptionsOf<typeof repackOptions>;

/** Writes a dump's raw pages as Parquet, which every wiki job reads several times as fast as bzip2. */
export async function repack(dumps: Inputs, given: RepackOptions): Promise<TextReport> {
  const options = await resolveOptions(repackOptions, given);
  const layout = { stem: basename(options.output), extension: "" };
  const output = { path: options.output, isFolder: false, owns: ownedBy(layout) };
  const everything = checkOptions(recordOptions, { redirects: !options.skipRedirects, keepEmpty: true });
  const filtered = { ...everything, ...options, namespaces: options.namespaces ?? "all" } as const;
  return writeRecords({ name: "repack", dumps, format: "repack", layout, output }, filtered);
}
