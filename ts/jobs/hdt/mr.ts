import { readFile, stat, writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import { DumpmillError, ifMissing, rethrow, usageError } from "../../errors.js";
import { jobOptions } from "../../options/common.js";
import { readNumber } from "../../options/flag.js";
import { checkOptions, type OptionsOf, type Resolved } from "../../options/check.js";
import { resolveOptions } from "../../options/parse.js";
import { type BuildHdtReport, buildVariant, copyHdt } from "./build.js";
import type { Settings } from "./mr-settings.js";
import { buildHdtOptions, readSyntax } from "./options.js";

export type HdtMrOptions = OptionsOf<typeof jobOptions>;

/** The report of each step that ran. */
export type HdtMrReport = Partial<Record<"dictionary" | "triples" | "file", BuildHdtReport>>;

/** Settings of the HDT library that choose a variant of the format, and the one value of each that is written. */
const ONLY_VALUES = new Map([
  ["dictionary.type", /dictionaryFour(?:Big)?>?$/],
  ["triples.format", /triplesBitmap>?$/],
  ["triplesOrder", /^SPO$/],
]);

/** Runs what HDT-MR would under its settings. */
export async function hdtMr(settings: Settings, given?: HdtMrOptions): Promise<HdtMrReport> {
  return runSteps(settings, await resolveOptions(jobOptions, given)).catch(rethrow);
}

async function runSteps(settings: Settings, running: Resolved<typeof jobOptions>): Promise<HdtMrReport> {
  const at = (...names: string[]): string => resolve(settings.basedir ?? ".", ...names);
  const input = at(settings.input ?? "input");
  const dictionary = at(
    settings.outputdictionary ?? "dictionary",
    settings.filedictionary ?? "dictionary.hdt",
  );
  const triples = at(settings.outputtriples ?? "triples", "triples.hdt");
  const file = at(settings.namehdtfile ?? "output.hdt");
  const [makesDictionary, makesTriples, makesFile] = [
    settings.rundictionary,
    settings.runtriples,
    settings.buildhdt,
  ].map((value) => value !== "false");
  const replacesDictionary = running.force || settings.deleteoutputdictionary === "true";
  const replacesTriples = running.force || settings.deleteoutputtriples === "true";

  // All that could stop a later step is found before the first takes its hours.
  if (makesDictionary && !replacesDictionary) await expectAbsent(dictionary, "-dd");
  if (makesTriples && !replacesTriples) await expectAbsent(triples, "-dt");
  if (makesFile && !replacesTriples) await expectAbsent(file, "-dt");
  if (!makesDictionary && (makesTriples || settings.builddictionary === "true"))
    await expectSaved(dictionary, "-rd true");
  if (makesFile && !makesTriples) await expectSaved(triples, "-rt true, or pass -bh false");

  const common = {
    ...running,
    rdfType: settings.rdftype && readSyntax(settings.rdftype),
    dataset: settings.baseURI?.replace(/^<|>$/g, "") ?? "http://rdfhdt.org/HDTMR",
    blockSize: await readBlockSize(settings, at, running.onNotice),
  };
  const optionsFor = (
    output: string,
    force: boolean,
    work?: string,
    index = false,
  ): Resolved<typeof buildHdtOptions> =>
    checkOptions(buildHdtOptions, {
      ...common,
      output,
      force,
      index,
      workDir: running.workDir ?? (work && at(work)),
    });
  const dictionaryOptions = optionsFor(dictionary, replacesDictionary, settings.samplesdictionary);
  const leastRanges = Math.max(
    Number(settings.reducersdictionary ?? 1),
    Number(settings.reducerstriples ?? 1),
  );
  const variant = { everyFile: true, leastRanges };

  const report: HdtMrReport = {};
  if (makesTriples) {
    const options = optionsFor(triples, replacesTriples, settings.samplestriples);
    report.triples = await buildVariant(input, options, {
      ...variant,
      dictionary: makesDictionary ? undefined : dictionary,
    });
    await writeFile(at("triples.info"), `${report.triples.hdt.statements}\n`);
  }
  if (makesDictionary) {
    // One reading of the input serves both.
    report.dictionary = await (makesTriples
      ? copyHdt(triples, dictionaryOptions, { dictionaryOnly: true })
      : buildVariant(input, dictionaryOptions, { ...variant, dictionaryOnly: true }));
    const { sections } = report.dictionary.hdt;
    const counts = (["shared", "subjects", "predicates", "objects"] as const).map(
      (name) => `${name}=${sections[name]}\n`,
    );
    await writeFile(at("dictionary.info"), counts.join(""));
  }
  if (makesFile)
    report.file = await copyHdt(
      triples,
      optionsFor(file, replacesTriples, undefined, settings.index === "true"),
      {},
    );
  return report;
}

async function expectAbsent(file: string, option: string): Promise<void> {
  if (!(await stat(file).catch(ifMissing))) return;
  const remedy = `Pass ${option} or --force to replace it.`;
  throw new DumpmillError({ code: "OUTPUT_EXISTS", file, reason: "the output already exists", remedy });
}

async function expectSaved(file: string, option: string): Promise<void> {
  if (await stat(file).catch(ifMissing)) return;
  const remedy = `Run the stage that writes it, with ${option}.`;
  throw new DumpmillError({ code: "NOT_FOUND", file, reason: "no earlier run has left this file", remedy });
}

/** The one setting of the HDT library that applies. */
async function readBlockSize(
  { hdtconf, options = "" }: Settings,
  at: (name: string) => string,
  onNotice?: (notice: string) => void,
): Promise<number | string | undefined> {
  const lines = hdtconf ? new TextDecoder().decode(await readFile(at(hdtconf))).split(/[\r\n]+/) : [];
  let blockSize;
  for (const pair of [...lines, ...options.split(";")]) {
    const [, key, value = ""] = /^\s*([^#!\s=:][^\s=:]*)\s*[=:]?\s*(.*?)\s*$/.exec(pair) ?? [];
    if (key === undefined) continue;
    const only = ONLY_VALUES.get(key);
    if (key === "pfc.blocksize" || key === "dict.block.size") blockSize = readNumber(value);
    else if (!only) onNotice?.(`the HDT setting ${key} has no effect`);
    else if (!only.test(value)) throw usageError(`dumpmill writes only standard HDT, not ${key}=${value}`);
  }
  return blockSize;
}
