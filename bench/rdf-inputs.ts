// RDF for the benchmark, made from the real files in the reference data.
import { execFileSync } from "node:child_process";
import { closeSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { debianProgram, generated, run, shared } from "./peers.js";

const FILES = [
  "dbpedia-linkedgeodata_links.nt.bz2",
  "dbpedia-wordnet_links.nt.bz2",
  "dbpedia_schema.nt.gz",
  "de_dnb-wikidata-links.nt.bz2",
  "esbm-dbpedia-lmdb.nt.gz",
  "freebase-30kmoviedata.nq.gz",
  "schemaorg-30.0.nt.gz",
];
const BASE = "http://example.org/";
const LINES_PER_WRITE = 100_000;

type Triple = [subject: string, predicate: string, object: string];

function triplesOf(name: string): Triple[] {
  const path = shared(`hdt/rdf/real/${name}`);
  const bytes = name.endsWith(".gz")
    ? gunzipSync(readFileSync(path))
    : execFileSync(debianProgram("bzip2"), ["-dc", path], { maxBuffer: 1 << 30 });
  const absolute = (term = ""): string =>
    name.startsWith("freebase") ? term.replace(/^<(?![a-z]+:)\/?/, `<${BASE}`) : term;
  const statements = bytes
    .toString()
    .matchAll(/^([<_][^ \t]+)[ \t]+([^ \t]+)[ \t]+([^\n]*?)[ \t]*\.[ \t\r]*$/gm);
  return Array.from(statements, ([, subject, predicate, object]) => [
    absolute(subject),
    absolute(predicate),
    absolute(object),
  ]);
}

/** A subject or object as it stands in a copy. */
function vary(term: string, copy: number): string {
  if (copy === 0) return term;
  if (term.startsWith('"')) return `"${copy} ${term.slice(1)}`;
  return term.startsWith("<") ? `${term.slice(0, -1)}_${copy}>` : `${term}_${copy}`;
}

/** N-Triples of so many million lines: the real files, then copies with other subjects and objects. */
export function triplesInput(millions: number): string {
  return generated(`rdf-${millions}m.nt`, (path) => {
    const triples = FILES.flatMap(triplesOf);
    const file = openSync(path, "w");
    for (let first = 0; first < millions * 1e6; first += LINES_PER_WRITE) {
      const lines = Array.from({ length: LINES_PER_WRITE }, (_, offset) => {
        const copy = Math.floor((first + offset) / triples.length);
        const [subject = "", predicate, object = ""] = triples[(first + offset) % triples.length] ?? [];
        return `${vary(subject, copy)} ${predicate} ${vary(object, copy)} .\n`;
      });
      writeFileSync(file, lines.join(""));
    }
    closeSync(file);
  });
}

/** Those triples as an HDT file, with its index beside it. */
export function indexedHdt(millions: number): string {
  const folder = generated(`rdf-${millions}m-hdt`, (path) => {
    const job = ["hdt", "build", triplesInput(millions), "-o", `${path}/a.hdt`, "--index", "--quiet"];
    run(process.execPath, ["bin/dumpmill.js", ...job]);
  });
  return `${folder}/a.hdt`;
}
