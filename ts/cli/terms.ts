import type { Command } from "commander";
import { usageError } from "../errors.js";
import { stopWords, terms, type TermsOptions, type TermsReport } from "../index.js";
import { termsOptions } from "../jobs/terms/terms.js";
import { formatCount, formatShare, TOKEN_STAGES } from "../report/format.js";
import { addCommand } from "./options.js";
import { callJob, print, printNote } from "./session.js";
import { describeDropped, printSummary } from "./summary.js";

const TOP_TERMS_SHOWN = 10;

const help = {
  summary: "analyse the terms of a dump or corpus, and write its TF-IDF matrix",
  examples: [
    "dumpmill terms simplewiki-latest-pages-articles.xml.bz2 -o terms --vocab 50000",
    "dumpmill terms reviews.csv -o terms --text-field body --matrix-format mtx",
    "dumpmill terms new.jsonl -o new-terms --vocabulary terms",
    "dumpmill terms --print-stop-words --lang de > stop-words.txt",
  ],
};

type Terms = TermsReport["terms"];

/** The line that `build` prints too. */
export function describeTerms({ documents, dropped, vocabulary }: Terms): string {
  const rows = `terms: ${formatCount(documents)} document${documents === 1 ? "" : "s"}`;
  const columns = vocabulary.empty
    ? `the vocabulary is empty: ${vocabulary.empty}`
    : `a vocabulary of ${formatCount(vocabulary.size)} covers ${formatShare(vocabulary.coverage)} of the term tokens`;
  return `${rows}${describeDropped(dropped.documents)}; ${columns}`;
}

function describeAnalysis({ stages, topTerms, tf, confined, suggestedVocabulary, matrix }: Terms): string[] {
  const row = (label: string, ...cells: string[]): string =>
    `  ${label.padEnd(18)}${cells.map((cell) => cell.padStart(15)).join("")}`;
  const top = topTerms.slice(0, TOP_TERMS_SHOWN).map(({ term, tf }) => `${term} ${formatCount(tf)}`);
  const once = formatShare(tf.thresholds[0]?.share ?? 0);
  return [
    row("", "tokens", "distinct"),
    ...stages.map(({ name, tokens, distinct }) =>
      row(TOKEN_STAGES[name], formatCount(tokens), formatCount(distinct)),
    ),
    `top terms: ${top.join(", ")}`,
    `${once} of the terms occur once; ${formatCount(confined.terms)} occur over 10 times, all in one document`,
    `suggested vocabulary: ${formatCount(suggestedVocabulary)} terms (--vocab auto)`,
    ...(matrix
      ? [`matrix: ${formatCount(matrix.entries)} entries, ${formatCount(matrix.emptyRows)} rows with none`]
      : []),
  ];
}

async function printStopWords(lang = "en"): Promise<void> {
  const words = stopWords(lang);
  if (words.length === 0) printNote(`there are no built-in stop words for "${lang}"`);
  await print(words.map((word) => `${word}\n`).join(""));
}

export function addTerms(program: Command): void {
  addCommand(program, "terms [INPUT...]", help, termsOptions)
    .option("--print-stop-words", "print the built-in stop words of --lang, and do nothing else")
    .action(async (inputs: string[], given: TermsOptions & { printStopWords?: boolean }) => {
      const { printStopWords: onlyPrints, ...options } = given;
      if (onlyPrints) return printStopWords(options.lang);
      if (inputs.length === 0) throw usageError("INPUT is required", "Add --help to see the options.");
      const report = await callJob(options, (all) => terms(inputs, all));
      printSummary(report, options, [describeTerms(report.terms), ...describeAnalysis(report.terms)]);
    });
}
