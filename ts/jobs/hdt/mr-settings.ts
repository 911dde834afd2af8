// HDT-MR's command line and its Hadoop configuration file.
import { readFile } from "node:fs/promises";
import { DumpmillError, ifMissing, rethrow, usageError } from "../../errors.js";

const DEFAULT_CONFIGURATION = "HDTMRBuilder.xml";

interface Setting {
  short: string;
  /** A `flag` is bare, and a `switch` takes true or false. */
  type: "text" | "flag" | "switch" | "count" | "share";
  /** Its name in the configuration file. */
  key?: string;
  /** One without help is accepted, and changes nothing. */
  help?: string;
}

const setting = (short: string, type: Setting["type"], key?: string, help?: string): Setting => ({
  short,
  type,
  key,
  help,
});

/** By long name. */
const SETTINGS = {
  conf: setting("c", "text", undefined, `the configuration file (default: ${DEFAULT_CONFIGURATION})`),
  basedir: setting("b", "text", "global.path.base", "the folder that other paths start from (default: .)"),
  input: setting("i", "text", "global.path.input", "the input folder or file (default: input)"),
  namehdtfile: setting("fh", "text", "hdt.file", "the HDT file (default: output.hdt)"),
  baseURI: setting("bu", "text", "hdt-lib.baseUri", "the data set's IRI in the header"),
  rdftype: setting("t", "text", "hdt-lib.rdfType", "ntriples, nquad, n3, turtle or rdfxml"),
  index: setting("x", "flag", "hdt-lib.generateIndex", "also write the index"),
  quiet: setting("q", "flag", "hdt-lib.quiet", "show no progress"),
  hdtconf: setting("hc", "text", "hdt-lib.configFile", "a properties file of HDT settings"),
  options: setting("o", "text", "hdtl-lib.options", "HDT settings, as in pfc.blocksize=32;k=v"),
  rundictionary: setting("rd", "switch", "job.dictionary.run", "make the dictionary, or use the saved one"),
  builddictionary: setting("bd", "switch", "hdt.dictionary.build", "expect the dictionary file"),
  runtriples: setting("rt", "switch", "job.triples.run", "sort the triples, or use the saved ones"),
  buildhdt: setting("bh", "switch", "hdt.build", "write the HDT file"),
  outputdictionary: setting(
    "od",
    "text",
    "job.dictionary.path.output",
    "the dictionary's folder (default: dictionary)",
  ),
  filedictionary: setting("fd", "text", "hdt.dictionary.file", "its file there (default: dictionary.hdt)"),
  outputtriples: setting("ot", "text", "job.triples.path.output", "the triples' folder (default: triples)"),
  samplesdictionary: setting("sd", "text", "job.dictionary.path.sample", "the work folder of the dictionary"),
  samplestriples: setting("st", "text", "job.triples.path.sample", "the work folder of the triples"),
  deleteoutputdictionary: setting(
    "dd",
    "flag",
    "job.dictionary.path.output.delete",
    "replace the saved dictionary",
  ),
  deleteoutputtriples: setting(
    "dt",
    "flag",
    "job.triples.path.output.delete",
    "replace the saved triples and the HDT file",
  ),
  reducersdictionary: setting(
    "Rd",
    "count",
    "job.dictionary.reducers",
    "the least number of ranges of terms",
  ),
  reducerstriples: setting("Rt", "count", "job.triples.reducers", "the least number of ranges of triples"),
  rundictionarysampling: setting("rds", "switch", "job.dictionary.sample.run"),
  runtriplessampling: setting("rts", "switch", "job.triples.sample.run"),
  deletesampledictionary: setting("dsd", "flag", "job.dictionary.path.sample.delete"),
  deletesampletriples: setting("dst", "flag", "job.triples.path.sample.delete"),
  reducersdictionarysampling: setting("Rds", "count", "job.dictionary.sample.reducers"),
  reducerstriplessampling: setting("Rts", "count", "job.triples.sample.reducers"),
  sampleprobability: setting("p", "share", "job.dictionary.sample.probability"),
  nametriplesjob: setting("nt", "text"),
  namedictionaryjob: setting("nd", "text"),
  dictionarydistribution: setting("d", "text"),
  filesubjects: setting("fm", "text"),
  fileobjects: setting("fr", "text"),
  inputtriples: setting("it", "text"),
  awsbucket: setting("a", "text", undefined, "refused: download the configuration first"),
};

type Name = keyof typeof SETTINGS;
export const ENTRIES = Object.entries(SETTINGS) as [Name, Setting][];

/** The settings that are stated, each checked against its type. Truth values are `true` and `false`. */
export type Settings = Partial<Record<Name, string>>;

const EXPECTED: Record<Setting["type"], [string, (value: string) => boolean]> = {
  text: ["some text", (value) => value !== ""],
  flag: ["true or false", (value) => /^(?:true|false)$/.test(value)],
  switch: ["true or false", (value) => /^(?:true|false)$/.test(value)],
  count: ["a whole number of at least 1", (value) => /^0*[1-9]\d*$/.test(value)],
  share: ["a number above 0 and up to 1", (value) => Number(value) > 0 && Number(value) <= 1],
};

function checked({ type }: Setting, label: string, given: string, file?: string): string {
  const value = type === "text" ? given : given.toLowerCase();
  const [expected, isValid] = EXPECTED[type];
  if (isValid(value)) return value;
  throw new DumpmillError({
    code: "USAGE",
    file,
    reason: `${label}: expected ${expected}, but got "${given}"`,
  });
}

/** Checks the command line's settings, where a bare flag is `""`, and puts them over the configuration file's. */
export async function readSettings(given: Settings): Promise<Settings> {
  const stated: Settings = {};
  for (const [name, found] of ENTRIES) {
    const value = given[name];
    if (value !== undefined)
      stated[name] = checked(found, `-${found.short}`, found.type === "flag" ? "true" : value);
  }
  if (stated.awsbucket)
    throw usageError("dumpmill does not read S3", "Download the configuration, and name it with -c.");
  return { ...(await readConfiguration(stated.conf)), ...stated };
}

async function readConfiguration(named: string | undefined): Promise<Settings> {
  const file = named ?? DEFAULT_CONFIGURATION;
  const bytes = await readFile(file).catch(named === undefined ? ifMissing : rethrow);
  if (!bytes) return {};
  const { parseXml, XmlElement } = await import("@rgrove/parse-xml");
  const refusal = (reason: string): DumpmillError => new DumpmillError({ code: "USAGE", file, reason });
  let root;
  try {
    root = parseXml(new TextDecoder().decode(bytes).trimStart()).root;
  } catch (error) {
    throw refusal(`this is not valid XML in UTF-8 (${(error as Error).message.split("\n")[0]})`);
  }
  if (root?.name !== "configuration") throw refusal("expected a <configuration> of <property> elements");
  const settings: Settings = {};
  for (const property of root.children.filter((child) => child instanceof XmlElement)) {
    const parts = property.children.filter((child) => child instanceof XmlElement);
    const [key, value] = ["name", "value"].map((part) =>
      parts.find(({ name }) => name === part)?.text.trim(),
    );
    // Other names are Hadoop's own.
    const [name, found] = ENTRIES.find(([, each]) => each.key === key) ?? [];
    if (name && found && key && value) settings[name] = checked(found, key, value, file);
  }
  return settings;
}
