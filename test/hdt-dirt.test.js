import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import test from "ava";
import { buildHdt, verifyHdt } from "dumpmill";
import * as h from "./helpers.js";
import * as rdf from "./rdf.js";

const RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#";
const GOOD = "<urn:s> <urn:p> <urn:o> .\n";
const xml = (body, prolog = "") =>
  `${prolog}<rdf:RDF xmlns:rdf="${RDF}" xmlns:e="urn:">\n${body}\n</rdf:RDF>\n`;
const described = (body) => `<rdf:Description rdf:about="urn:s">${body}</rdf:Description>`;

test("what can be stored is kept as it is and counted, unless the build is strict", async (t) => {
  const path = h.scratch(t);
  const lines = [
    "</relative> <urn:p> <urn:o> <urn:graph> .",
    '<urn:s> <urn:p> <http://example.org/a b|"c"> .',
    `<urn:s> <urn:p> "no tag"^^<${RDF}langString> .`,
    '<urn:s> <urn:p> "tag"@abcdefghijk .',
    String.raw`<urn:s> <urn:p> "\uD83D\uDE00"@EN-gb .`,
    '<urn:s> <urn:p> "plain"^^<http://www.w3.org/2001/XMLSchema#string> .',
  ];
  const input = path("a.nq", lines.join("\n"));
  const { hdt, triples } = await rdf.roundTrip(path, input);
  t.deepEqual(hdt.irregular, {
    relativeIri: 1,
    invalidIri: 1,
    langStringWithoutTag: 1,
    invalidLanguageTag: 1,
  });
  t.deepEqual(
    triples.map(([subject, , object]) => (subject === "urn:s" ? object : subject)),
    [
      "/relative",
      `"no tag"^^<${RDF}langString>`,
      '"plain"',
      '"tag"@abcdefghijk',
      '"😀"@en-gb',
      'http://example.org/a b|"c"',
    ],
  );
  const { stderr } = await h.dumpmill(["hdt", "build", input, "-o", path("a.hdt")]);
  t.regex(stderr, /dropped the graph names of 1 statement.*kept 1 statements? with a relative IRI/s);
  t.like((await rdf.roundTrip(path, input, { strict: true, onError: "skip" })).hdt, {
    triples: 1,
    rejected: 5,
  });
});

test("relative IRIs are resolved against the base, or else a document's own address", async (t) => {
  const path = h.scratch(t);
  const text = "<a> <urn:p> <../b> .\n";
  for (const name of ["a.nt", "a.ttl"]) {
    const { triples } = await rdf.roundTrip(path, path(name, text), { base: "http://example.org/x/y" });
    t.deepEqual(triples, [["http://example.org/x/a", "urn:p", "http://example.org/b"]]);
  }
  const { hdt, triples } = await rdf.roundTrip(path, path("a.ttl"));
  t.deepEqual([triples[0][0], hdt.irregular], [pathToFileURL(path("a")).href, { fileIri: 1 }]);
});

const BAD_LINES = [
  '<urn:s> <urn:p> "open .',
  "<urn:s> <urn:p> <urn:open .",
  "<urn:s> <urn:p> <urn:open <urn:o> .",
  "<urn:s> <urn:p> <urn:o>",
  '<urn:s> <urn:p> <urn:o> . "open',
  String.raw`<urn:s> <urn:p> "a\u0000b" .`,
  "<urn:s\0> <urn:p> <urn:o> .",
  "<_:b> <urn:p> <urn:o> .",
  "<> <urn:p> <urn:o> .",
  '"literal" <urn:p> <urn:o> .',
];

test("a bad line stops the run, by file and line, in whatever split it falls", async (t) => {
  const path = h.scratch(t);
  for (const [number, line] of BAD_LINES.entries()) {
    const file = path("a.nt", `${GOOD.repeat(100 + number)}${line}\n${GOOD.repeat(50)}`);
    const error = await t.throwsAsync(
      buildHdt(file, { output: path("a.hdt"), taskSize: "1KB" }),
      undefined,
      line,
    );
    t.like(error, { code: "DAMAGED_INPUT", file, position: `line ${101 + number}` });
  }
  t.false(existsSync(path("a.hdt")));
});

test("skipped lines go to a rejects file, and cost no other line", async (t) => {
  const path = h.scratch(t);
  const good = (number) =>
    Array.from({ length: 30 }, (_, each) => `<urn:s${number}> <urn:p> "${each}" .\n`).join("");
  const text = BAD_LINES.map((line, number) => `${good(number)}${line}\n`).join("");
  const files = [path("a.nt", text), path("b.nt.bz2", h.pack("bzip2", text))];
  for (const taskSize of ["700B", "1MB"]) {
    const { output, report, triples } = await rdf.roundTrip(path, files, { onError: "skip", taskSize });
    t.is(triples.length, 300);
    const rejects = readFileSync(`${output}.rejects.txt`, "utf8").matchAll(
      /^# (.*): line (\d+): .*\n(.*)$/gm,
    );
    t.deepEqual(
      Array.from(rejects, (found) => found.slice(1)),
      files.flatMap((file) => BAD_LINES.map((line, number) => [file, String(31 * (number + 1)), line])),
    );
    t.like(report, { hdt: { rejected: 20 }, skipped: { count: 20 } });
    await buildHdt(path("c.nt", GOOD), { output, force: true, onError: "skip" });
    t.false(existsSync(`${output}.rejects.txt`));
  }
});

const REFUSALS = [
  ["a.ttl", `${GOOD}\n<urn:s> <urn:p> unknown:o .\n${GOOD}`, /line 3: not valid Turtle/],
  ["a.ttl", `<urn:s> <urn:p> """a\nb""" .\n<urn:s> <urn:p> "\\u0000" .\n`, /line 3: .*U\+0000/],
  ["a.ttl", `${GOOD}<urn:s> <urn:p> "open\n\n`, /line 2: not valid Turtle/],
  ["a.ttl", `${GOOD}<urn:s> <urn:p> <urn:o> ;\n`, /line 2: not valid Turtle/],
  ["a.n3", `${GOOD}{ ?x <urn:p> <urn:o> } => { ?x <urn:q> <urn:o> } .\n`, /line 2: .*not RDF/],
  ["a.rdf", xml(`\n${described("<e:p>a</e:q>")}`), /line 3: not valid RDF\/XML/],
  ["a.rdf", xml(described("<e:p>a</e:p>")).replace("</rdf:RDF>", ""), /cut short/],
  ["a.rdf", xml(described("<e:p>a</e:p>")).slice(0, -30), /cut short/],
  ["a.nt", `@prefix e: <urn:> .\n`, /line 1: .*--rdf-type turtle/s],
  ["a.nt", "<urn:s> <urn:p> <urn:o> <urn:g> .\n", /line 1: .*--rdf-type nquads/s],
  ["a.nt", Buffer.from(`${GOOD}<urn:s> <urn:p> "é" .\n`, "latin1"), /line 2: .*as UTF-8/s],
  ["a.json", '{ "@context": {} }', /JSON-LD/],
  ["a.rdf", "<!DOCTYPE html><html></html>", /web page/],
];

test("other faults are named", async (t) => {
  const path = h.scratch(t);
  for (const [name, text, message] of REFUSALS)
    await t.throwsAsync(buildHdt(path(name, text), { output: path("a.hdt") }), { message }, String(text));
  const entities = Array.from({ length: 12 }, (_, n) => `<!ENTITY e${n + 1} "${`&e${n};`.repeat(10)}">`).join(
    "",
  );
  const bomb = path("b.rdf", xml("", `<!DOCTYPE r [<!ENTITY e0 "ha">${entities}]>`));
  await t.throwsAsync(buildHdt(bomb, { output: path("a.hdt") }), { code: "RECORD_TOO_LARGE" });
});

test("a document goes on after a skipped statement, and takes nothing from a quote left open", async (t) => {
  const path = h.scratch(t);
  const text = `<urn:a> <urn:p> bad:o .\n${GOOD}<urn:b> <urn:p> "open .\n<urn:c> <urn:p> "" word .\n`;
  const { triples, report } = await rdf.roundTrip(path, path("a.ttl", text), { onError: "skip" });
  t.deepEqual(triples, [["urn:s", "urn:p", "urn:o"]]);
  t.is(report.skipped.faults[0].position, "line 1");
});

test("files as people save them give the clean file's triples", async (t) => {
  const path = h.scratch(t);
  const line = '<urn:s> <urn:p> "é" .';
  const declared = (encoding) =>
    xml(described("<e:p>é</e:p>"), `<?xml version="1.0" encoding="${encoding}"?>\n`);
  const files = [
    ["mac.nt", `# comment\r${line}\r${line}\r`],
    ["joined.nt", `\uFEFF${line}\n\uFEFF${line}\n`],
    ["windows.TTL", Buffer.from(`\uFEFF${line}\r\n`, "utf16le")],
    ["turtle.owl", `@prefix e: <urn:> . e:s e:p "é" .`],
    ["a.n3", `@prefix e: <urn:> . "é" is e:p of e:s .`],
    ["a.trig", `<urn:g> { ${line} }`],
    ["latin.rdf", Buffer.from(declared("ISO-8859-1"), "latin1")],
    ["wide.owl", Buffer.from(`\uFEFF${declared("UTF-16")}`, "utf16le")],
    ["untagged.xml", xml(described('<e:p xml:lang="">é</e:p>'))],
  ];
  for (const [name, content] of files)
    t.deepEqual((await rdf.roundTrip(path, path(name, content))).triples, [["urn:s", "urn:p", '"é"']], name);
});

test("a line break in an XML literal is a line feed, however the file is saved", async (t) => {
  const path = h.scratch(t);
  for (const ending of ["\r\n", "\r"]) {
    const input = path("a.rdf", xml(described("<e:p>a\n\nb&#13;</e:p>")).replaceAll("\n", ending));
    t.deepEqual((await rdf.roundTrip(path, input)).triples, [["urn:s", "urn:p", '"a\n\nb\r"']]);
  }
});

test("no mutation of any syntax ends in anything but rejects and a sound file", async (t) => {
  const path = h.scratch(t);
  const random = h.seeded(7);
  const turtle = readFileSync(rdf.exampleRdf, "utf8");
  const lines = rdf.toNTriples(rdf.randomStatements(8, 6));
  const nested =
    '<e:p xml:lang="en">a &amp; b</e:p><e:q rdf:parseType="Resource"><e:r rdf:resource="../x"/></e:q>';
  const samples = {
    nt: lines,
    nq: lines,
    ttl: turtle,
    trig: turtle,
    n3: turtle,
    rdf: xml(described(nested)),
  };
  const junk = [...'<>"\\\n\r\0 .:;#@^_%/[]()&\xFF\xC3', "\\u", "\\uD83D", "\\U0001", '"""', "//"];
  mkdirSync(path("mutants"));
  for (const [extension, sample] of Object.entries(samples)) {
    for (let number = 0; number < Number(process.env.FUZZ_ROUNDS ?? 100); number++) {
      let text = Buffer.from(sample).toString("latin1");
      for (let edits = 1 + random.below(4); edits > 0; edits--) {
        const at = 60 + random.below(text.length - 60);
        text =
          text.slice(0, at) +
          random.pick(junk) +
          text.slice(random() < 0.1 ? Infinity : at + random.below(3));
      }
      path(`mutants/${number}.${extension}`, Buffer.from(text, "latin1"));
    }
  }
  const { hdt, output, triples } = await rdf.roundTrip(path, path("mutants"), { onError: "skip" });
  t.true(hdt.rejected > 300 && triples.length > 300);
  t.like(await verifyHdt(output), { triples: triples.length });
});

/** Statements and distinct triples, as serd and Raptor count them. */
const REAL = {
  "dbpedia-wordnet_links.nt.bz2": [437_797, 437_797],
  "dbpedia-linkedgeodata_links.nt.bz2": [103_618, 103_618],
  "de_dnb-wikidata-links.nt.bz2": [381_058, 381_057],
  "dbpedia_schema.nt.gz": [28_880, 28_880],
  "dbpedia-ontology.rdf.gz": [34_544, 34_544],
  "esbm-dbpedia-lmdb.nt.gz": [6584, 6584],
  "schemaorg-30.0.nq.gz": [18_061, 18_061],
  "swdf-iswc-2008.rdf.gz": [10_103, 10_051],
  "swdf-iswc-2010.rdf.gz": [14_898, 14_864],
  "swdf-iswc-2011.rdf.gz": [13_086, 13_045],
  "wikidata-Q42.ttl.gz": [4455, 4455],
  "wikidata-virus.ttl.gz": [7624, 7624],
  "freebase-30kmoviedata.nq.gz": [471_705, 471_705],
};

for (const [name, [statements, triples]] of Object.entries(REAL)) {
  h.sharedTest(`${name} builds with nothing lost`, async (t) => {
    const { hdt } = await buildHdt(rdf.sharedRdf(`real/${name}`), { output: h.scratch(t)("a.hdt") });
    t.like(hdt, { statements, triples });
  });
}

h.sharedTest("a folder of Turtle documents builds with nothing lost", async (t) => {
  const path = h.scratch(t);
  mkdirSync(path("turtle"));
  execFileSync("tar", ["-xf", rdf.sharedRdf("real/lsp-plugins-turtle.tar.xz"), "-C", path("turtle")]);
  t.like((await buildHdt(path("turtle"), { output: path("a.hdt") })).hdt, {
    statements: 531_655,
    triples: 529_881,
  });
});
