import { sumCounts } from "../../report/counts.js";
import type { Outcomes } from "../run.js";
import { SCAN } from "../wiki/scan.js";
import { VOCABULARY, WEIGH } from "./plan.js";

/** A term with its total count and its number of documents. */
export interface TermCount {
  term: string;
  tf: number;
  df: number;
}

/** How a count is spread over all terms. */
export interface TermStatistics {
  count: number;
  min: number;
  max: number;
  mean: number;
  median: number;
  /** The terms whose count is `= 1`, `> 1`, `> 10` and so on. */
  thresholds: { condition: string; terms: number; share: number }[];
  /** In bins that double. */
  histogram: { from: number; to: number; terms: number }[];
}

/** What is left after one step from words to terms. */
export interface TokenStage {
  name: "words" | "withoutStopWords" | "lemmas" | "terms";
  tokens: number;
  distinct: number;
  tokensPerDocument: number;
  distinctPerDocument: number;
}

/** What the totals say of all terms, whether or not they have a column. */
interface TermAnalysis {
  topTerms: TermCount[];
  tf: TermStatistics;
  df: TermStatistics;
  /** Terms seen more than 10 times, all in one document. */
  confined: { terms: number; top: TermCount[] };
  /** How many terms are seen at least 50 times in more than one document. */
  suggestedVocabulary: number;
  /** Points of the Zipf curve. `coverage` is the share of term tokens that the terms up to `rank` make. */
  ranks: { rank: number; tf: number; coverage: number }[];
}

export interface TermsSummary {
  terms: TermAnalysis & {
    /** The rows of the matrices. */
    documents: number;
    /** Of the first documents. Null if there are none. */
    language: string | null;
    /** What was done, which is `stem` or `none` in a language that has nothing better. */
    normalize: "lemma" | "stem" | "none" | null;
    stages: TokenStage[];
    /** `coverage` is its share of the term tokens. `empty` says why it has no terms. */
    vocabulary: { size: number; coverage: number; empty?: string };
    /** The TF-IDF matrix. There is none under `analyzeOnly`. */
    matrix?: { rows: number; columns: number; entries: number; emptyRows: number };
    /** By reason. */
    dropped: { documents: Record<string, number>; tokens: Record<string, number> };
  };
}

/** The result of the vocabulary's task. */
interface Chosen {
  rows: number;
  columns: number;
  tokens: number;
  language: [code: string, normalize: "lemma" | "stem" | "none"] | null;
  analysis: TermAnalysis & { distinct: [number, number, number] };
  empty: string | null;
}

/** The tasks' counters. Tokens are counted by their fate. */
interface Counters {
  tokens: Record<
    "term" | "stopWord" | "stopLemma" | "tooShort" | "tooLong" | "number" | "notLetters",
    number
  >;
  distinct: Record<TokenStage["name"], number>;
  dropped?: Record<string, number>;
  matrix?: { tokens: number; belowMinTf: number; emptyRows: number };
}

const ratio = (part: number, whole: number): number => part / Math.max(whole, 1);

export function summarizeTerms(outcomes: Outcomes): TermsSummary {
  const chosen = outcomes(VOCABULARY)[0]?.result as Chosen;
  const { rows, columns, language, empty } = chosen;
  const { distinct, ...analysis } = chosen.analysis;
  const weighed = outcomes(WEIGH);
  const counters = sumCounts([...outcomes(SCAN), ...weighed]).terms as unknown as Counters;
  const { term: terms, stopWord, stopLemma, ...filtered } = counters.tokens;
  const lemmas = Object.values(filtered).reduce((sum, tokens) => sum + tokens, terms);
  const stage = (name: TokenStage["name"], tokens: number, inCorpus: number): TokenStage => ({
    name,
    tokens,
    distinct: inCorpus,
    tokensPerDocument: ratio(tokens, rows),
    distinctPerDocument: ratio(counters.distinct[name], rows),
  });

  const { tokens: kept = 0, belowMinTf = 0, emptyRows = 0 } = counters.matrix ?? {};
  const covered = weighed.length > 0 ? kept + belowMinTf : Math.min(chosen.tokens, terms);
  const entries = weighed.reduce((sum, { result }) => sum + (result as [number, number])[1], 0);
  const lost = {
    stopWord: stopWord + stopLemma,
    ...filtered,
    outsideVocabulary: terms - covered,
    belowMinTf,
  };
  return {
    terms: {
      documents: rows,
      language: language?.[0] ?? null,
      normalize: language?.[1] ?? null,
      vocabulary: { size: columns, coverage: ratio(covered, terms), ...(empty !== null && { empty }) },
      ...(weighed.length > 0 && { matrix: { rows, columns, entries, emptyRows } }),
      dropped: {
        documents: counters.dropped ?? {},
        tokens: Object.fromEntries(Object.entries(lost).filter(([, tokens]) => tokens > 0)),
      },
      stages: [
        stage("words", lemmas + stopLemma + stopWord, distinct[0]),
        stage("withoutStopWords", lemmas + stopLemma, distinct[1]),
        stage("lemmas", lemmas, distinct[2]),
        stage("terms", terms, analysis.tf.count),
      ],
      ...analysis,
    },
  };
}
