import { createWriteStream } from "node:fs";
import { stat } from "node:fs/promises";
import * as z from "zod/mini";
import type { Inputs } from "../../engine/planner.js";
import { usageError } from "../../errors.js";
import { jobOptions } from "../../options/common.js";
import { flag, path } from "../../options/flag.js";
import type { OptionsOf, Resolved } from "../../options/check.js";
import { resolveOptions } from "../../options/parse.js";
import { size } from "../../options/size.js";
import { writeBatches } from "../stream.js";
import { parserOptions } from "../wiki/options.js";
import { layoutOf, ownedBy, type TextReport, writeRecords } from "./files.js";
import { limitOption, markdownOption, recordOptions } from "./options.js";
import { streamRecords } from "./stream.js";

const FORMATS = ["jsonl", "plain", "markdown", "xml", "parquet"] as const;
type Format = (typeof FORMATS)[number];

const FORMAT_BY_EXTENSION: Record<string, Format> = {
  txt: "plain",
  text: "plain",
  md: "markdown",
  markdown: "markdown",
  xml: "xml",
  parquet: "parquet",
};

export const textOptions = {
  output: flag(z.optional(path), {
    help: "the file to write; .gz or .zst compresses it (default: standard output)",
    value: "FILE",
    short: "o",
  }),
  format: flag(z.optional(z.enum(FORMATS)), {
    help: `${FORMATS.join(", ")} (default: by the output's extension, or jsonl)`,
    value: "FORMAT",
  }),
  splitSize: flag(z.optional(size), {
    help: "write numbered shards of at most this size, uncompressed",
    value: "SIZE",
  }),
  ...markdownOption,
  ...recordOptions,
  ...limitOption,
  ...parserOptions,
  ...jobOptions,
};

export type TextOptions = OptionsOf<typeof textOptions>;

/** Writes one record for each page of a dump: to a file, to shards, or to standard output. */
export async function text(dumps: Inputs, given?: TextOptions): Promise<TextReport> {
  const options = await resolveOptions(textOptions, given);
  const { output = "-", splitSize } = options;
  checkName(output, options.format);
  const layout = layoutOf(output, splitSize);
  const format =
    options.format ?? FORMAT_BY_EXTENSION[layout.extension.split(".")[1]?.toLowerCase() ?? ""] ?? "jsonl";
  if (options.fields.length > 0 && (format === "plain" || format === "markdown")) {
    throw usageError(
      `the ${format} format has no place for --fields`,
      "Use jsonl, xml or parquet, with --markdown for Markdown text.",
    );
  }
  if (format === "parquet" && layout.compression) {
    throw usageError(
      "Parquet is compressed inside, and no reader opens it compressed again",
      "End the name in .parquet.",
    );
  }
  if (await isStream(output)) return writeToStream(dumps, format, output, options);
  const destination = { path: output, isFolder: false, owns: ownedBy(layout) };
  return writeRecords({ name: "text", dumps, format, layout, output: destination }, options);
}

/** A name must not promise what the file will not hold. */
function checkName(output: string, format: Format | undefined): void {
  if (/[/\\]$/.test(output))
    throw usageError("the output is a file, not a folder", `Name it, as in ${output}wiki.jsonl.`);
  const [, codec] = /\.(bz2|xz|zip|7z)$/i.exec(output) ?? [];
  if (codec) throw usageError(`.${codec} files are not written`, "End the name in .gz or .zst.");
  const [, kind] = /\.(csv|tsv|html?)(?:\.gz|\.zstd?)?$/i.exec(output) ?? [];
  if (kind && !format)
    throw usageError(`there is no ${kind} format`, "End the name in .jsonl, .txt, .md, .xml or .parquet.");
}

/** A rename would replace a device or a named pipe, where the user means to write into it. */
async function isStream(output: string): Promise<boolean> {
  if (output === "-" || output === "/dev/stdout") return true;
  const found = await stat(output).catch(() => undefined);
  return found !== undefined && !found.isFile() && !found.isDirectory();
}

async function writeToStream(
  dumps: Inputs,
  format: Format,
  output: string,
  options: Resolved<typeof textOptions>,
): Promise<TextReport> {
  const needsFile = Object.entries({
    Parquet: format === "parquet",
    Compression: layoutOf(output).compression !== undefined,
    "--split-size": options.splitSize !== undefined,
    "--executor spark": options.executor === "spark",
  }).find(([, isAsked]) => isAsked);
  if (needsFile) throw usageError(`${needsFile[0]} needs a regular file to write`, "Name one with -o.");
  const file = output === "-" || output === "/dev/stdout" ? undefined : createWriteStream(output);
  try {
    return await writeBatches(streamRecords(dumps, format, "codePoints", options), file ?? process.stdout);
  } finally {
    file?.end();
  }
}
