import * as z from "zod/mini";
import { rethrow, usageError } from "../../errors.js";
import { native, type NativeLinker } from "../../native.js";
import { numberOption, share, toggle, wholeNumber } from "../../options/flag.js";
import { checkOptions, type OptionsOf } from "../../options/check.js";

const linkOptions = {
  top: numberOption(z._default(wholeNumber(1), 10), "the most candidates for one query"),
};

const annotateOptions = {
  minLinkProbability: numberOption(
    z._default(share(), 0.01),
    "with --annotate, pass over aliases that are less often a link",
    "SHARE",
  ),
};

export const linesOptions = {
  json: toggle("print JSON Lines"),
  annotate: toggle("print the best mentions that do not overlap, with their offsets"),
  ...linkOptions,
  ...annotateOptions,
  /** The `line` of the first text's mentions. */
  firstLine: z._default(wholeNumber(0), 1),
};

export type LinkOptions = OptionsOf<typeof linkOptions>;
export type AnnotateOptions = OptionsOf<typeof annotateOptions>;
export type LinesOptions = OptionsOf<typeof linesOptions>;

/** An entity that some words of a query may stand for. */
export interface Candidate {
  /** Those words, normalised. */
  alias: string;
  /** The article's title. */
  entity: string;
  /** FEL's score, the logarithm of a probability. */
  score: number;
  /** The share of the alias's links that lead to this entity. */
  commonness: number;
  /** The share of the alias's occurrences that are links. */
  linkProbability: number;
}

/** Words of a text with their best candidate. `mention` is `text.slice(start, end)`. */
export interface Mention extends Candidate {
  start: number;
  end: number;
  mention: string;
}

/** An open datapack. It answers at once, from a mapped file. */
export interface Datapack {
  /** How many aliases it knows. */
  readonly aliases: number;
  /** The candidates for every run of the query's words, best first. */
  link(query: string, options?: LinkOptions): Candidate[];
  /** The same for many queries, at less cost for each. */
  link(queries: readonly string[], options?: LinkOptions): Candidate[][];
  /** The best mentions that do not overlap, in the text's order. */
  annotate(text: string, options?: AnnotateOptions): Mention[];
  annotate(texts: readonly string[], options?: AnnotateOptions): Mention[][];
  /** What `dumpmill link` prints for the queries, in UTF-8. */
  lines(queries: readonly string[], options?: LinesOptions): Uint8Array;
  /** Lets the file go, which otherwise happens when the datapack is collected. */
  close(): void;
}

/** Opens the folder that `datapack` or `build` wrote. */
export async function openDatapack(folder: string): Promise<Datapack> {
  if (typeof folder !== "string" || folder === "")
    throw usageError("the datapack must be the path of a folder");
  const linker = attempt(() => new (native().Linker)(folder));
  return {
    aliases: linker.aliases,
    link: asker(linker, linkOptions, false) as Datapack["link"],
    annotate: asker(linker, annotateOptions, true) as Datapack["annotate"],
    lines(queries, given) {
      const request = JSON.stringify(checkOptions(linesOptions, given));
      return attempt(() => linker.lines(checkQueries(queries), request));
    },
    close: () => linker.close(),
  };
}

function asker(
  linker: NativeLinker,
  shape: z.core.$ZodShape,
  annotate: boolean,
): (queries: unknown, given?: unknown) => unknown {
  const base = { ...checkOptions(linesOptions), annotate };
  // Checking options takes far longer than answering a query, so a loop that repeats them pays once.
  let last = { given: "{}", request: JSON.stringify(base) };
  return (queries, options = {}) => {
    const given = JSON.stringify(options);
    if (given !== last.given)
      last = { given, request: JSON.stringify({ ...base, ...checkOptions(shape, options) }) };
    const all = typeof queries === "string" ? [queries] : checkQueries(queries);
    const answers = toObjects(all, annotate, ...attempt(() => linker.columns(all, last.request)));
    return typeof queries === "string" ? answers[0] : answers;
  };
}

/** See `Columns` in crates/linker. */
function toObjects(
  queries: readonly string[],
  annotate: boolean,
  bytes: Buffer,
  texts: string,
): Candidate[][] {
  const answers = queries.map((): (Candidate | Mention)[] => []);
  const numbers = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let [byte, unit] = [0, 0];
  const number = (): number => numbers.getFloat64((byte += 8) - 8, true);
  const text = (): string => texts.slice(unit, (unit = texts.indexOf("\n", unit) + 1) - 1);
  while (byte < bytes.length) {
    const query = number();
    const found = {
      alias: text(),
      entity: text(),
      score: number(),
      commonness: number(),
      linkProbability: number(),
    };
    if (annotate) {
      const [start, end] = [number(), number()];
      Object.assign(found, { start, end, mention: queries[query]?.slice(start, end) });
    }
    answers[query]?.push(found);
  }
  return answers;
}

function checkQueries(queries: unknown): readonly string[] {
  if (Array.isArray(queries) && queries.every((query) => typeof query === "string")) return queries;
  throw usageError("a query must be a string, and several queries a list of strings");
}

function attempt<Result>(call: () => Result): Result {
  try {
    return call();
  } catch (error) {
    return rethrow(error);
  }
}
