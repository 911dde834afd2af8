import type { Command } from "commander";
import { datapack, type DatapackOptions, type DatapackReport } from "../index.js";
import { datapackOptions } from "../jobs/datapack/datapack.js";
import { addCommand } from "./options.js";
import { callJob } from "./session.js";
import { describeDropped, formatCount, printSummary } from "./summary.js";

const help = {
  summary: "count which entities a wiki's link texts stand for: FEL's datapack, tables and an index",
  examples: [
    "dumpmill datapack simplewiki-latest-pages-articles.xml.bz2 -o pack",
    "dumpmill datapack enwiki-parts/ -o pack --page-props enwiki-page_props.sql.gz --title-aliases --min-count 2",
  ],
};

export function describeDatapack(pack: DatapackReport["datapack"]): string[] {
  const { entities, aliases, candidates, links, queryLog, clamped, docnosLeftOut } = pack;
  const share = ({ kept, seen }: { kept: number; seen: number }): string =>
    `${formatCount(kept)} of ${formatCount(seen)}`;
  return [
    `datapack: ${formatCount(entities)} entities, ${formatCount(aliases)} aliases, ${formatCount(candidates)} candidates`,
    `links: ${share(links)}${describeDropped(links.dropped)}`,
    queryLog && `query log: ${share(queryLog)} lines${describeDropped(queryLog.dropped)}`,
    clamped > 0 &&
      `features.dat: ${formatCount(clamped)} counts lowered to 2,147,483,647, the most that FEL reads`,
    docnosLeftOut > 0 &&
      `docno.dat: ${formatCount(docnosLeftOut)} page ids left out, as they need over 32 bits`,
  ].filter((line) => typeof line === "string");
}

export function addDatapack(program: Command): void {
  addCommand(program, "datapack <DUMP...>", help, datapackOptions).action(
    async (dumps: string[], options: DatapackOptions) => {
      const report = await callJob(options, (all) => datapack(dumps, all));
      printSummary(report, options, describeDatapack(report.datapack));
    },
  );
}
