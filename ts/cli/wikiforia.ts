import type { Command } from "commander";
import { usageError } from "../errors.js";
import { info, wikiforia, type WikiforiaOptions } from "../index.js";
import { readList, readNumber } from "../options/flag.js";
import { describeForeign, parseForeign } from "./foreign-options.js";
import { addCommand } from "./options.js";
import { callJob, print } from "./session.js";
import { printSkipped } from "./summary.js";

const OPTIONS = {
  pages: { names: ["-pages", "--pages"], value: "FILE", help: "the dump" },
  output: {
    names: ["-o", "-output", "--output"],
    value: "PATH",
    help: "the file to write, or the folder with -hadoop",
  },
  format: { names: ["-outputformat", "--output-format"], value: "F", help: "xml (default) or plain-text" },
  lang: {
    names: ["-lang", "--language"],
    value: "CODE",
    help: "the wiki's language (default: the dump's own)",
  },
  threads: { names: ["-t", "--num-threads"], value: "N", help: "worker threads (default: all cores)" },
  namespaces: {
    names: ["-fns", "--filter-by-namespace-id"],
    value: "0,14",
    help: "keep only these namespaces",
  },
  hadoop: { names: ["-hadoop", "--use-hadoop-format"], help: "write parts with one page a line" },
  gzip: { names: ["-gzip", "--gzip-compression"], help: "compress those parts" },
  splitSize: {
    names: ["-splitsize", "--split-size"],
    value: "N",
    help: "bytes in each part (default: 64000000)",
  },
  test: { names: ["-test", "--test"], help: "read and count the pages, and write nothing" },
  index: { names: ["-index", "--index"], value: "FILE", help: "accepted; no index is needed" },
  batchSize: { names: ["-batchsize", "--batch-size"], value: "N", help: "accepted; it has no effect" },
  force: { names: ["--force"], help: "replace the output of an earlier run" },
  onError: { names: ["--on-error"], value: "stop|skip", help: "what to do at damaged input" },
  memory: { names: ["--memory"], value: "SIZE", help: "memory budget" },
  workDir: { names: ["--work-dir"], value: "DIR", help: "where to keep temporary files" },
  quiet: { names: ["--quiet"], help: "show no progress bar and no totals" },
};

const help = {
  summary: "write text with Wikiforia's options, in its layouts",
  examples: ["dumpmill wikiforia -pages svwiki-pages-articles-multistream.xml.bz2 -output svwiki.xml"],
};

export function addWikiforia(program: Command): void {
  addCommand(program, "wikiforia [OPTION...]", help)
    .allowUnknownOption()
    .helpOption("--help")
    .addHelpText("after", `\nWikiforia's options, and ours:\n${describeForeign(OPTIONS)}`)
    .action((args: string[]) => run(parseForeign(args, OPTIONS)));
}

async function run(given: Partial<Record<keyof typeof OPTIONS, string>>): Promise<void> {
  const { pages, lang, memory, onError } = given;
  if (pages === undefined) throw usageError("-pages is required", "Add --help to see the options.");
  const isOn = (key: keyof typeof OPTIONS): boolean => given[key] !== undefined;
  const threads = given.threads === undefined ? undefined : readNumber(given.threads);
  // The job's schema checks the values.
  const reading = { lang, memory, onError, threads, quiet: isOn("quiet") } as WikiforiaOptions;
  const started = performance.now();
  const printTotals = async (read: number, added: number, failed: number): Promise<void> => {
    const seconds = ((performance.now() - started) / 1000).toFixed(1);
    if (!reading.quiet)
      await print(
        `read ${read + failed}, ignored ${read - added}, added ${added}, failed ${failed}, in ${seconds} s\n`,
      );
  };

  if (isOn("test") && !isOn("hadoop")) {
    const found = await callJob(reading, (all) => info(pages, all));
    printSkipped(found);
    return printTotals(found.pages, found.pages, found.skipped.count);
  }
  const options = {
    ...reading,
    output: given.output,
    layout: isOn("hadoop") ? "hadoop" : given.format?.toLowerCase() === "plain-text" ? "plain" : "xml",
    gzip: isOn("gzip"),
    splitSize: given.splitSize,
    namespaces: given.namespaces === undefined ? undefined : readList(readNumber)(given.namespaces, []),
    force: isOn("force"),
    workDir: given.workDir,
  } as WikiforiaOptions;
  const report = await callJob(options, (all) => wikiforia(pages, all));
  printSkipped(report);
  await printTotals(report.dump.pages, report.text.written, report.skipped.count);
}
