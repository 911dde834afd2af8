import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import test from "ava";
import { buildHdt, indexHdt, openHdt, verifyHdt } from "dumpmill";
import * as h from "./helpers.js";
import * as rdf from "./rdf.js";

const bothDigests = (file) => [file, `${file}.index.v1-1`].map((path) => h.digest(readFileSync(path)));

test("the triples come back, and the report counts them", async (t) => {
  const path = h.scratch(t);
  const statements = rdf.randomStatements(1, 3000);
  const { output, hdt, triples } = await rdf.roundTrip(path, path("a.nt", rdf.toNTriples(statements)), {
    index: true,
  });
  const expected = rdf.asSet(statements.map((terms) => terms.map(rdf.stored)));
  t.deepEqual(rdf.asSet(triples), expected);
  t.like(hdt, {
    statements: 3000,
    triples: expected.length,
    rejected: 0,
    bytes: readFileSync(output).length,
  });
  t.true(triples.length === expected.length && expected.length < 3000);
  const [subjects, predicates, objects] = [0, 1, 2].map(
    (place) => new Set(triples.map((terms) => terms[place])).size,
  );
  t.like(await verifyHdt(output), { subjects, predicates, objects, indexed: true });
});

test("a file of the first release is written again byte for byte", async (t) => {
  const output = h.scratch(t)("mills.hdt");
  await h.dumpmill(["hdt", "build", rdf.exampleRdf, "-o", output, "--index"]);
  t.deepEqual(bothDigests(output), bothDigests(`${h.root}crates/hdt/tests/mills.hdt`));
});

test("threads, memory, task size, codec, parts and pipes leave the bytes the same", async (t) => {
  const path = h.scratch(t);
  const statements = rdf.randomStatements(2, 12_000);
  const text = rdf.toNTriples(statements);
  const input = path("a.nt", text);
  mkdirSync(path("parts"));
  path("parts/README.md", "Not RDF");
  path("parts/a.nt.gz", gzipSync(rdf.toNTriples(statements.slice(0, 5000))));
  path("parts/b.nq", rdf.toNTriples(statements.slice(5000, 9000).map((terms) => [...terms, "<urn:graph>"])));
  path(
    "parts/part-00002",
    `\uFEFF${rdf.toNTriples(statements.slice(9000)).replaceAll("\n", "\r\n").trimEnd()}`,
  );
  const turtle = `@prefix : <http://example.org/> .\n${text.replaceAll(/<http:\/\/example.org\/(\w+)>/g, ":$1")}`;
  const ways = [
    [[input, "--threads", 1]],
    [[input, "--threads", 4, "--task-size", "10KB"]],
    [[input, "--memory", "16MB", "--task-size", "300KB"]],
    [[path("a.nt.bz2", h.pack("bzip2 -1", text)), "--task-size", "8KB"]],
    [[path("parts")]],
    [[path("a.ttl", turtle)]],
    [["-"], text],
    [["-"], gzipSync(turtle)],
  ];
  const digests = [];
  for (const [number, [args, piped]] of ways.entries()) {
    await h.dumpmill(["hdt", "build", ...args, "-o", path(`${number}.hdt`), "--index"], { input: piped });
    digests.push(bothDigests(path(`${number}.hdt`)));
  }
  t.deepEqual(
    digests,
    ways.map(() => digests[0]),
  );
  await indexHdt(path("0.hdt"), { force: true, taskSize: "1KB" });
  t.deepEqual(bothDigests(path("0.hdt")), digests[0]);
});

test("one subject, predicate or object may have all the triples", async (t) => {
  const path = h.scratch(t);
  for (const varied of [0, 1, 2]) {
    const statements = Array.from({ length: 2000 }, (_, number) =>
      ["<urn:s>", "<urn:p>", "<urn:o>"].with(varied, `<urn:${number}>`),
    );
    const input = path("hub.nt", rdf.toNTriples(statements));
    const { output, triples } = await rdf.roundTrip(path, input, {
      index: true,
      taskSize: "8KB",
      blockSize: 3,
    });
    t.deepEqual(rdf.asSet(triples), rdf.asSet(rdf.parseTriples(rdf.toNTriples(statements))));
    t.like(await verifyHdt(output), { triples: 2000, blockSize: 3 });
  }
});

test("a rewritten file never keeps a stale index", async (t) => {
  const path = h.scratch(t);
  const output = path("a.hdt");
  await buildHdt(path("a.nt", "<urn:a> <urn:p> <urn:b> .\n"), { output, index: true });
  const other = path("b.nt", "<urn:c> <urn:p> <urn:d> .\n");
  await t.throwsAsync(buildHdt(other, { output }), { code: "OUTPUT_EXISTS" });
  await t.throwsAsync(indexHdt(output), { code: "OUTPUT_EXISTS" });
  await buildHdt(other, { output, force: true });
  t.false(existsSync(`${output}.index.v1-1`));
});

test("the header has a time only when asked", async (t) => {
  const path = h.scratch(t);
  const headerOf = async (options) =>
    (await openHdt((await rdf.roundTrip(path, rdf.exampleRdf, options)).output)).info.header;
  t.notRegex(await headerOf({}), /issued/);
  const header = rdf.parseTriples(await headerOf({ timestamp: true, dataset: "urn:mills" }));
  const objectOf = (name) => JSON.parse(header.find(([, predicate]) => predicate.endsWith(name))[2]);
  t.true(Math.abs(Date.parse(objectOf("/issued")) - Date.now()) < 600_000);
  t.deepEqual([header[0][0], objectOf("void#triples")], ["urn:mills", "36"]);
});

test("a label is one node across line files, and a document's own", async (t) => {
  const path = h.scratch(t);
  const hash = "abcdef0123456789abcdef0123456789";
  const subjects = async (extension, blankNodes) => {
    const files = [1, 2].map((n) =>
      path(`${n}.${extension}`, `_:b1 <urn:p> "${n}" .\n_:${hash} <urn:p> "${n}" .\n`),
    );
    return [
      ...new Set((await rdf.roundTrip(path, files, { blankNodes })).triples.map(([subject]) => subject)),
    ];
  };
  t.deepEqual(await subjects("nt"), [`_:${hash}`, "_:b1"]);
  t.deepEqual(await subjects("ttl", "shared"), [`_:${hash}`, "_:b1"]);
  t.deepEqual(await subjects("ttl"), [`_:f1_${hash}`, "_:f1_b1", `_:f2_${hash}`, "_:f2_b1"]);
  t.deepEqual(await subjects("nq", "per-file"), await subjects("trig"));

  const mixed = [
    path("a.ttl", '_:x <urn:p> "1" . [] <urn:p> "2" .'),
    path("b.nt", '_:f1_x <urn:p> "3" .\n_:f1-1 <urn:p> "4" .'),
  ];
  t.is(new Set((await rdf.roundTrip(path, mixed)).triples.map(([subject]) => subject)).size, 4);
});

test("a node without a label stays one node through a long document", async (t) => {
  const path = h.scratch(t);
  const many = (write) =>
    Array.from({ length: 12_000 }, (_, number) => write(`"${String(number).padEnd(120)}"`));
  const text = `@prefix : <urn:> .
    ${many((value) => `:s :p [ :q ${value} ] .`).join("\n")}
    :s :outer [ :first 1 ; :inner [ :list (${many((value) => value).join("\n")}) ] ; :last 2 ] .`;
  const { output } = await rdf.roundTrip(path, path("a.ttl", text));
  const file = await openHdt(output);
  const [{ object: outer }] = file.search("? <urn:outer> ?");
  t.is(file.countQuads(outer), 3);
  t.is(file.info.sections.shared, 24_002);
  t.is(
    h.digest(readFileSync((await rdf.roundTrip(path, path("a.ttl"))).output)),
    h.digest(readFileSync(output)),
  );
});

test("the build and the index keep to a small memory budget", async (t) => {
  const path = h.scratch(t);
  const name = (number) =>
    `<http://example.org/${(Math.imul(number, 0x9e3779b1) >>> 0).toString(36).repeat(20)}>`;
  const lines = Array.from(
    { length: 700_000 },
    (_, n) => `${name(2 * n)} <urn:p${n % 9}> ${name(2 * n + 1)} .\n`,
  );
  const input = path("a.nt.gz", gzipSync(lines.join(""), { level: 1 }));
  const peak = await h.peakMemory([
    "hdt",
    "build",
    input,
    "-o",
    path("a.hdt"),
    "--index",
    "--memory",
    "16MB",
  ]);
  t.true(peak < 16 + 150, `${peak} MB`);
  t.like(await verifyHdt(path("a.hdt")), { triples: 700_000, subjects: 700_000, indexed: true });
});

const REFERENCES = {
  empty: "hdt/empty.nt",
  tiny: "hdt/tiny.nt",
  "long-prefix": "hdt/long-prefix.nt",
  terms: "hdt/terms.nt",
  "wikidata-virus": "hdt/wikidata-virus.nt.gz",
  "esbm-dbpedia-lmdb": "real/esbm-dbpedia-lmdb.nt.gz",
  "schemaorg-30.0": "real/schemaorg-30.0.nt.gz",
};

async function hdtDigests(file) {
  const { stdout, stderr } = await h.execute("python3", [
    h.shared("tools/hdt-digest"),
    file,
    `${file}.index.v1-1`,
  ]);
  if (stderr) throw new Error(stderr);
  return stdout.match(/^\w+/gm);
}

for (const [name, source] of Object.entries(REFERENCES)) {
  h.sharedTest(`${name} is what hdt-cpp writes`, async (t) => {
    const path = h.scratch(t);
    const reference = rdf.sharedRdf(`hdt/${name}.cpp.hdt`);
    const ours = await rdf.roundTrip(path, rdf.sharedRdf(source), { index: true, taskSize: "100KB" });
    const theirs = rdf.parseTriples((await h.dumpmill(["hdt", "dump", reference])).stdout);
    t.deepEqual(rdf.asSet(ours.triples), rdf.asSet(theirs));
    // hdt-cpp keeps the case of language tags, and this file alone has capitals in them.
    if (name !== "terms") t.deepEqual(await hdtDigests(ours.output), await hdtDigests(reference));
  });
}

h.sharedTest("another block size is what hdt-cpp writes too", async (t) => {
  const output = h.scratch(t)("a.hdt");
  await buildHdt(rdf.sharedRdf("real/esbm-dbpedia-lmdb.nt.gz"), {
    output,
    index: true,
    blockSize: 5,
    taskSize: "50KB",
  });
  t.deepEqual(
    await hdtDigests(output),
    await hdtDigests(rdf.sharedRdf("hdt/esbm-dbpedia-lmdb.cpp-block5.hdt")),
  );
});

h.sharedTest("one graph in four syntaxes, from files and pipes, gives the same bytes", async (t) => {
  const path = h.scratch(t);
  const digests = new Set();
  for (const extension of ["nt", "nq", "ttl", "rdf"]) {
    const input = rdf.sharedRdf(`real/schemaorg-30.0.${extension}.gz`);
    await buildHdt(input, { output: path(`${extension}.hdt`) });
    await h.dumpmill(["hdt", "build", "-", "-o", path(`${extension}-piped.hdt`)], {
      input: readFileSync(input),
    });
    for (const name of [extension, `${extension}-piped`])
      digests.add(h.digest(readFileSync(path(`${name}.hdt`))));
  }
  t.is(digests.size, 1);
});
