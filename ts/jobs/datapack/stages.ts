/** The datapack's stages, which crates/datapack/src/lib.rs describes. */
export const STAGES = [
  "props",
  "queries",
  "catalog",
  "links",
  "graph",
  "aliases",
  "phrases",
  "prune",
  "tables",
  "format",
  "join",
] as const;

export type StageName = (typeof STAGES)[number];

/** A stage's name in a plan, where other products have theirs. */
export function stageName(name: StageName): string {
  return `datapack-${name}`;
}
