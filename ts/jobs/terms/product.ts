import type { RecordOptions } from "../text/options.js";
import type { Product } from "../wiki/products.js";
import type { TermOptions } from "./options.js";
import { isTermsFile, laterStages } from "./plan.js";
import { taskOptions } from "./settings.js";
import { summarizeTerms, type TermsSummary } from "./summary.js";

const FOLDER = "terms/";

/** The `terms/` of `build`. Its rows are the records of `text.jsonl`, unless a preset drops some. */
export function termsOfBuild(options: TermOptions & RecordOptions): Product<TermsSummary> {
  return {
    name: "terms",
    owns: (name) => name.startsWith(FOLDER) && isTermsFile(name.slice(FOLDER.length)),
    async plan({ planner, scanTasks }) {
      // A wiki too small for a vocabulary must not cost the other products.
      const scan = await taskOptions(planner, options, { folder: FOLDER, allowEmpty: true });
      return { scan, stages: laterStages(scan, scanTasks) };
    },
    summarize: summarizeTerms,
  };
}
