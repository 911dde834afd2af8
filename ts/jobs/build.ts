import * as z from "zod/mini";
import type { Inputs } from "../engine/planner.js";
import { jobOptions, outputOption } from "../options/common.js";
import { flag, readList } from "../options/flag.js";
import type { OptionsOf } from "../options/check.js";
import { resolveOptions } from "../options/parse.js";
import type { RunReport } from "../report/report.js";
import { packOptions } from "./datapack/options.js";
import { datapackProduct } from "./datapack/product.js";
import type { DatapackSummary } from "./datapack/summary.js";
import { termOptions } from "./terms/options.js";
import { termsOfBuild } from "./terms/product.js";
import type { TermsSummary } from "./terms/summary.js";
import type { TextSummary } from "./text/files.js";
import { recordOptions } from "./text/options.js";
import { textOfBuild } from "./text/product.js";
import { parserOptions } from "./wiki/options.js";
import { runProducts } from "./wiki/products.js";
import type { ScanSummary } from "./wiki/scan.js";

/** In the order in which they get the cores: the disk can write the matrices while phrases are counted. */
const PRODUCTS = ["text", "terms", "datapack"] as const;

export const buildOptions = {
  output: outputOption("DIR", "the folder to write"),
  only: flag(z._default(z.array(z.enum(PRODUCTS)).check(z.minLength(1)), [...PRODUCTS]), {
    help: "the products to make, with commas",
    value: "LIST",
    read: readList(),
  }),
  ...recordOptions,
  ...packOptions,
  ...termOptions,
  ...parserOptions,
  ...jobOptions,
};

type Summaries = Partial<TextSummary & DatapackSummary & TermsSummary>;

export type BuildOptions = OptionsOf<typeof buildOptions>;
/** It has a part for each product that was made. */
export type BuildReport = RunReport & ScanSummary & Summaries;

/** Makes text, a datapack and terms from one pass over a dump. */
export async function build(dumps: Inputs, given: BuildOptions): Promise<BuildReport> {
  const options = await resolveOptions(buildOptions, given);
  const products = {
    text: () => textOfBuild(options),
    datapack: () => datapackProduct(options, "datapack/"),
    terms: () => termsOfBuild(options),
  };
  const chosen = PRODUCTS.filter((name) => options.only.includes(name)).map((name) => products[name]());
  return runProducts<Summaries>("build", dumps, chosen, options);
}
