// A source and the fields that columns read from it, as `Source` in crates/encode takes them.
import { type DumpmillError, usageError } from "../../errors.js";
import type { SourceConfig } from "./config.js";

export interface Field {
  name: string;
  /** In JSON, the keys that lead to the value, with null for each element of an array. */
  path: (string | null)[];
  array?: number;
  isNumeric: boolean;
  isOptional: boolean;
}

export interface Source extends Pick<SourceConfig, "delimiter" | "names" | "skipLines" | "decimal"> {
  name: string;
  patterns: string[];
  format: "jsonl" | "csv" | "tsv";
  quotes: boolean;
  rest: boolean;
  trim: "both" | "end" | "none";
  fields: Field[];
}

export const COMPRESSED = /\.(?:gz|bz2|zst)$/i;

const FORMATS: Record<string, Source["format"]> = {
  json: "jsonl",
  jsonl: "jsonl",
  ndjson: "jsonl",
  csv: "csv",
  tsv: "tsv",
};

/** An error at a place in the config, such as `table.clicks.columns.user`. */
export function configError(place: string, reason: string, remedy?: string): DumpmillError {
  return usageError(`${place}: ${reason}`, remedy);
}

/** Refuses any of `keys` that `config` sets. */
export function forbid<T extends object>(
  place: string,
  config: T,
  keys: (keyof T & string)[],
  why: string,
): void {
  const stated = keys.find((key) => config[key] !== undefined);
  if (stated) throw configError(place, `"${stated}" ${why}`);
}

export function resolveSource(name: string, config: SourceConfig): Source {
  const place = `source.${name}`;
  const { files, delimiter, names, skipLines, quotes = true, rest = false, trim = "both", decimal } = config;
  if (files === undefined) throw configError(place, '"files" is required');
  const patterns = [files].flat();
  const extension = patterns[0]?.replace(COMPRESSED, "").split(".").at(-1)?.toLowerCase();
  const format = config.format ?? FORMATS[extension ?? ""];
  if (!format)
    throw configError(place, 'the files\' names do not tell their format, so "format" is required');
  if (format === "jsonl")
    forbid(place, config, ["delimiter", "names", "quotes", "rest", "trim", "decimal"], "is for CSV and TSV");
  else if (!names)
    forbid(place, config, ["skipLines"], 'needs "names": a header is found below any lines of titles');
  return { name, patterns, format, delimiter, names, skipLines, quotes, rest, trim, decimal, fields: [] };
}

/** The number of the source's field `from`, which is added if no column has used it before. */
export function useField(
  source: Source,
  from: string,
  needs: Pick<Field, "isNumeric" | "isOptional">,
  place: string,
): number {
  if (source.names && !source.names.includes(from)) {
    throw configError(
      place,
      `source.${source.name} has no column "${from}"`,
      `Its columns are: ${source.names.join(", ")}.`,
    );
  }
  const path = source.format === "jsonl" ? parsePath(from, place) : [];
  const known = source.fields.find(({ name }) => name === from);
  const field = known ?? { name: from, path, array: arrayOf(source, path), ...needs };
  if (!known) source.fields.push(field);
  field.isNumeric &&= needs.isNumeric;
  field.isOptional &&= needs.isOptional;
  return source.fields.indexOf(field);
}

function parsePath(from: string, place: string): Field["path"] {
  const steps: string[] = from.match(/\[\]|(?:\\.|[^.[\\])+/gs) ?? [];
  const spelled = steps.map((step, index) => (step === "[]" || index === 0 ? step : `.${step}`)).join("");
  if (spelled !== from || steps.filter((step) => step === "[]").length > 1) {
    const remedy =
      "A path has dots between keys and at most one [], as in order.items[].sku. A backslash escapes.";
    throw configError(place, `"${from}" is not a path in JSON`, remedy);
  }
  return steps.map((step) => (step === "[]" ? null : step.replace(/\\(.)/gs, "$1")));
}

function arrayOf({ fields }: Source, path: Field["path"]): number | undefined {
  if (!path.includes(null)) return undefined;
  const prefix = (steps: Field["path"]): string => JSON.stringify(steps.slice(0, steps.indexOf(null) + 1));
  const sibling = fields.find((field) => prefix(field.path) === prefix(path));
  return sibling?.array ?? Math.max(-1, ...fields.map(({ array = -1 }) => array)) + 1;
}
