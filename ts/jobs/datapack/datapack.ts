import type { Inputs } from "../../engine/planner.js";
import { jobOptions, outputOption } from "../../options/common.js";
import type { OptionsOf } from "../../options/check.js";
import { resolveOptions } from "../../options/parse.js";
import type { RunReport } from "../../report/report.js";
import { parserOptions } from "../wiki/options.js";
import { runProducts } from "../wiki/products.js";
import type { ScanSummary } from "../wiki/scan.js";
import { packOptions } from "./options.js";
import { datapackProduct } from "./product.js";
import type { DatapackSummary } from "./summary.js";

export const datapackOptions = {
  output: outputOption("DIR", "the folder to write"),
  ...packOptions,
  ...parserOptions,
  ...jobOptions,
};

export type DatapackOptions = OptionsOf<typeof datapackOptions>;
export type DatapackReport = RunReport & ScanSummary & DatapackSummary;

/** Counts which entities a wiki's link texts stand for, as FEL's files, Parquet tables and an index. */
export async function datapack(dumps: Inputs, given: DatapackOptions): Promise<DatapackReport> {
  const options = await resolveOptions(datapackOptions, given);
  return runProducts("datapack", dumps, [datapackProduct(options, "")], options);
}
