import * as z from "zod/mini";
import { choice, fileOption, flag, numberOption, toggle, wholeNumber } from "../../options/flag.js";
import type { Resolved } from "../../options/check.js";

/** One of a few words. It has no default here, since a preset or an earlier run may supply one. */
function optionalChoice<const T extends string>(
  words: readonly T[],
  help: string,
): z.ZodMiniOptional<z.ZodMiniEnum<{ [K in T]: K }>> {
  return flag(z.optional(z.enum(words) as z.ZodMiniEnum<{ [K in T]: K }>), { help, value: words.join("|") });
}

function documentLimit(help: string): z.ZodMiniOptional<z.ZodMiniNumber<number>> {
  const error = "expected a whole number of documents, or a share such as 0.5";
  const isLimit = (limit: number): boolean => limit >= 0 && (limit < 1 || Number.isInteger(limit));
  return numberOption(z.optional(z.number(error).check(z.refine(isLimit, error))), help, "N|SHARE");
}

/** What an earlier run passes on to one that uses its vocabulary. */
export const inheritedOptions = {
  preset: optionalChoice(["lsa"], "the filters and weights of the classic Spark LSA pipeline"),
  normalize: optionalChoice(
    ["lemma", "stem", "none"],
    "join a word's forms (default: English lemmas, and stems elsewhere)",
  ),
  minLength: numberOption(z.optional(wholeNumber(1)), "the shortest term (default: 2, and 1 in CJK)"),
  keepNumbers: flag(z.optional(z.boolean()), { help: "keep words that have no letter" }),
  minTf: numberOption(
    z.optional(wholeNumber(1)),
    "leave out a term's count in a document if it is below this (default: 1)",
  ),
  weighting: optionalChoice(["sklearn", "gensim", "spark"], "whose TF-IDF formula (default: sklearn)"),
};

/** Which terms get a column. */
export const limitOptions = {
  vocab: numberOption(
    z.optional(
      z.union([z.int().check(z.gte(1)), z.enum(["auto", "all"])], 'expected a number, "auto" or "all"'),
    ),
    "how many terms to keep; auto keeps those seen 50 times (default: 100000)",
    "N|auto|all",
  ),
  minDf: documentLimit("keep terms in at least this many documents (default: 2)"),
  maxDf: documentLimit("keep terms in at most this many documents; 1 is all"),
  minTotal: numberOption(z.optional(wholeNumber(1)), "keep terms seen at least this often in all"),
};

/** How text becomes a matrix. */
export const termOptions = {
  ...inheritedOptions,
  stopWords: fileOption("replace the built-in stop words", "FILE|none"),
  lemmas: fileOption("your own lemmas: a form, a tab and its lemma on each line"),
  ...limitOptions,
  vocabulary: fileOption("use the columns, IDF and settings of an earlier run", "DIR"),
  matrixFormat: choice(["npz", "mtx", "libsvm", "parquet"], "npz", "the format of the matrices"),
};

export const analyzeOption = {
  analyzeOnly: toggle("write the report and term-stats.parquet, and no matrix"),
};

export const INPUT_FORMATS = ["dump", "jsonl", "csv", "parquet", "text", "lines"] as const;
export type InputFormat = (typeof INPUT_FORMATS)[number];

function fieldOption(holds: string, fallback: string): z.ZodMiniOptional<z.ZodMiniString<string>> {
  const help = `the field or column of a document's ${holds} (default: ${fallback})`;
  return flag(z.optional(z.string()), { help, value: "NAME" });
}

/** How a corpus that is not a dump is read. */
export const corpusOptions = {
  inputFormat: optionalChoice(
    INPUT_FORMATS,
    "text is a document a file, lines one a line (default: detected)",
  ),
  textField: fieldOption("text", "text"),
  titleField: fieldOption("title", "title"),
  idField: fieldOption("id", "id"),
};

export type TermOptions = Resolved<typeof termOptions> &
  Partial<Resolved<typeof analyzeOption>> & { lang?: string };
export type CorpusOptions = Resolved<typeof corpusOptions>;
