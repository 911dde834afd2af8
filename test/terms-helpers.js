import { readFileSync } from "node:fs";
import { join } from "node:path";
import { terms } from "dumpmill";
import { scratch } from "./helpers.js";

/** JSON Lines of documents, each a text or a record. */
export const jsonLines = (documents) =>
  documents.map((each) => `${JSON.stringify(typeof each === "string" ? { text: each } : each)}\n`).join("");

/** The lines of a run's vocabulary.tsv. */
export function readVocabulary(folder) {
  const [, ...lines] = readFileSync(join(folder, "vocabulary.tsv"), "utf8").trimEnd().split("\n");
  return lines
    .map((line) => line.split("\t"))
    .map(([term, tf, df, idf]) => ({ term, tf: +tf, df: +df, idf: +idf }));
}

/** The rows of a matrix written as libsvm, each as its values by term. */
export function readRows(folder, matrix) {
  const vocabulary = readVocabulary(folder);
  const entry = ([column, value]) => [vocabulary[column - 1].term, Number(value)];
  const lines = readFileSync(join(folder, `${matrix}.libsvm`), "utf8")
    .trimEnd()
    .split("\n");
  return lines.map((line) =>
    Object.fromEntries(
      line
        .split(" ")
        .slice(1)
        .map((pair) => entry(pair.split(":"))),
    ),
  );
}

/** Runs `terms` on documents, and reads back all that it made. */
export async function analyze(t, documents, options = {}) {
  const path = scratch(t);
  const output = path("out");
  const input = path("in.jsonl", jsonLines(documents));
  const report = await terms(input, { output, matrixFormat: "libsvm", ...options });
  const [counts, tfidf] = ["counts", "tfidf"].map((matrix) => readRows(output, matrix));
  return { output, report: report.terms, vocabulary: readVocabulary(output), counts, tfidf };
}

/** Documents of made-up words, in which a few words are common and most are rare. */
export function randomDocuments(random, count, { words = 3000, longest = 120 } = {}) {
  const word = () => `w${Math.floor(words ** random()).toString(36)}x`;
  return Array.from({ length: count }, (_, index) => ({
    id: 100 + index,
    title: `Document ${index}`,
    text: `always ${Array.from({ length: random.below(longest) }, word).join(" ")}`,
  }));
}
