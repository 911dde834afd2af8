// The commands, formats and kinds of input that no target names, so that a slow one shows.
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { cikm } from "../encode-inputs.js";
import { apiProgram, type Contender, dumpmill, output, race } from "../measure.js";
import { generated, made, shared } from "../peers.js";
import { indexedHdt, triplesInput } from "../rdf-inputs.js";
import { englishText, multistream, plainXml } from "../wiki-inputs.js";

const sized = (label: string, path: string): string =>
  `${label}, ${Math.round(statSync(path).size / 1e6)} MB`;
const written = (name: string, content: () => string): string =>
  generated(name, (path) => writeFileSync(path, content()));
const articles = (): { title: string; text: string }[] =>
  readFileSync(englishText(), "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line) as { title: string; text: string });

const literals = written("long-literals.nt", () =>
  articles()
    .map(({ text }, number) => `<urn:page:${number}> <urn:text> ${JSON.stringify(text)}@en .\n`)
    .join(""),
);
const rdfXml = written("ontology-copies.rdf", () => {
  const xml = gunzipSync(readFileSync(shared("hdt/rdf/real/dbpedia-ontology.rdf.gz"))).toString();
  const [start, end] = [xml.indexOf(">", xml.indexOf("<rdf:RDF")) + 1, xml.lastIndexOf("</rdf:RDF>")];
  const copy = (_: unknown, number: number): string =>
    xml.slice(start, end).replaceAll(/(rdf:about="[^"]*)"/g, `$1_${number}"`);
  return xml.slice(0, start) + Array.from({ length: 30 }, copy).join("") + xml.slice(end);
});
const hdtOf = (label: string, input: string, ...options: string[]): Contender =>
  dumpmill(sized(`hdt build, ${label}`, input), "hdt", "build", input, "-o", output("a.hdt"), ...options);
race(
  "RDF",
  {
    lines: hdtOf("N-Triples", triplesInput(1)),
    turtle: hdtOf("the same read as Turtle", triplesInput(1), "--rdf-type", "turtle"),
    xml: hdtOf("RDF/XML", rdfXml),
    quads: hdtOf("N-Quads as gzip", shared("hdt/rdf/real/freebase-30kmoviedata.nq.gz")),
    literals: hdtOf("whole articles as literals", literals),
    tiny: dumpmill("hdt build, 36 triples", "hdt", "build", "examples/mills.ttl", "-o", output("a.hdt")),
    verify: dumpmill("hdt verify, 5 million triples and their index", "hdt", "verify", indexedHdt(5)),
  },
  3,
);

const quoted = (text: string): string => `"${text.replaceAll('"', '""')}"`;
const csv = written("enwiki.csv", () =>
  ["title,text", ...articles().map(({ title, text }) => `${quoted(title)},${quoted(text)}`), ""].join("\n"),
);
const parquet = made("enwiki-text.parquet", "text", multistream, "--format", "parquet");
const termsOf = (label: string, input: string, ...options: string[]): Contender =>
  dumpmill(`terms, ${label}`, "terms", input, "-o", output("terms"), ...options);
const termsAs = (format: string): Contender =>
  termsOf(`to ${format}`, englishText(), "--matrix-format", format);
const lemmatize = `const text = (await import("node:fs")).readFileSync(process.argv[1], "utf8");
  for (const word of text.slice(0, 1e7).match(/\\p{L}+/gu).slice(0, 1e6)) dumpmill.lemmatize(word);`;
race(
  "The English sample's text",
  {
    jsonl: termsOf("from JSON Lines to npz", englishText()),
    csv: termsOf("from CSV", csv),
    fromParquet: termsOf("from Parquet", parquet),
    mtx: termsAs("mtx"),
    libsvm: termsAs("libsvm"),
    toParquet: termsAs("parquet"),
    stems: termsOf("with stems", englishText(), "--normalize", "stem"),
    lemmatize: apiProgram("lemmatize(), a million words", lemmatize, englishText()),
    exports: dumpmill(
      "datapack of its XML, with --ngram and both exports",
      "datapack",
      plainXml(),
      "-o",
      output("pack"),
      "--ngram",
      "--export",
      "jsonl,ntriples",
    ),
  },
  3,
);

const names = Array.from({ length: 200 }, (_, column) => `c${column}`);
const cell = (row: number, column: number): string | number =>
  column % 2 === 0 ? (row * 7919 + column) % 10_007 : `k${((row + column) * 104_729) % 50_021}`;
const wide = written("wide.csv", () =>
  [
    names,
    ...Array.from({ length: 80_000 }, (_, row) => names.map((_, column) => cell(row, column))),
    [],
  ].join("\n"),
);
const wideConfig = written("wide.json", () => {
  const columns = names.map((name, column) => [
    name,
    column % 2 === 0 ? { type: "int32" } : { dictionary: "keys" },
  ]);
  const table = { rows: { source: "wide", columns: Object.fromEntries(columns) as object } };
  return JSON.stringify({ source: { wide: { files: "wide.csv" } }, dictionary: { keys: {} }, table });
});
const encodeWide = (format: string): Contender =>
  dumpmill(
    sized(`encode to ${format}, 200 columns of CSV`, wide),
    "encode",
    wide,
    "-o",
    output("tables"),
    "--config",
    wideConfig,
    "--format",
    format,
  );
const tables = made("cikm-1-tables", "encode", cikm(1).path, "--preset", "cikm2016");
race(
  "Logs",
  {
    hdf5: encodeWide("hdf5"),
    parquet: encodeWide("parquet"),
    lookup: dumpmill("lookup, one id", "lookup", tables, "tokens", "--ids", "7"),
  },
  3,
);
