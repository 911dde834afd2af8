import type { Command } from "commander";
import { build, type BuildOptions } from "../index.js";
import { buildOptions } from "../jobs/build.js";
import { describeDatapack } from "./datapack.js";
import { addCommand } from "./options.js";
import { callJob } from "./session.js";
import { describeText, printSummary } from "./summary.js";
import { describeTerms } from "./terms.js";

const help = {
  summary: "make text, a datapack and terms from one pass over a dump",
  examples: [
    "dumpmill build simplewiki-latest-pages-articles.xml.bz2 -o simplewiki",
    "dumpmill build enwiki-parts/ -o enwiki --only text,datapack --memory 8GB",
  ],
};

export function addBuild(program: Command): void {
  addCommand(program, "build <DUMP...>", help, buildOptions).action(
    async (dumps: string[], options: BuildOptions) => {
      const report = await callJob(options, (all) => build(dumps, all));
      const lines: string[] = [];
      if (report.text) lines.push(describeText({ dump: report.dump, text: report.text }));
      if (report.datapack) lines.push(...describeDatapack(report.datapack));
      if (report.terms) lines.push(describeTerms(report.terms));
      printSummary(report, options, lines);
    },
  );
}
