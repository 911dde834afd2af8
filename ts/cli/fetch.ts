import { basename } from "node:path";
import type { Command } from "commander";
import { fetchDump, type FetchOptions } from "../index.js";
import { fetchOptions } from "../jobs/fetch/fetch.js";
import { formatSize } from "../options/size.js";
import { addCommand } from "./options.js";
import { callJob, print, printNote } from "./session.js";

const help = {
  summary: "download and verify a wiki's newest complete dump",
  examples: [
    "dumpmill fetch simplewiki -o dumps --with page_props --contact you@example.org",
    "dumpmill fetch enwiki --list",
  ],
};

export function addFetch(program: Command): void {
  addCommand(program, "fetch <WIKI>", help, fetchOptions).action(
    async (name: string, options: FetchOptions) => {
      const { wiki, date, source, files } = await callJob(options, (all) => fetchDump(name, all));
      const line = ({ path, bytes, url }: (typeof files)[number]): string =>
        options.list ? `${basename(path)}\t${bytes ?? ""}\t${url}\n` : `${path}\n`;
      await print(files.map(line).join(""));
      if (options.quiet) return;
      const size = files.reduce((sum, { bytes = NaN }) => sum + bytes, 0);
      const facts = [
        `${files.length} file${files.length > 1 ? "s" : ""}`,
        size > 0 && formatSize(size),
        !options.list && `${files.filter(({ downloaded }) => downloaded).length} downloaded, all verified`,
      ];
      printNote(
        `${wiki} of ${date} (${source === "legacy" ? "legacy dump" : "Content File Export"}): ${facts.filter(Boolean).join(", ")}`,
      );
    },
  );
}
