import type { Split, Stage } from "../../engine/plan.js";
import type { Inputs, Planner } from "../../engine/planner.js";
import type { JobOptions } from "../../options/common.js";
import { isReportFile, reportFiles } from "../../report/files.js";
import type { RunReport } from "../../report/report.js";
import { type Outcomes, runJob } from "../run.js";
import { type DumpFile, findDumps } from "./dumps.js";
import type { ParserOptions } from "./options.js";
import { SCAN, scanStages, type ScanSummary, summarizeScan } from "./scan.js";

/** Something made in the pass over a dump, and finished by stages of its own. */
export interface Product<Summary> {
  /** Its key among the scan's parameters and results. */
  name: string;
  /** Whether the product, under any options, writes a file of this name in the output folder. */
  owns(name: string): boolean;
  /** What the scan is told of the product, the stages that follow the scan, and any that precede it. */
  plan(context: {
    planner: Planner;
    dumps: DumpFile[];
    scanTasks: Split[][];
  }): Promise<{ scan: unknown; stages: Stage[]; before?: Stage[] }>;
  summarize(outcomes: Outcomes): Summary;
}

/** Writes the products and the report to one folder, decoding and parsing each page once. */
export function runProducts<Summary extends object>(
  name: string,
  inputs: Inputs,
  products: Product<Summary>[],
  options: ParserOptions & JobOptions & { output: string },
): Promise<RunReport & ScanSummary & Summary> {
  const owns = (file: string): boolean =>
    isReportFile(file) || products.some((product) => product.owns(file));
  return runJob<ScanSummary & Summary>(
    {
      name,
      output: { path: options.output, isFolder: true, owns },
      async plan(planner) {
        const dumps = await findDumps(planner, inputs);
        const scanTasks = planner.cut(dumps);
        const scans: Record<string, unknown> = {};
        const earlier: Stage[] = [];
        const later: Stage[] = [];
        for (const product of products) {
          const { scan, stages, before = [] } = await product.plan({ planner, dumps, scanTasks });
          scans[product.name] = scan;
          earlier.push(...before);
          later.push(...stages.map((stage, index) => (index === 0 ? { ...stage, after: [SCAN] } : stage)));
        }
        return [...earlier, ...(await scanStages(planner, dumps, options, scans, scanTasks)), ...later];
      },
      summarize: (outcomes) =>
        Object.assign(
          summarizeScan(outcomes(SCAN)),
          ...products.map((product) => product.summarize(outcomes)),
        ),
      reportFiles,
    },
    options,
  );
}
