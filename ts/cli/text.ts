import type { Command } from "commander";
import { text, type TextOptions } from "../index.js";
import { textOptions } from "../jobs/text/text.js";
import { addCommand } from "./options.js";
import { callJob } from "./session.js";
import { describeText, formatCount, printSummary } from "./summary.js";

const UNKNOWN_TEMPLATES_SHOWN = 5;

const help = {
  summary: "write each page of a dump as clean text",
  examples: [
    "dumpmill text dump.xml.bz2 --limit 3",
    "dumpmill text dump.xml.bz2 -o articles.parquet --fields links,sections",
    "dumpmill text dump.xml.bz2 -o shards/wiki.jsonl.zst --split-size 500MB",
  ],
};

export function addText(program: Command): void {
  addCommand(program, "text <DUMP...>", help, textOptions).action(
    async (dumps: string[], options: TextOptions) => {
      // A bar would garble records that go to the same terminal.
      const hasTerminal = options.output === undefined && process.stdout.isTTY;
      const report = await callJob({ ...options, ...(hasTerminal && { quiet: true }) }, (all) =>
        text(dumps, all),
      );
      const unknown = report.unknownTemplates
        .slice(0, UNKNOWN_TEMPLATES_SHOWN)
        .map(({ name, uses }) => `${name} (${formatCount(uses)})`);
      const lines = [
        describeText(report),
        ...(unknown.length > 0 ? [`commonest unknown templates: ${unknown.join(", ")}`] : []),
      ];
      printSummary(report, options, lines);
    },
  );
}
