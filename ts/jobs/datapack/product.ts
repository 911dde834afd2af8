import type { Split, Stage } from "../../engine/plan.js";
import { type Planner, type Probed, whole } from "../../engine/planner.js";
import { requireOneWiki } from "../wiki/dumps.js";
import type { Product } from "../wiki/products.js";
import type { PackOptions } from "./options.js";
import { stageName, type StageName } from "./stages.js";
import { type DatapackSummary, summarizeDatapack } from "./summary.js";

const FILES = [
  "features.dat",
  "id-entity.tsv",
  "alias-entity-counts.tsv",
  "alias-entity-counts.dat",
  "entity-alias-counts.tsv",
  "redirects.tsv",
  "docno.dat",
  "link.index",
  "aliases.jsonl",
  "graph.nt",
  ...["entities", "aliases", "candidates", "redirects", "links"].map((table) => `${table}.parquet`),
];

/** The writers in `write_tables` of crates/datapack. */
const TABLE_WRITERS = 6;
/** Those that every datapack has. */
const TEXT_FILES = 5;
/** One merge reads this many files at once. */
const MOST_PAGE_TASKS = 128;
const MOST_ALIAS_RANGES = 64;
/** Input, as stored, that is worth a range of aliases of its own. */
const BYTES_PER_RANGE = 64 << 20;
/** What a pipe is taken to hold. */
const PIPE_BYTES = 8 * BYTES_PER_RANGE;
const TASK_MEMORY = 8 << 20;

/** The datapack, whose files' names begin with `folder`. */
export function datapackProduct(options: PackOptions, folder: string): Product<DatapackSummary> {
  return {
    name: "datapack",
    owns: (name) => FILES.some((file) => name === folder + file),
    async plan({ planner, dumps, scanTasks }) {
      requireOneWiki(dumps, "A datapack");
      const { keepAll, keepDisambiguation, ngram, titleAliases } = options;
      const { minCount, minLinkProbability, maxCandidates } = options;
      const params = {
        folder,
        dbname: dumps.map(({ header }) => header?.site.dbname).find(Boolean),
        keepAll,
        keepDisambiguation,
        ngram,
        titleAliases,
        minCount,
        minLinkProbability,
        maxCandidates,
        export: options.export,
      };
      const stage = (name: StageName, tasks: Stage["tasks"], after?: StageName[]): Stage => ({
        name: stageName(name),
        kind: `datapack.${name}`,
        params,
        tasks,
        taskMemory: TASK_MEMORY,
        after: after?.map(stageName),
      });

      const props = await sourceFile(planner, options.pageProps);
      const queries = planner.cut(await sourceFile(planner, options.queryLog));
      const before = [
        ...props.map((file) => stage("props", [[whole(file)]])),
        ...(queries.length > 0 ? [stage("queries", queries)] : []),
      ];
      const pageTasks = Math.min(MOST_PAGE_TASKS, Math.max(scanTasks.length, queries.length));
      const ranges = Math.min(MOST_ALIAS_RANGES, Math.max(pageTasks, rangesBySize(scanTasks)));
      const stages = [
        stage("catalog", 1),
        stage("links", pageTasks),
        stage("graph", 1),
        stage("aliases", ranges, ["links"]),
        stage("phrases", pageTasks),
        stage("prune", ranges, ["graph", "phrases"]),
        stage("tables", ranges > 1 ? TABLE_WRITERS : 1),
        stage("format", ranges, ["prune"]),
        stage("join", ranges > 1 ? TEXT_FILES : 1),
      ];
      return { scan: { keepAll }, before, stages };
    },
    summarize: summarizeDatapack,
  };
}

async function sourceFile(planner: Planner, path: string | undefined): Promise<Probed[]> {
  const found = await planner.sideFile(path);
  return planner.probe(planner.inputs.filter((input) => input.path === found).slice(-1));
}

/** Input that cannot be cut has one scanning task, however large it is. */
function rangesBySize(scanTasks: Split[][]): number {
  return Math.ceil(
    scanTasks.flat().reduce((sum, { bytes }) => sum + (bytes ?? PIPE_BYTES), 0) / BYTES_PER_RANGE,
  );
}
