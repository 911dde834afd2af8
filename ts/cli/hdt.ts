import type { Command } from "commander";
import {
  buildHdt,
  type BuildHdtOptions,
  type BuildHdtReport,
  dumpHdt,
  type DumpHdtOptions,
  type HdtInfo,
  type HdtSummary,
  indexHdt,
  type IndexHdtOptions,
  openHdt,
  searchHdt,
  type SearchHdtOptions,
  verifyHdt,
  type VerifyHdtOptions,
} from "../index.js";
import { REJECTS_SUFFIX } from "../jobs/hdt/build.js";
import { buildHdtOptions } from "../jobs/hdt/options.js";
import { dumpHdtOptions, searchHdtOptions, verifyHdtOptions } from "../jobs/hdt/search.js";
import { jobOptions } from "../options/common.js";
import { toggle } from "../options/flag.js";
import { formatSize } from "../options/size.js";
import { addCommand, type Help } from "./options.js";
import { callJob, print, printNote } from "./session.js";
import { formatCount, printSummary } from "./summary.js";

/** In a smaller file, a search without an index takes no time that anyone would notice. */
const SLOW_SCAN_BYTES = 64 << 20;

const help = {
  hdt: {
    summary: "build, index and query HDT files: compressed RDF that can be searched in place",
    examples: [
      "dumpmill hdt build data.nt.gz -o data.hdt --index",
      "dumpmill hdt search data.hdt '? ? \"Mill\"@en'",
    ],
  },
  build: {
    summary: "turn RDF into an HDT file",
    examples: [
      "dumpmill hdt build dumps/ -o data.hdt --index --memory 2GB",
      "xz -dc data.ttl.xz | dumpmill hdt build - -o data.hdt --base http://example.org/",
    ],
  },
  index: {
    summary: "write FILE.index.v1-1, for searches without a subject",
    examples: ["dumpmill hdt index data.hdt"],
  },
  search: {
    summary: "print the triples that fit 'S P O': terms in N-Triples syntax, with ? for any",
    examples: [
      "dumpmill hdt search data.hdt '<http://example.org/mill> ? ?'",
      "dumpmill hdt search data.hdt '? ? \"Mill\"@en' --count",
    ],
  },
  dump: {
    summary: "print all triples as N-Triples",
    examples: ["dumpmill hdt dump data.hdt | gzip > data.nt.gz"],
  },
  info: { summary: "say what an HDT file holds", examples: ["dumpmill hdt info data.hdt --json"] },
  verify: {
    summary: "test every checksum, the order of terms and triples, and the index",
    examples: ["dumpmill hdt verify data.hdt"],
  },
} satisfies Record<string, Help>;

const IRREGULAR: Record<keyof HdtSummary["irregular"], string> = {
  relativeIri: "a relative IRI (--base resolves them)",
  invalidIri: "an invalid IRI",
  fileIri: "a file: IRI (without --base, relative IRIs are resolved against their file)",
  invalidLanguageTag: "an invalid language tag",
  langStringWithoutTag: "an rdf:langString that has no tag",
};

const counted = (count: number, thing: string): string =>
  `${formatCount(count)} ${thing}${count === 1 ? "" : "s"}`;

export function printBuild(report: BuildHdtReport, options: { quiet?: boolean; output?: string }): void {
  const { statements, triples, bytes, graphNamesDropped, irregular } = report.hdt;
  printSummary(report, options, [
    `hdt: ${counted(triples, "distinct triple")} of ${counted(statements, "statement")}, in ${formatSize(bytes)}`,
    ...(graphNamesDropped > 0
      ? [`dropped the graph names of ${counted(graphNamesDropped, "statement")}`]
      : []),
    ...Object.entries(irregular).map(
      ([kind, count]) =>
        `kept ${counted(count, "statement")} with ${IRREGULAR[kind as keyof typeof irregular]}`,
    ),
  ]);
  const rejects = report.outputs.find((path) => path.endsWith(REJECTS_SUFFIX));
  if (rejects) printNote(`the rejected lines are in ${rejects}`);
}

function describeFile(info: HdtInfo): string {
  const rows = {
    triples: formatCount(info.triples),
    subjects: formatCount(info.subjects),
    predicates: formatCount(info.predicates),
    objects: formatCount(info.objects),
    shared: `${formatCount(info.sections.shared)} terms are both subject and object`,
    order: info.order,
    size: formatSize(info.bytes),
    index: info.indexed ? "yes" : "no",
  };
  return Object.entries(rows)
    .map(([name, value]) => `${name.padEnd(12)}${value}\n`)
    .join("");
}

/** A bar would garble triples that go to the same terminal. */
function withoutBar<Options extends DumpHdtOptions>(options: Options): Options {
  return { ...options, ...(options.output === undefined && { quiet: true }) };
}

export function addHdt(program: Command): void {
  const hdt = addCommand(program, "hdt", help.hdt);
  addCommand(hdt, "build <INPUT...>", help.build, buildHdtOptions).action(
    async (inputs: string[], options: BuildHdtOptions) => {
      printBuild(await callJob(options, (all) => buildHdt(inputs, all)), options);
    },
  );
  addCommand(hdt, "index <FILE>", help.index, jobOptions).action(
    async (file: string, options: IndexHdtOptions) => {
      printSummary(await callJob(options, (all) => indexHdt(file, all)), options, []);
    },
  );
  addCommand(hdt, "search <FILE> <PATTERN...>", help.search, searchHdtOptions).action(
    async (file: string, pattern: string[], options: SearchHdtOptions) => {
      const report = await callJob(withoutBar(options), (all) => searchHdt(file, pattern.join(" "), all));
      if (options.count) await print(`${report.triples}\n`);
      if (report.scanned && !options.quiet && (report.inputs[0]?.bytes ?? 0) > SLOW_SCAN_BYTES)
        printNote("this search read through the triples: `dumpmill hdt index` would make it quick");
    },
  );
  addCommand(hdt, "dump <FILE>", help.dump, dumpHdtOptions).action(
    async (file: string, options: DumpHdtOptions) => {
      const report = await callJob(withoutBar(options), (all) => dumpHdt(file, all));
      if (report.outputs.length > 0)
        printSummary(report, options, [`${formatCount(report.triples)} triples`]);
    },
  );
  addCommand(hdt, "info <FILE>", help.info, { json: toggle("print JSON, with the file's header") }).action(
    async (file: string, { json }: { json?: boolean }) => {
      const { info } = await openHdt(file);
      await print(json ? `${JSON.stringify(info, null, 2)}\n` : describeFile(info));
    },
  );
  addCommand(hdt, "verify <FILE>", help.verify, verifyHdtOptions).action(
    async (file: string, options: VerifyHdtOptions) => {
      const { triples, indexed } = await callJob(options, (all) => verifyHdt(file, all));
      if (!options.quiet)
        await print(`${file}: OK, ${formatCount(triples)} triples${indexed ? " and their index" : ""}\n`);
    },
  );
}
