import type { TermStatistics, TermsSummary } from "../jobs/terms/summary.js";
import { chart } from "./charts.js";
import { formatCount, formatShare, TOKEN_STAGES } from "./format.js";
import { card, figures, grid, type Html, markup, section, table } from "./html.js";

const TERMS_SHOWN = 20;

const decimal = (value: number): string =>
  value.toFixed(1).replace(/^\d+/, (whole) => formatCount(Number(whole)));

function histogram(title: string, label: string, { histogram: bins, ...all }: TermStatistics): Html {
  const note = `From ${formatCount(all.min)} to ${formatCount(all.max)}; mean ${decimal(all.mean)}, median ${decimal(all.median)}.`;
  const x = { label, values: [...bins.keys()] };
  return card(
    title,
    note,
    chart({ kind: "bars", x, y: { label: "terms", values: bins.map(({ terms }) => terms) } }),
  );
}

function curves({ ranks }: TermsSummary["terms"]): Html[] {
  const values = ranks.map(({ rank }) => rank);
  const covered = ranks.map(({ coverage }) => Math.round(1000 * coverage) / 10);
  return [
    card(
      "Zipf curve",
      "Each term's total count against its rank.",
      chart({
        kind: "line",
        x: { label: "rank", values },
        y: { label: "count", values: ranks.map(({ tf }) => tf) },
      }),
    ),
    card(
      "Coverage",
      "The share of term tokens that a vocabulary of the commonest terms holds.",
      chart({
        kind: "line",
        x: { label: "vocabulary size", values },
        y: { label: "% of tokens", values: covered, isPercent: true },
      }),
    ),
  ];
}

function tables({ stages, tf, df, topTerms, confined }: TermsSummary["terms"]): Html[] {
  const [top, topConfined] = [topTerms.slice(0, TERMS_SHOWN), confined.top.slice(0, TERMS_SHOWN)];
  const stageRows = stages.map(({ name, tokens, distinct, tokensPerDocument, distinctPerDocument }) => [
    TOKEN_STAGES[name],
    tokens,
    distinct,
    decimal(tokensPerDocument),
    decimal(distinctPerDocument),
  ]);
  const thresholdRows = tf.thresholds.map(({ condition }, index) => [
    condition,
    ...[tf, df].flatMap(({ thresholds }) => [
      thresholds[index]?.terms,
      formatShare(thresholds[index]?.share ?? 0),
    ]),
  ]);
  return [
    card(
      "Tokens at each stage",
      "From words to terms. The last two columns are means for a document.",
      table(["stage", "tokens", "distinct", "mean tokens", "mean distinct"], stageRows),
    ),
    card(
      "Thresholds",
      "Terms by their total count (TF), and by their number of documents (DF).",
      table(["count", "terms by TF", "share", "terms by DF", "share"], thresholdRows),
    ),
    card(
      "Top terms",
      "By total count.",
      table(
        ["term", "count", "documents"],
        top.map((term) => [term.term, term.tf, term.df]),
        top.map((term) => term.tf),
      ),
    ),
    card(
      "Terms confined to one document",
      `Seen more than 10 times, all in one document: ${formatCount(confined.terms)}.`,
      table(
        ["term", "count"],
        topConfined.map((term) => [term.term, term.tf]),
        topConfined.map((term) => term.tf),
      ),
    ),
  ];
}

export function termsSection(terms: TermsSummary["terms"]): Html {
  const { documents, tf, df, vocabulary, suggestedVocabulary, matrix } = terms;
  return section(
    "Terms",
    vocabulary.empty !== undefined &&
      markup`<p class="warning">The vocabulary is empty: ${vocabulary.empty}.</p>`,
    figures({
      documents,
      "distinct terms": tf.count,
      vocabulary: vocabulary.size,
      "tokens covered": formatShare(vocabulary.coverage),
      "suggested size": suggestedVocabulary,
      "matrix entries": matrix?.entries,
    }),
    grid(
      curves(terms),
      histogram("Term frequency", "total count", tf),
      histogram("Document frequency", "documents", df),
      tables(terms),
    ),
  );
}
