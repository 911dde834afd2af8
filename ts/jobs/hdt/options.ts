import * as z from "zod/mini";
import { jobOptions, outputOption } from "../../options/common.js";
import { flag, numberOption, toggle, wholeNumber } from "../../options/flag.js";

export const SYNTAXES = ["ntriples", "nquads", "turtle", "trig", "n3", "rdfxml"] as const;
export type Syntax = (typeof SYNTAXES)[number];

/** By file extension. These, and HDT-MR's `nquad`, are accepted as names too. */
export const SYNTAX_BY_EXTENSION = new Map<string, Syntax>([
  ["nt", "ntriples"],
  ["ntriples", "ntriples"],
  ["nq", "nquads"],
  ["nquad", "nquads"],
  ["nquads", "nquads"],
  ["ttl", "turtle"],
  ["turtle", "turtle"],
  ["trig", "trig"],
  ["n3", "n3"],
]);

export function readSyntax(name: string): string {
  const plain = name.toLowerCase().replace(/[-/ ]/g, "");
  return SYNTAX_BY_EXTENSION.get(plain) ?? (plain === "xml" || plain === "rdf" ? "rdfxml" : plain);
}

function iriOption(help: string): z.ZodMiniOptional<z.ZodMiniString<string>> {
  const absolute = z.regex(/^[a-z][a-z\d+.-]*:[^\s<>"]*$/i, "expected an absolute IRI");
  return flag(z.optional(z.string().check(absolute)), { help, value: "IRI" });
}

export const buildHdtOptions = {
  output: outputOption("FILE", "the HDT file to write"),
  index: toggle("also write FILE.index.v1-1, for searches without a subject"),
  rdfType: flag(z.optional(z.enum(SYNTAXES)), {
    help: `${SYNTAXES.join(", ")} (default: by each file's name, or else its content)`,
    value: "SYNTAX",
    read: readSyntax,
  }),
  base: iriOption("what relative IRIs are resolved against"),
  blankNodes: flag(z.optional(z.enum(["shared", "per-file"])), {
    help: "whether a label is one node in all files (default: only in N-Triples and N-Quads)",
    value: "shared|per-file",
  }),
  strict: toggle("refuse all that the syntax's grammar does"),
  dataset: iriOption("the data set's IRI in the header (default: the base)"),
  timestamp: toggle("put the time of the build in the header"),
  blockSize: numberOption(
    z._default(wholeNumber(1).check(z.lte(1 << 16)), 16),
    "terms in a block of the dictionary",
  ),
  ...jobOptions,
};
