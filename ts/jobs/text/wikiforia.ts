import { basename } from "node:path";
import * as z from "zod/mini";
import { jobOptions, outputOption } from "../../options/common.js";
import { checkOptions, type OptionsOf } from "../../options/check.js";
import { resolveOptions } from "../../options/parse.js";
import { size } from "../../options/size.js";
import { dumpOptions } from "../wiki/options.js";
import { type Layout, ownedBy, type TextReport, writeRecords } from "./files.js";
import { pageFilterOptions, recordOptions } from "./options.js";

const wikiforiaOptions = {
  /** A file, or a folder in the `hadoop` layout. */
  output: outputOption("FILE", "what to write"),
  layout: z._default(z.enum(["xml", "plain", "hadoop"]), "xml"),
  /** Compresses the parts of the `hadoop` layout. */
  gzip: z._default(z.boolean(), false),
  /** The size of those parts. */
  splitSize: z._default(size, 64_000_000),
  namespaces: pageFilterOptions.namespaces,
  ...dumpOptions,
  ...jobOptions,
};

export type WikiforiaOptions = OptionsOf<typeof wikiforiaOptions>;

/** Writes the pages that Wikiforia selects, in one of its layouts. */
export async function wikiforia(dump: string, given: WikiforiaOptions): Promise<TextReport> {
  const options = await resolveOptions(wikiforiaOptions, given);
  const isFolder = options.layout === "hadoop";
  const parts = (extension: string): Layout => ({ stem: "part", extension, splitSize: options.splitSize });
  const layout: Layout = isFolder
    ? { ...parts(options.gzip ? ".gz" : ""), compression: options.gzip ? "gzip" : undefined }
    : { stem: basename(options.output), extension: "" };
  const ownsPart = (name: string): boolean =>
    name === "_count" || ownedBy(parts(""))(name) || ownedBy(parts(".gz"))(name);
  const output = { path: options.output, isFolder, owns: isFolder ? ownsPart : ownedBy(layout) };
  return writeRecords(
    { name: "wikiforia", dumps: dump, format: `wikiforia-${options.layout}`, layout, output },
    { ...checkOptions(recordOptions), ...options, namespaces: options.namespaces ?? "all" },
  );
}
