import type { Command } from "commander";
import { usageError } from "../errors.js";
import { info, wikiforia, type WikiforiaOptions } from "../index.js";
import { jobOptions } from "../options/common.js";
import { readList, readNumber } from "../options/flag.js";
import { describeForeign, parseForeign } from "./foreign-options.js";
import { addCommand } from "./options.js";
import { callJob, print } from "./session.js";
import { formatSeconds, printSkipped } from "./summary.js";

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
};

const help = {
  summary: "write text with Wikiforia's options, in its layouts",
  examples: ["dumpmill wikiforia -pages svwiki-pages-articles-multistream.xml.bz2 -output svwiki.xml"],
};

export function addWikiforia(program: Command): void {
  addCommand(program, "wikiforia [OPTION...]", help, jobOptions)
    .allowUnknownOption()
    .helpOption("--help")
    .addHelpText("after", `\nWikiforia's options:\n${describeForeign(OPTIONS)}`)
    .action((args: string[], ours: WikiforiaOptions) => run(parseForeign(args, OPTIONS), ours));
}

/** The job's schema checks the values. */
async function run(
  given: Partial<Record<keyof typeof OPTIONS, string>>,
  ours: WikiforiaOptions,
): Promise<void> {
  const { pages, lang } = given;
  if (pages === undefined) throw usageError("-pages is required", "Add --help to see the options.");
  const threads = given.threads === undefined ? ours.threads : (readNumber(given.threads) as number);
  const started = performance.now();
  const printTotals = async (read: number, added: number, failed: number): Promise<void> => {
    const totals = `read ${read + failed}, ignored ${read - added}, added ${added}, failed ${failed}`;
    if (!ours.quiet) await print(`${totals}, in ${formatSeconds((performance.now() - started) / 1000)}\n`);
  };

  const isHadoop = given.hadoop !== undefined;
  if (given.test !== undefined && !isHadoop) {
    const { memory, onError, quiet } = ours;
    const found = await callJob({ lang, threads, memory, onError, quiet }, (all) => info(pages, all));
    printSkipped(found);
    return printTotals(found.pages, found.pages, found.skipped.count);
  }
  const options = {
    ...ours,
    lang,
    threads,
    output: given.output,
    layout: isHadoop ? "hadoop" : given.format?.toLowerCase() === "plain-text" ? "plain" : "xml",
    gzip: given.gzip !== undefined,
    splitSize: given.splitSize,
    namespaces: given.namespaces === undefined ? undefined : readList(readNumber)(given.namespaces, []),
  } as WikiforiaOptions;
  const report = await callJob(options, (all) => wikiforia(pages, all));
  printSkipped(report);
  await printTotals(report.dump.pages, report.text.written, report.skipped.count);
}
