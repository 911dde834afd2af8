import { sumCounts } from "../../report/counts.js";
import type { Outcomes } from "../run.js";
import { SCAN } from "../wiki/scan.js";
import { stageName, STAGES } from "./stages.js";

const AMBIGUOUS_LISTED = 20;

/** What became of some things. `seen` is `kept` plus all of `dropped`. */
export interface Fates {
  seen: number;
  kept: number;
  /** By reason. */
  dropped: Record<string, number>;
}

interface Ambiguous {
  alias: string;
  candidates: number;
  links: number;
}

export interface DatapackSummary {
  datapack: {
    /** The lines of id-entity.tsv. */
    entities: number;
    /** The lines of features.dat. */
    aliases: number;
    /** Pairs of an alias and an entity. */
    candidates: number;
    /** The lines of redirects.tsv. */
    redirects: number;
    /** `withoutAlias` counts the kept links whose anchor has no word, or is too long. */
    links: Fates & { withoutAlias: number };
    /** How the four figures above came about. Entities begin as articles. */
    fates: Record<"articles" | "aliases" | "candidates" | "redirects", Fates>;
    /** The lines of the query log, if there is one. */
    queryLog?: Fates;
    /** Numbers in features.dat that were lowered to 2^31 − 1. */
    clamped: number;
    /** Page ids that docno.dat's 32 bits cannot hold. */
    docnosLeftOut: number;
    /** The aliases with the most candidates. */
    mostAmbiguous: Ambiguous[];
  };
}

type Counted = Partial<Omit<Fates, "seen">>;

/** The counters of crates/datapack. */
interface Counters extends Record<"aliases" | "candidates" | "redirects", Counted> {
  entities: number;
  articles: Record<string, number>;
  links: Counted & { seen: number; withoutAlias?: number };
  queryLog?: Counted;
  clamped?: number;
  docnosLeftOut: number;
}

function fatesOf({ kept = 0, dropped: all = {} }: Counted): Fates {
  // The order in which tasks meet the reasons depends on their size.
  const dropped = Object.entries(all)
    .filter(([, count]) => count > 0)
    .sort(([a], [b]) => (a < b ? -1 : 1));
  return {
    seen: dropped.reduce((sum, [, count]) => sum + count, kept),
    kept,
    dropped: Object.fromEntries(dropped),
  };
}

export function summarizeDatapack(outcomes: Outcomes): DatapackSummary {
  const counters = sumCounts([SCAN, ...STAGES.map(stageName)].flatMap(outcomes))
    .datapack as unknown as Counters;
  const fates = {
    articles: fatesOf({ kept: counters.entities, dropped: counters.articles }),
    aliases: fatesOf(counters.aliases),
    candidates: fatesOf(counters.candidates),
    redirects: fatesOf(counters.redirects),
  };
  // The ranges come in the aliases' order, which the sort keeps for ties.
  const mostAmbiguous = outcomes(stageName("prune"))
    .flatMap(({ result }) => (result as { mostAmbiguous: Ambiguous[] }).mostAmbiguous)
    .sort((a, b) => b.candidates - a.candidates || b.links - a.links)
    .slice(0, AMBIGUOUS_LISTED);
  const { seen, withoutAlias = 0 } = counters.links;
  return {
    datapack: {
      entities: fates.articles.kept,
      aliases: fates.aliases.kept,
      candidates: fates.candidates.kept,
      redirects: fates.redirects.kept,
      links: { ...fatesOf(counters.links), seen, withoutAlias },
      fates,
      ...(outcomes(stageName("queries")).length > 0 && { queryLog: fatesOf(counters.queryLog ?? {}) }),
      clamped: counters.clamped ?? 0,
      docnosLeftOut: counters.docnosLeftOut,
      mostAmbiguous,
    },
  };
}
