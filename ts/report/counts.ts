import type { Outcome } from "../engine/plan.js";

/** Counters by the parts of their dotted names. */
export interface Counts {
  [name: string]: number | Counts;
}

/** Sums the tasks' counters. */
export function sumCounts(outcomes: Pick<Outcome, "counts">[]): Counts {
  const root: Counts = {};
  for (const [name, amount] of outcomes.flatMap(({ counts }) => Object.entries(counts))) {
    const parts = name.split(".");
    const leaf = parts.pop() ?? name;
    const parent = parts.reduce((counts, part) => (counts[part] ??= {}) as Counts, root);
    parent[leaf] = ((parent[leaf] as number | undefined) ?? 0) + amount;
  }
  return root;
}
