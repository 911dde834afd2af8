import type { Command } from "commander";
import { type DumpInfo, info, type InfoOptions } from "../index.js";
import { infoOptions } from "../jobs/info.js";
import { addCommand } from "./options.js";
import { callJob, print } from "./session.js";
import { formatCount, printSkipped } from "./summary.js";

const help = {
  summary: "say which wiki a dump is of, and count its pages",
  examples: ["dumpmill info dump.xml.bz2", "7z x -so history.xml.7z | dumpmill info - --json"],
};

export function addInfo(program: Command): void {
  addCommand(program, "info <DUMP...>", help, infoOptions)
    .option("--json", "print JSON")
    .action(async (dumps: string[], { json, ...options }: InfoOptions & { json?: boolean }) => {
      const found = await callJob(options, (all) => info(dumps, all));
      printSkipped(found);
      await print(`${json ? JSON.stringify(found, null, 2) : describe(found)}\n`);
    });
}

function describe(found: DumpInfo): string {
  const { site, namespaces, namespaceNames } = found;
  const rows = [
    ["site", [site.name, site.dbname].filter(Boolean).join(", ") || "not given"],
    ["language", site.language],
    ["schema", found.schemaVersion ?? "not given"],
    ...(["pages", "revisions", "articles", "redirects"] as const).map((name) => [
      name,
      formatCount(found[name]),
    ]),
    ...Object.entries(namespaces).map(([id, pages]) => [
      `namespace ${id} ${namespaceNames[id] ?? ""}`,
      formatCount(pages),
    ]),
  ] as [string, string][];
  const width = Math.max(...rows.map(([label]) => label.length));
  return rows.map(([label, value]) => `${label.padEnd(width)}  ${value}`).join("\n");
}
