// The description of a data set. It has no defaults of its own, so that a preset can supply them.
import * as z from "zod/mini";
import { path, wholeNumber } from "../../options/flag.js";

export const UNITS = ["s", "ms", "us", "ns"] as const;
export const ENTRY_PARTS = ["id", "key", "count", "group", "paired"] as const;
const URL_PARTS = [
  "scheme",
  "host",
  "port",
  "path",
  "segments",
  "query",
  "parameterNames",
  "parameterValues",
  "fragment",
] as const;
const TYPES = ["int32", "int64", "float32", "float64", "bool", "string", "timestamp", "position"] as const;

const text = z.string().check(z.minLength(1, "expected some text"));
/** It must do as the name of a file and as a key of HDF5, and keep its place in an object. */
export const NAME = /^[\p{L}_][\p{L}\p{N}_]*$/u;

// These are built on first use, since every command loads this file.
const source = z.lazy(() =>
  z.partial(
    z.strictObject({
      /** Paths or patterns below the input folder. A compressed file's own extension may be left out. */
      files: z.union([path, z.array(path).check(z.minLength(1))], "expected a path or a list of paths"),
      /** By default the first pattern's extension tells. */
      format: z.enum(["jsonl", "csv", "tsv"]),
      delimiter: z.string().check(z.regex(/^[\t -!#-~]$/, "expected one ASCII character")),
      /** The columns of a file that has no header. */
      names: z.array(text).check(z.minLength(1)),
      skipLines: wholeNumber(0),
      quotes: z.boolean(),
      /** The last field runs to the end of the line, delimiters and all. */
      rest: z.boolean(),
      trim: z.enum(["both", "end", "none"]),
      decimal: z.enum([".", ","]),
    }),
  ),
);

const dictionary = z.lazy(() =>
  z.partial(
    z.strictObject({
      order: z.enum(["first-seen", "sorted", "frequency"]),
      minCount: wholeNumber(0),
      /** Id 0 stands for an empty, rare or unknown key. */
      reserveZero: z.boolean(),
      /** Pairs of keys, whose connected components get contiguous ids. */
      groups: z.strictObject({ source: text, pair: z.tuple([text, text]) }),
    }),
  ),
);

const column = z.lazy(() =>
  z.partial(
    z.strictObject({
      /** A column of CSV, a path in JSON such as `user.id` or `items[].sku`, or a part of a dictionary's entry. */
      from: text,
      type: z.enum(TYPES),
      dictionary: text,
      url: z.enum(URL_PARTS),
      /** The value of the URL's parameter of this name. */
      parameter: text,
      pick: z.array(z.strictObject({ at: text, piece: wholeNumber(0) })),
      split: text,
      skipPieces: wholeNumber(0),
      keepEmpty: z.boolean(),
      default: z.union([z.string(), z.number(), z.boolean()], "expected text, a number, true or false"),
      dropMissing: z.boolean(),
      unit: z.union(
        [z.enum(UNITS), z.array(z.enum(UNITS)).check(z.minLength(1))],
        "expected s, ms, us or ns, or a list of them",
      ),
      to: z.enum(UNITS),
      dateFormat: text,
      utcOffset: z.string().check(z.regex(/^[+-][01]\d:[0-5]\d$/, "expected an offset such as +02:00")),
    }),
  ),
);

const table = z.lazy(() =>
  z.partial(
    z.strictObject({
      file: text,
      /** Its rows come from a source's records, or from a dictionary's entries. */
      source: text,
      dictionary: text,
      columns: z.record(z.string(), column),
    }),
  ),
);

export const configOptions = {
  source: z.optional(z.record(z.string(), source)),
  dictionary: z.optional(z.record(z.string(), dictionary)),
  table: z.optional(z.record(z.string(), table)),
};

export type SourceConfig = z.output<typeof source>;
export type DictionaryConfig = z.output<typeof dictionary>;
export type ColumnConfig = z.output<typeof column>;
export type TableConfig = z.output<typeof table>;

/** What `encode` reads and writes. Sources are read in this order, and tables filled in this order. */
export interface EncodeConfig {
  source: Record<string, SourceConfig>;
  dictionary: Record<string, DictionaryConfig>;
  table: Record<string, TableConfig>;
}

/** The config that `stated` makes of `base`: it adds entries, and replaces single settings of those there. */
export function mergeConfigs(base: EncodeConfig | undefined, stated: Partial<EncodeConfig>): EncodeConfig {
  const merge = <T>(under: Record<string, T> = {}, over: Record<string, T> = {}): Record<string, T> =>
    Object.fromEntries(
      Object.keys({ ...under, ...over }).map((name) => [name, { ...under[name], ...over[name] } as T]),
    );
  return {
    source: merge(base?.source, stated.source),
    dictionary: merge(base?.dictionary, stated.dictionary),
    table: merge(base?.table, stated.table),
  };
}
