import { stat } from "node:fs/promises";
import { basename } from "node:path";
import type { OutputSpec } from "../../engine/destination.js";
import type { Inputs } from "../../engine/planner.js";
import { jobOptions } from "../../options/common.js";
import type { OptionsOf, Resolved } from "../../options/check.js";
import { resolveOptions } from "../../options/parse.js";
import { sumCounts } from "../../report/counts.js";
import type { RunReport } from "../../report/report.js";
import { type Outcomes, runJob } from "../run.js";
import type { HdtInfo } from "./open.js";
import { buildHdtOptions } from "./options.js";
import { findSources } from "./sources.js";
import { countRanges, dictionaryStages, indexStages, stage, triplesStages } from "./stages.js";

const INDEX_SUFFIX = ".index.v1-1";
export const REJECTS_SUFFIX = ".rejects.txt";
/** About how many bytes of N-Triples a byte of HDT stands for. */
const HDT_EXPANSION = 6;

export type BuildHdtOptions = OptionsOf<typeof buildHdtOptions>;
export type IndexHdtOptions = OptionsOf<typeof jobOptions>;
type Options = Resolved<typeof buildHdtOptions>;

/** What a build read and wrote. */
export interface HdtSummary extends Pick<HdtInfo, "triples" | "sections" | "bytes"> {
  /** Statements that were read and kept, duplicates included. */
  statements: number;
  graphNamesDropped: number;
  /** Statements that were kept though they break a rule of RDF or rest on a file's address, by kind. */
  irregular: Partial<
    Record<"relativeIri" | "invalidIri" | "fileIri" | "invalidLanguageTag" | "langStringWithoutTag", number>
  >;
  /** Entries of the rejects file. */
  rejected: number;
}

export type BuildHdtReport = RunReport & { hdt: HdtSummary };

/** How `hdt-mr` varies a build. */
export interface Variant {
  /** Takes the ids from this saved dictionary. */
  dictionary?: string;
  /** Writes the dictionary, with no header and no triples. */
  dictionaryOnly?: boolean;
  /** Reads files of any name in folders. */
  everyFile?: boolean;
  leastRanges?: number;
}

/** Builds an HDT file from RDF in any syntax, within the memory budget. */
export async function buildHdt(inputs: Inputs, given: BuildHdtOptions): Promise<BuildHdtReport> {
  return buildVariant(inputs, await resolveOptions(buildHdtOptions, given), {});
}

export function buildVariant(inputs: Inputs, options: Options, variant: Variant): Promise<BuildHdtReport> {
  const name = basename(options.output);
  return runJob(
    {
      name: "hdt build",
      output: hdtOutput(options.output),
      async plan(planner) {
        const everyFile = variant.everyFile ?? options.rdfType !== undefined;
        const { tasks, params, textBytes } = await findSources(planner, inputs, options, everyFile);
        const ranges = countRanges(textBytes, options.taskSize, variant.leastRanges);
        const dictionary = (await planner.sideFile(variant.dictionary)) ?? null;
        return [
          stage("parse", tasks, params),
          ...(options.onError === "skip" ? [stage("rejects", 1, name + REJECTS_SUFFIX)] : []),
          ...(dictionary ? [] : dictionaryStages(ranges, options.blockSize)),
          ...(variant.dictionaryOnly ? [] : triplesStages(ranges, dictionary)),
          stage("join", 1, joinParams(options, variant, dictionary)),
          ...(options.index ? indexStages(ranges, name) : []),
        ];
      },
      summarize,
    },
    options,
  );
}

/** Writes a finished file again under another header, or its dictionary alone. */
export function copyHdt(file: string, options: Options, variant: Variant): Promise<BuildHdtReport> {
  return runJob(
    {
      name: "hdt copy",
      output: hdtOutput(options.output),
      plan: async (planner) => [
        { ...stage("copy", 1, joinParams(options, variant, await planner.sideFile(file))), name: "join" },
        ...(options.index ? indexStages(await rangesOf(file, options), basename(options.output)) : []),
      ],
      summarize,
    },
    options,
  );
}

/** Writes `FILE.index.v1-1` for an HDT file, within the memory budget. */
export async function indexHdt(file: string, given?: IndexHdtOptions): Promise<RunReport> {
  const options = await resolveOptions(jobOptions, given);
  const path = file + INDEX_SUFFIX;
  return runJob(
    {
      name: "hdt index",
      output: { path, isFolder: false, owns: (name) => name === basename(path) },
      plan: async (planner) =>
        indexStages(await rangesOf(file, options), basename(file), await planner.sideFile(file)),
      summarize: () => ({}),
    },
    options,
  );
}

async function rangesOf(file: string, { taskSize }: { taskSize?: number }): Promise<number> {
  return countRanges((await stat(file)).size * HDT_EXPANSION, taskSize);
}

/** A stale index would give wrong answers, so it goes with its file. Other tools also read it as `.index`. */
function hdtOutput(path: string): OutputSpec {
  const names = ["", INDEX_SUFFIX, ".index", REJECTS_SUFFIX].map((suffix) => basename(path) + suffix);
  return { path, isFolder: false, owns: (name) => names.includes(name) };
}

function joinParams(options: Options, { dictionaryOnly }: Variant, source: string | null): unknown {
  const header = {
    dataset: options.dataset ?? options.base ?? "urn:x-hdt:dataset",
    timestamp: options.timestamp,
  };
  return {
    name: basename(options.output),
    header: dictionaryOnly ? null : header,
    blockSize: options.blockSize,
    source,
  };
}

function summarize(outcomes: Outcomes): { hdt: HdtSummary } {
  const counts = sumCounts([...outcomes("parse"), ...outcomes("rejects")]);
  const written = outcomes("join")[0]?.result as Pick<HdtSummary, "triples" | "sections" | "bytes">;
  return { hdt: { statements: 0, graphNamesDropped: 0, irregular: {}, rejected: 0, ...counts, ...written } };
}
