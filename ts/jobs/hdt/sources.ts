import { basename } from "node:path";
import { pathToFileURL } from "node:url";
import type { Codec, Split } from "../../engine/plan.js";
import type { Inputs, Planner, Probe, Probed } from "../../engine/planner.js";
import type { Resolved } from "../../options/check.js";
import { type buildHdtOptions, type Syntax, SYNTAX_BY_EXTENSION } from "./options.js";

type Options = Resolved<typeof buildHdtOptions>;
type RdfFile = Probed<Probe & { syntax: Syntax }>;

const PACKED = /\.(?:gz|bz2|zstd?|xz|7z|zip|lzo)$/i;
/** Names of RDF that do not tell the syntax: an ontology may be in any, and Hadoop's parts have no extension. */
const UNTOLD = /\.(?:rdfs?|rdfxml|owl|xml)$|^part-[\w-]+$/i;
/** What lies beside data, and is left alone even when the syntax is named. */
const NOT_DATA = /^(?:_|readme|licen[cs]e)|\.(?:md|crc|index|hdt|index\.v1-1|rejects\.txt|md5|sha\d+)$/i;
/** About how many bytes of N-Triples a stored byte stands for. */
const EXPANSION: Record<Codec, number> = { plain: 1, gzip: 10, zstd: 12, bzip2: 15 };
/** A pipe may hold anything, so it is planned for as a file of middling size. */
const PIPE_BYTES = 256 << 20;

const isLines = (syntax: Syntax | undefined): boolean => syntax === "ntriples" || syntax === "nquads";

function syntaxByName(path: string): Syntax | undefined {
  return SYNTAX_BY_EXTENSION.get(/\.(\w+)$/.exec(path.replace(PACKED, ""))?.[1]?.toLowerCase() ?? "");
}

/** The input of a build. */
export interface Sources {
  /** The splits of each parsing task, as `Source` in crates/rdf reads them. */
  tasks: Split[][];
  /** `Options` in crates/rdf. */
  params: unknown;
  /** A guess at its size as N-Triples. */
  textBytes: number;
}

/** Finds the RDF files and their syntaxes. In folders, `everyFile` takes those of any name. */
export async function findSources(
  planner: Planner,
  inputs: Inputs,
  options: Options,
  everyFile: boolean,
): Promise<Sources> {
  const isWanted = (name: string): boolean =>
    syntaxByName(name) !== undefined ||
    UNTOLD.test(name.replace(PACKED, "")) ||
    (everyFile && !NOT_DATA.test(name));
  const listed = (await planner.list(inputs, isWanted)).map((file) => ({
    ...file,
    syntax: options.rdfType ?? syntaxByName(basename(file.path)),
  }));
  const probed = new Map<string, RdfFile>();
  for (const kind of ["input.probe", "hdt.probe"]) {
    const some = listed.filter(({ syntax }) => (syntax === undefined) === (kind === "hdt.probe"));
    for (const file of await planner.probe(some, kind)) probed.set(file.path, file);
  }
  const files = listed.map((each, index) => {
    const file: RdfFile = { ...each, ...probed.get(each.path) };
    const hasAddress = file.bytes !== undefined && !isLines(file.syntax);
    return {
      ...file,
      splittable: file.splittable && isLines(file.syntax),
      number: index + 1,
      url: hasAddress ? pathToFileURL(file.path.replace(PACKED, "")).href : undefined,
    };
  });

  // One file has nothing to be kept apart from, so its labels stay as they are.
  const blankNodes = files.length === 1 ? "shared" : options.blankNodes;
  const hasGeneratedLabels =
    files.length > 1 && (blankNodes === "per-file" || files.some(({ syntax }) => !isLines(syntax)));
  const sizeOf = ({ bytes, codec = "plain", syntax }: RdfFile): number =>
    bytes === undefined ? PIPE_BYTES : bytes * EXPANSION[codec] * (isLines(syntax) ? 1 : 2);
  return {
    tasks: planner.cut(files),
    params: { strict: options.strict, base: options.base, blankNodes, hasGeneratedLabels },
    textBytes: files.reduce((sum, file) => sum + sizeOf(file), 0),
  };
}
