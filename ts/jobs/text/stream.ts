import type { Inputs } from "../../engine/planner.js";
import type { ReadOptions } from "../../options/common.js";
import { streamJob } from "../stream.js";
import { findDumps } from "../wiki/dumps.js";
import type { ParserOptions } from "../wiki/options.js";
import { scanStage, summarizeScan } from "../wiki/scan.js";
import { summarizeText, type TextReport } from "./files.js";
import { type RecordFormat, type RecordOptions, textProduct } from "./options.js";

/** Yields the dump's records in order, in batches of whole records. */
export function streamRecords(
  dumps: Inputs,
  format: RecordFormat,
  offsets: "codePoints" | "utf16",
  options: RecordOptions & ParserOptions & ReadOptions,
): AsyncGenerator<Buffer, TextReport> {
  return streamJob(
    {
      name: "text",
      async plan(planner) {
        const files = await findDumps(planner, dumps);
        return scanStage(planner, files, options, {
          text: { ...(await textProduct(planner, format, options)), offsets },
        });
      },
      summarize: (outcome) => ({ ...summarizeScan([outcome]), ...summarizeText([outcome]) }),
    },
    options,
  );
}
