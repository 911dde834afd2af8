import type { Outcome, Split, Stage } from "../../engine/plan.js";
import { type Planner, whole } from "../../engine/planner.js";
import { usageError } from "../../errors.js";
import { sumCounts } from "../../report/counts.js";
import { type DumpFile, type DumpHeader, requireOneWiki } from "./dumps.js";
import type { ParserOptions } from "./options.js";

/** The stage that reads the dump. Later stages find each product's files and results there. */
export const SCAN = "scan";
const TEMPLATES = "templates";
const UNKNOWN_TEMPLATES_LISTED = 50;

/** The options of each product of the pass, by its name in crates/tasks/src/wiki.rs. */
export type Products = Record<string, unknown>;

/** The pass over the dump. By default it is one task, which reads all the files in order. */
export async function scanStage(
  planner: Planner,
  dumps: DumpFile[],
  { lang, templates, expandTemplates }: Partial<ParserOptions>,
  products: Products,
  tasks: Split[][] = [dumps.map(whole)],
): Promise<Stage> {
  if (expandTemplates) {
    if (dumps.some(({ bytes }) => bytes === undefined)) {
      throw usageError(
        "--expand-templates reads the input twice, so it cannot read a pipe",
        "Save the dump to a file first.",
      );
    }
    requireOneWiki(dumps, "--expand-templates");
  }
  const templateStage = expandTemplates ? TEMPLATES : undefined;
  const params = { lang, templates: await planner.sideFile(templates), templateStage, ...products };
  return { name: SCAN, kind: "wiki.scan", params, tasks };
}

/** The pass over the dump in many tasks, after the one that gathers its templates if they are to be expanded. */
export async function scanStages(
  planner: Planner,
  dumps: DumpFile[],
  options: Partial<ParserOptions>,
  products: Products,
  tasks: Split[][] = planner.cut(dumps),
): Promise<Stage[]> {
  const scan = await scanStage(planner, dumps, options, products, tasks);
  if (!options.expandTemplates) return [scan];
  const gather = await scanStage(
    planner,
    dumps,
    { lang: options.lang },
    { templatePages: true },
    planner.cut(dumps),
  );
  return [{ ...gather, name: TEMPLATES }, scan];
}

/** A scanning task's result. */
export interface Scanned {
  header: DumpHeader;
  language: string;
  unknownTemplates: [name: string, uses: number][];
  products: Products;
}

/** What a dump holds. */
export interface DumpSummary {
  site: {
    name: string | null;
    dbname: string | null;
    base: string | null;
    language: string;
    generator: string | null;
  };
  schemaVersion: string | null;
  pages: number;
  revisions: number;
  /** Pages of namespace 0 that are not redirects. */
  articles: number;
  /** In all namespaces. */
  redirects: number;
  /** Pages by namespace number. */
  namespaces: Record<string, number>;
  /** The names of those namespaces, where the dump gives them. */
  namespaceNames: Record<string, string>;
}

/** What every job that parses wikitext reports. */
export interface ScanSummary {
  dump: DumpSummary;
  /** The commonest templates that were dropped from prose for want of a rule. */
  unknownTemplates: { name: string; uses: number }[];
}

export function summarizeScan(outcomes: Outcome[]): ScanSummary {
  const results = outcomes.map(({ result }) => result as Scanned);
  const [{ header, language }] = results as [Scanned];
  const { sitename: name, dbname, base, namespaces: declared } = header.site;
  const counts = sumCounts(outcomes).dump as Pick<
    DumpSummary,
    "pages" | "revisions" | "articles" | "redirects"
  > &
    Partial<Pick<DumpSummary, "namespaces">>;
  const { pages, revisions, articles, redirects, namespaces = {} } = counts;
  const used = declared.filter(({ id }) => id in namespaces);

  const uses = new Map<string, number>();
  for (const [template, count] of results.flatMap(({ unknownTemplates }) => unknownTemplates)) {
    uses.set(template, (uses.get(template) ?? 0) + count);
  }
  const commonest = [...uses].sort(([a, usesOfA], [b, usesOfB]) => usesOfB - usesOfA || (a < b ? -1 : 1));
  return {
    dump: {
      site: { name, dbname, base, language, generator: header.generator },
      schemaVersion: header.schemaVersion,
      pages,
      revisions,
      articles,
      redirects,
      namespaces,
      namespaceNames: Object.fromEntries(used.map((namespace) => [namespace.id, namespace.name])),
    },
    unknownTemplates: commonest
      .slice(0, UNKNOWN_TEMPLATES_LISTED)
      .map(([template, count]) => ({ name: template, uses: count })),
  };
}
