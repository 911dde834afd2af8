import { basename, relative, resolve, sep } from "node:path";
import type { InputFile, Split, Stage } from "../../engine/plan.js";
import { type Inputs, type Planner, type Probe, type Probed } from "../../engine/planner.js";
import { usageError } from "../../errors.js";
import { isDumpName } from "../wiki/dumps.js";
import { SCAN } from "../wiki/scan.js";
import { type CorpusOptions, INPUT_FORMATS, type InputFormat } from "./options.js";

interface CorpusProbe extends Probe {
  /** What the first bytes show, if anything. */
  format: InputFormat | null;
}

/** A file, as `Part` in crates/terms reads it. */
export type CorpusFile = Probed & { format: InputFormat; name?: string };

const BY_EXTENSION: Record<string, InputFormat> = {
  jsonl: "jsonl",
  ndjson: "jsonl",
  json: "jsonl",
  csv: "csv",
  tsv: "csv",
  parquet: "parquet",
  txt: "text",
  text: "text",
  md: "text",
};

function formatByName(path: string): InputFormat | undefined {
  const extension = /\.(\w+)$/.exec(basename(path).replace(/\.(?:gz|bz2|zstd?)$/i, ""))?.[1];
  return BY_EXTENSION[extension?.toLowerCase() ?? ""];
}

/** What a folder's file would be read as. Spark and Hadoop leave markers such as `_SUCCESS` beside their parts. */
function formatInFolder(name: string): InputFormat | undefined {
  if (/^(?:_[^.]*|report\.json)$/.test(name)) return undefined;
  return (
    formatByName(name) ?? (isDumpName(name) ? "dump" : /^[^.]+(?:\.\d+)?$/.test(name) ? "text" : undefined)
  );
}

/**
 * The files that `inputs` name, each with its format. If they are dumps, `planner` is left untouched for
 * the dump reader's own search.
 */
export async function findCorpus(
  planner: Planner,
  inputs: Inputs,
  { inputFormat }: CorpusOptions,
): Promise<CorpusFile[] | "dumps"> {
  if (inputFormat === "dump") return "dumps";
  const before = [planner.inputs.length, planner.ignored.length] as const;
  const listed = await planner.list(inputs, (name) => formatInFolder(name) !== undefined);
  const roots = [inputs].flat().map((path) => (path === "-" ? path : resolve(path)));
  const named = new Set(roots);
  const files = await identify(planner, listed, named, inputFormat);

  // Notes and checksums often lie beside the data.
  const hasData = files.some(({ format }) => format !== "text");
  const hasDumps = files.some(({ format }) => format === "dump");
  const isAside = ({ path, format }: CorpusFile): boolean => {
    if (named.has(path)) return false;
    if (hasDumps) return format !== "dump";
    const byName = formatByName(path);
    if (inputFormat === "text" || inputFormat === "lines") return (byName ?? "text") !== "text";
    return inputFormat ? byName === "text" : hasData && format === "text";
  };
  const kept = files.filter((file) => !isAside(file));
  if (hasDumps) {
    const other = kept.find(({ format }) => format !== "dump");
    if (other)
      throw usageError(
        `${other.path} is not a dump, as other inputs are`,
        "Convert the dumps with dumpmill text.",
      );
    [planner.inputs.length, planner.ignored.length] = before;
    return "dumps";
  }
  if (kept.length === 0) throw usageError(`no input file is named like --input-format ${inputFormat}`);
  const aside = new Set(files.filter(isAside).map(({ path }) => path));
  for (const file of planner.inputs.splice(before[0])) {
    if (aside.has(file.path)) planner.ignored.push(file.path);
    else planner.inputs.push(file);
  }
  return kept.map((file) => (file.format === "text" ? { ...file, name: nameBelow(roots, file.path) } : file));
}

/** A folder may hold a million text files, so only the others are opened. */
async function identify(
  planner: Planner,
  listed: InputFile[],
  named: Set<string>,
  forced: InputFormat | undefined,
): Promise<CorpusFile[]> {
  const isPlainly = ({ path }: InputFile): boolean =>
    forced ? forced === "text" : !named.has(path) && formatInFolder(basename(path)) === "text";
  const probes = await planner.probe<CorpusProbe>(
    listed.filter((file) => !isPlainly(file)),
    "terms.probe",
  );
  const probed = new Map(probes.map((file) => [file.path, file]));
  if (!forced && probed.has("-")) {
    probed.set("-", { path: "-", ...(await planner.engine.ask<Partial<CorpusProbe>>("terms.probe", "-")) });
  }
  return listed.map((listing) => {
    const file = probed.get(listing.path);
    if (!file) return { ...listing, format: "text" };
    const byName = formatByName(file.path);
    const shown = file.format ?? undefined;
    // A text can begin with a brace, but no text is a dump or Parquet.
    const format = forced ?? (shown === "jsonl" ? (byName ?? shown) : (shown ?? byName ?? guess(file)));
    if (format === "parquet" && file.bytes === undefined)
      throw usageError("Parquet cannot be read from a pipe");
    return { ...file, format, splittable: file.splittable && format !== "csv" && format !== "text" };
  });
}

function guess({ path, bytes }: InputFile): InputFormat {
  if (/\.xml\b/i.test(basename(path))) return "dump";
  if (bytes !== undefined) return "text";
  throw usageError(
    `the format of ${path === "-" ? "standard input" : path} does not show in its first bytes`,
    `Name it with --input-format ${INPUT_FORMATS.join("|")}.`,
  );
}

function nameBelow(roots: string[], path: string): string {
  const root = roots.length < 100 ? roots.find((folder) => path.startsWith(folder + sep)) : undefined;
  if (root === undefined) return basename(path);
  // Several folders may hold files of one name.
  return relative(roots.length > 1 ? resolve(root, "..") : root, path).replaceAll(sep, "/");
}

/** The pass over a corpus that is not a dump. */
export function corpusStage(terms: object, options: CorpusOptions, tasks: Split[][]): Stage {
  const fields = [
    { name: options.textField ?? "text", required: true },
    { name: options.titleField ?? "title", required: options.titleField !== undefined },
    { name: options.idField ?? "id", required: options.idField !== undefined },
  ];
  return { name: SCAN, kind: "terms.scan", params: { terms, fields }, tasks };
}
