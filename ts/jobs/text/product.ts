import type { Product } from "../wiki/products.js";
import { SCAN } from "../wiki/scan.js";
import { joinStage, layoutOf, ownedBy, summarizeText, type TextSummary } from "./files.js";
import { type RecordOptions, textProduct } from "./options.js";

/** The `text.jsonl` of `build`. */
export function textOfBuild(options: RecordOptions): Product<TextSummary> {
  const layout = layoutOf("text.jsonl");
  return {
    name: "text",
    owns: ownedBy(layout),
    async plan({ planner, scanTasks }) {
      const scan = await textProduct(planner, "jsonl", options);
      return { scan, stages: [joinStage(scan, layout, scanTasks.length)] };
    },
    summarize: (outcomes) => summarizeText(outcomes(SCAN)),
  };
}
