import { readFile, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import * as z from "zod/mini";
import type { Planner } from "../../engine/planner.js";
import { DumpmillError, ifMissing, usageError } from "../../errors.js";
import { flagName } from "../../options/flag.js";
import { pageFilters, type RecordOptions } from "../text/options.js";
import { inheritedOptions, limitOptions, type TermOptions } from "./options.js";

const SETTINGS_VERSION = 1;
const AUTO_COUNT = 50;

const DEFAULTS = { normalize: "lemma", minTf: 1, weighting: "sklearn", vocab: 100_000, minDf: 2 } as const;
const LSA = { minLength: 3, minTf: 2, weighting: "spark", vocab: 2000 } as const;

/** `settings.json`. The tasks read and write its lists and its count of documents. */
const storedSettings = z.object({
  version: z.int(),
  ...inheritedOptions,
  lang: z.optional(z.string()),
  documents: z.int().check(z.gte(0)),
  stopWords: z.nullish(z.string()),
  lemmas: z.nullish(z.string()),
});

interface EarlierRun {
  vocabulary?: string;
  settings?: string;
  inherited?: Partial<TermOptions>;
}

async function findEarlierRun(planner: Planner, given: string): Promise<EarlierRun> {
  const candidates = [join(given, "vocabulary.tsv"), join(given, "terms", "vocabulary.tsv")];
  let vocabulary = (await stat(given)).isFile() ? given : undefined;
  for (const path of candidates) vocabulary ??= (await stat(path).catch(ifMissing)) && path;
  if (vocabulary === undefined) {
    const remedy = "Give --vocabulary the output of an earlier run of terms or build.";
    throw new DumpmillError({ code: "NOT_FOUND", file: given, reason: "it holds no vocabulary.tsv", remedy });
  }
  const file = join(dirname(vocabulary), "settings.json");
  const source = await readFile(file).catch(ifMissing);
  vocabulary = await planner.sideFile(vocabulary);
  if (source === undefined) return { vocabulary };
  return { vocabulary, settings: await planner.sideFile(file), inherited: parseSettings(source, file) };
}

function parseSettings(source: Uint8Array, file: string): Partial<TermOptions> {
  let stored: { version?: unknown } | undefined;
  try {
    stored = JSON.parse(new TextDecoder().decode(source)) as typeof stored;
  } catch {
    // The schema refuses it below.
  }
  if (typeof stored?.version === "number" && stored.version > SETTINGS_VERSION) {
    const reason = `settings format ${stored.version} is newer than format ${SETTINGS_VERSION}, which this dumpmill reads`;
    throw new DumpmillError({ code: "NEWER_FORMAT", file, reason, remedy: "Upgrade dumpmill." });
  }
  const { data } = storedSettings.safeParse(stored);
  if (data) return { ...data, stopWords: undefined, lemmas: undefined };
  const remedy = "Restore it, or remove it and give the earlier run's options again.";
  throw new DumpmillError({
    code: "DAMAGED_INPUT",
    file,
    reason: "these are not the settings of a run",
    remedy,
  });
}

function checkAgainst({ inherited }: EarlierRun, given: TermOptions): void {
  const limit = Object.keys(limitOptions).find((key) => given[key as keyof TermOptions] !== undefined);
  if (limit) throw usageError(`${flagName(limit)} cannot change the columns that --vocabulary gives`);
  const { weighting = inherited?.weighting } = given;
  if (inherited && weighting !== inherited.weighting) {
    throw usageError(
      `the IDF of --vocabulary is ${inherited.weighting}'s, so --weighting cannot be ${weighting}`,
    );
  }
}

/** The options as `TermsOptions` in crates/terms reads them. What is given wins over what is inherited. */
export async function taskOptions(
  planner: Planner,
  given: TermOptions & Partial<RecordOptions>,
  place: { folder: string; allowEmpty: boolean },
): Promise<object> {
  const earlier = given.vocabulary === undefined ? {} : await findEarlierRun(planner, given.vocabulary);
  if (earlier.vocabulary) checkAgainst(earlier, given);
  const stated = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
  const isLsa = (given.preset ?? earlier.inherited?.preset) === "lsa";
  const options = {
    ...DEFAULTS,
    ...(isLsa && LSA),
    ...earlier.inherited,
    ...(stated as Partial<TermOptions>),
  };
  const { preset, normalize, minLength, keepNumbers = false, minTf, weighting, vocab, stopWords } = options;
  const { minDf, maxDf = 1, minTotal = 1 } = options;
  const limits = [
    { minCount: minTotal, minCountOption: `--min-total ${minTotal}` },
    { minCount: minTf, minCountOption: `--min-tf ${minTf}` },
    { minCount: vocab === "auto" ? AUTO_COUNT : 0, minCountOption: "--vocab auto" },
  ];
  return {
    ...place,
    language: options.lang,
    rules: { normalize, minLength, keepNumbers, lettersOnly: isLsa },
    lists: {
      stopWords: await planner.sideFile(stopWords === "none" ? undefined : stopWords),
      noStopWords: stopWords === "none",
      lemmas: await planner.sideFile(options.lemmas),
      earlierSettings: earlier.settings,
    },
    filters: await pageFilters(planner, given),
    filterTitles: isLsa,
    minTerms: isLsa ? 2 : 0,
    minTf,
    limits: {
      size: typeof vocab === "number" ? vocab : undefined,
      minDf,
      maxDf,
      ...limits.reduce((strictest, limit) => (limit.minCount > strictest.minCount ? limit : strictest)),
    },
    earlierVocabulary: earlier.vocabulary,
    weighting,
    matrixFormat: given.analyzeOnly ? undefined : given.matrixFormat,
    settings: { version: SETTINGS_VERSION, preset, normalize, minLength, keepNumbers, minTf, weighting },
  };
}
