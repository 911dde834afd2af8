import type { Command } from "commander";
import { ENTRIES, readSettings } from "../jobs/hdt/mr-settings.js";
import { hdtMr, type HdtMrOptions } from "../jobs/hdt/mr.js";
import { jobOptions } from "../options/common.js";
import { describeForeign, type ForeignOption, parseForeign } from "./foreign-options.js";
import { printBuild } from "./hdt.js";
import { addCommand } from "./options.js";
import { callJob } from "./session.js";
import { printSummary } from "./summary.js";

const PLACEHOLDERS = { text: "TEXT", flag: undefined, switch: "true|false", count: "N", share: "P" };

const OPTIONS: Record<string, ForeignOption> = Object.fromEntries(
  ENTRIES.map(([long, { short, type, help = "accepted; it has no effect" }]) => [
    long,
    { names: [`-${short}`, `--${long}`], value: PLACEHOLDERS[type], help },
  ]),
);

const help = {
  summary: "build an HDT file from HDT-MR's options and configuration, without Hadoop",
  examples: ["dumpmill hdt-mr -i mashup", "dumpmill hdt-mr -c lubm-dictionary.xml -p 0.01 --memory 4GB"],
};

export function addHdtMr(program: Command): void {
  addCommand(program, "hdt-mr [OPTION...]", help, jobOptions)
    .allowUnknownOption()
    .addHelpText("after", () => `\nHDT-MR's options:\n${describeForeign(OPTIONS)}`)
    .action(async (args: string[], given: HdtMrOptions) => {
      const settings = await readSettings(parseForeign(args, OPTIONS));
      const options = { ...given, ...(settings.quiet === "true" && { quiet: true }) };
      const { triples, dictionary, file } = await callJob(options, (all) => hdtMr(settings, all));
      if (triples) printBuild(triples, options);
      for (const report of [dictionary, file]) if (report) printSummary(report, options, []);
    });
}
