import type { RunReport } from "../../report/report.js";
import { sumCounts } from "../../report/counts.js";
import type { Outcomes } from "../run.js";
import { type Layout, pairsName } from "./layout.js";

interface SourceSummary {
  records: number;
  /** Headers and titles. */
  headerLines: number;
  /** Records that `--on-error skip` left out. */
  bad: number;
}

interface TableSummary {
  rows: number;
  /** Rows that `dropMissing` left out. */
  dropped: number;
  /** For each column of timestamps, how many were in each unit, and how many were dates. */
  timestamps?: Record<string, Partial<Record<"s" | "ms" | "us" | "ns" | "date", number>>>;
}

interface DictionarySummary {
  size: number;
  /** Keys that this run gave an id. */
  added: number;
  /** Keys that were too rare, or unknown to a frozen dictionary, and how many cells held them. */
  leftOutKeys: number;
  leftOutValues: number;
  /** The pairs read, and those left out for an empty side. */
  pairs?: TableSummary;
  groups?: { count: number; members: number; largest: number };
}

export interface EncodeSummary {
  sources: Record<string, SourceSummary>;
  tables: Record<string, TableSummary>;
  dictionaries: Record<string, DictionarySummary>;
}

export type EncodeReport = RunReport & EncodeSummary;

/** A group is suspect when it has more members than this, and this share of all that are paired. */
const HUGE_GROUP = { members: 1000, share: 0.1 };

export function summarize(layout: Layout, outcomes: Outcomes): EncodeSummary {
  const counted = sumCounts(outcomes("parse")) as unknown as Partial<EncodeSummary>;
  const summary: EncodeSummary = { sources: {}, tables: {}, dictionaries: {} };
  const rowsOf = (name: string): TableSummary => ({ rows: 0, dropped: 0, ...counted.tables?.[name] });
  const numbered = outcomes("number").map(({ result }) => result as DictionarySummary);
  for (const { name } of layout.sources) {
    summary.sources[name] = { records: 0, headerLines: 0, bad: 0, ...counted.sources?.[name] };
  }
  for (const { name, file, dictionary } of layout.tables) {
    if (file === undefined) continue;
    summary.tables[name] ??=
      dictionary === undefined ? rowsOf(name) : { rows: numbered[dictionary]?.size ?? 0, dropped: 0 };
  }
  for (const [number, { name, pairs }] of layout.dictionaries.entries()) {
    const result = numbered[number] as DictionarySummary;
    summary.dictionaries[name] = pairs === undefined ? result : { ...result, pairs: rowsOf(pairsName(name)) };
  }
  return summary;
}

/** What a user should hear of. */
export function warnings({ dictionaries }: EncodeSummary): string[] {
  return Object.entries(dictionaries).flatMap(([name, { groups }]) =>
    groups && groups.largest > Math.max(HUGE_GROUP.members, HUGE_GROUP.share * groups.members)
      ? `one group of ${name} has ${groups.largest} of the ${groups.members} paired keys: a placeholder may link them all`
      : [],
  );
}
