import type { Command } from "commander";
import { repack, type RepackOptions } from "../index.js";
import { repackOptions } from "../jobs/text/repack.js";
import { addCommand } from "./options.js";
import { callJob } from "./session.js";
import { describeText, printSummary } from "./summary.js";

const help = {
  summary: "store a dump's raw pages as Parquet, which the other commands read faster",
  examples: [
    "dumpmill repack dump.xml.bz2 -o dump.parquet",
    "dumpmill repack dump.xml.bz2 -o articles.parquet --namespaces 0",
  ],
};

export function addRepack(program: Command): void {
  addCommand(program, "repack <DUMP...>", help, repackOptions).action(
    async (dumps: string[], options: RepackOptions) => {
      const report = await callJob(options, (all) => repack(dumps, all));
      printSummary(report, options, [describeText(report, "kept")]);
    },
  );
}
