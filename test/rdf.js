// RDF for the tests of HDT: a reader of N-Triples that shares nothing with dumpmill's, and seeded graphs.
import { readFileSync } from "node:fs";
import { buildHdt, dumpHdt } from "dumpmill";
import * as h from "./helpers.js";

export const exampleRdf = `${h.root}examples/mills.ttl`;
export const sharedRdf = (name) => h.shared(`hdt/rdf/${name}`);

const XSD_STRING = "http://www.w3.org/2001/XMLSchema#string";
const IRI = String.raw`<(?:[^\0- <>"{}|^\x60\\]|\\u[\dA-Fa-f]{4}|\\U[\dA-Fa-f]{8})*>`;
const NODE = String.raw`${IRI}|_:[^\s:<"]*[^\s:<".]`;
const LITERAL = String.raw`"(?:[^"\\\n\r]|\\.)*"(?:@[a-zA-Z]+(?:-[a-zA-Z\d]+)*|\^\^${IRI})?`;
const STATEMENT = new RegExp(
  String.raw`^\s*(${NODE})\s*(${IRI})\s*(${NODE}|${LITERAL})\s*(?:${NODE})?\s*\.\s*(?:#.*)?$`,
);
const ESCAPES = { t: "\t", b: "\b", n: "\n", r: "\r", f: "\f" };

const unescape = (text) =>
  text.replace(/\\(u.{4}|U.{8}|.)/g, (_, code) =>
    code.length > 1 ? String.fromCodePoint(parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? code),
  );

/** A term of N-Triples as HDT stores it. */
export function stored(term) {
  if (term.startsWith("<")) return unescape(term.slice(1, -1));
  if (!term.startsWith('"')) return term;
  const end = term.lastIndexOf('"') + 1;
  const suffix = term.slice(end).replace(`^^<${XSD_STRING}>`, "");
  return unescape(term.slice(0, end)) + (suffix.startsWith("@") ? suffix.toLowerCase() : unescape(suffix));
}

/** The same for an RDF/JS term. */
export function storedTerm({ termType, value, language, datatype }) {
  if (termType !== "Literal") return termType === "BlankNode" ? `_:${value}` : value;
  return `"${value}"${language ? `@${language}` : datatype.value === XSD_STRING ? "" : `^^<${datatype.value}>`}`;
}

export const storedQuad = ({ subject, predicate, object }) => [subject, predicate, object].map(storedTerm);

/** The triples of N-Triples or N-Quads, in stored terms. It throws at a line that the grammar forbids. */
export function parseTriples(text) {
  const lines = text.split(/[\r\n]+/).filter((line) => !/^\s*(?:#|$)/.test(line));
  return lines.map((line) => {
    const found = STATEMENT.exec(line);
    if (!found) throw new Error(`not N-Triples: ${line}`);
    return found.slice(1).map(stored);
  });
}

/** Triples as a sorted list of strings, each once, for comparing. */
export const asSet = (triples) => [...new Set(triples.map((triple) => triple.join(" ")))].sort();

let made = 0;

/** Builds and dumps, in a folder of `h.scratch`. */
export async function roundTrip(path, inputs, options = {}) {
  const output = path(`round-${made++}.hdt`);
  const report = await buildHdt(inputs, { output, ...options });
  await dumpHdt(output, { output: `${output}.nt` });
  return { output, report, hdt: report.hdt, triples: parseTriples(readFileSync(`${output}.nt`, "utf8")) };
}

/** Statements in N-Triples' terms. Some repeat, a few terms are very frequent, and some have every role. */
export function randomStatements(seed, count) {
  const random = h.seeded(seed);
  const skewed = (bound) => Math.floor(bound * random() ** 3);
  const predicate = () => `<http://example.org/p${skewed(12)}>`;
  const long = "long/".repeat(60);
  const iri = (number) =>
    `<http://example.org/${number % 7 === 0 ? long : ""}${number % 5 === 0 ? "é" : "n"}${number}>`;
  const node = (from) => {
    const kind = random();
    return kind < 0.02 ? predicate() : kind < 0.1 ? `_:b${skewed(40)}` : iri(from + skewed(count / 3));
  };
  const word = () =>
    random.pick(["a", "a b", String.raw`\"`, String.raw`\n`, String.raw`\\`, "～", "😀", ""]);
  const literal = () =>
    `"${word()}${skewed(count / 4)}"${random.pick(["", "@en", "@de-ch", "^^<http://example.org/t>"])}`;
  return Array.from({ length: count }, () => [
    node(0),
    predicate(),
    random() < 0.5 ? literal() : node(random.pick([0, count])),
  ]);
}

export const toNTriples = (statements) => statements.map((terms) => `${terms.join(" ")} .\n`).join("");

/** The eight patterns of a triple, with `any` in the open places. */
export const patternsOf = (triple, any) =>
  Array.from({ length: 8 }, (_, bound) => triple.map((term, place) => ((bound >> place) & 1 ? term : any)));
