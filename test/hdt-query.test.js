import { copyFileSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import test from "ava";
import { buildHdt, dumpHdt, indexHdt, openHdt, verifyHdt } from "dumpmill";
import { DataFactory } from "rdf-data-factory";
import * as h from "./helpers.js";
import * as rdf from "./rdf.js";

const mills = `${h.root}crates/hdt/tests/mills.hdt`;
const found = (file, pattern, page) => Array.from(file.search(pattern, page), rdf.storedQuad);
const fits = (pattern) => (triple) =>
  pattern.every((term, place) => term === "?" || rdf.stored(term) === triple[place]);

/** A seeded file, and patterns that it has, or has only the terms of. */
async function sample(path, seed, index) {
  const statements = rdf.randomStatements(seed, 4000);
  const built = await rdf.roundTrip(path, path("a.nt", rdf.toNTriples(statements)), {
    index,
    taskSize: "100KB",
  });
  const random = h.seeded(seed);
  const mixed = () => [0, 1, 2].map((place) => random.pick(statements)[place]);
  const triples = Array.from({ length: 25 }, () => [random.pick(statements), mixed()]).flat();
  const patterns = new Map(
    triples.flatMap((triple) => rdf.patternsOf(triple, "?")).map((it) => [it.join(" "), it]),
  );
  return { ...built, patterns: [...patterns.values()] };
}

for (const index of [true, false]) {
  test(`all eight patterns are found, counted and paged ${index ? "with" : "without"} an index`, async (t) => {
    const { output, triples, patterns } = await sample(h.scratch(t), 3, index);
    const file = await openHdt(output);
    const random = h.seeded(4);
    for (const terms of [
      ...patterns,
      ["<urn:absent>", "?", "?"],
      ['"a1"', "?", "?"],
      ["?", "?", '"absent"'],
    ]) {
      const pattern = terms.join(" ");
      const [all, expected] = [found(file, pattern), triples.filter(fits(terms))];
      t.is(rdf.asSet(all).join("\n"), rdf.asSet(expected).join("\n"), pattern);
      t.deepEqual([all.length, file.count(pattern)], [expected.length, expected.length], pattern);
      const [offset, limit] = [random.below(all.length + 2), random.below(20)];
      t.deepEqual(found(file, pattern, { offset, limit }), all.slice(offset, offset + limit), pattern);
    }
  });
}

test("the commands search, count, page and describe", async (t) => {
  const search = async (...args) => (await h.dumpmill(["hdt", "search", mills, ...args])).stdout;
  const grinds = "<http://example.org/grinds> <http://example.org/wheat>";
  t.is(await search(`? ${grinds}`, "--count"), "3\n");
  t.is(
    await search(`?mill ${grinds} .`, "--offset", 1, "--limit", 1),
    `<http://example.org/hill-mill> ${grinds} .\n`,
  );
  t.regex(
    await search('? ? "River Alder"@en-GB'),
    /^<http:\/\/example.org\/alder> .* "River Alder"@en-gb \.\n$/,
  );
  t.regex(
    await search("http://example.org/ford-mill", "?", "?"),
    /"Known as \\"the old clatter\\"\.\\nRebuilt/,
  );
  for (const pattern of ["? ?", "? rdfs:label ?", '? ? "open', "?x ? ?x"])
    t.is((await h.cli(["hdt", "search", mills, pattern])).code, 2, pattern);
  t.regex((await h.dumpmill(["hdt", "info", mills])).stdout, /^triples +36$.*^index +yes$/ms);
  t.like(JSON.parse((await h.dumpmill(["hdt", "info", mills, "--json"])).stdout), {
    triples: 36,
    order: "SPO",
  });
  t.regex((await h.dumpmill(["hdt", "verify", mills])).stdout, /OK, 36 triples and their index/);
});

test("long literals come out whole, and a closed pipe ends a dump quietly", async (t) => {
  const path = h.scratch(t);
  const text = rdf.toNTriples(
    [1, 2, 3, 4, 5].map((n) => ["<urn:s>", "<urn:p>", `"${String(n).repeat(1_500_000)}"`]),
  );
  await buildHdt(path("a.nt", text), { output: path("a.hdt") });
  t.true((await h.dumpmill(["hdt", "dump", path("a.hdt")])).stdout === text);
  t.is(found(await openHdt(path("a.hdt")), "? ? ?").length, 5);
  const dumping = h.cli(["hdt", "dump", path("a.hdt")]);
  dumping.child.stdout.once("data", () => dumping.child.stdout.destroy());
  t.like(await dumping, { code: 0, stderr: "" });
});

test("a file is an RDF/JS source until it is closed", async (t) => {
  const file = await openHdt(mills);
  const factory = new DataFactory();
  const year = factory.literal("1742", factory.namedNode("http://www.w3.org/2001/XMLSchema#gYear"));
  const [quad, ...others] = await file
    .match(factory.variable("s"), null, year, factory.defaultGraph())
    .toArray();
  const [mill, built] = ["weir-mill", "built"].map((name) => factory.namedNode(`http://example.org/${name}`));
  t.true(quad.equals(factory.quad(mill, built, year)) && others.length === 0);
  t.deepEqual(
    [file.countQuads(), file.countQuads(mill), file.countQuads(mill, null, null, mill)],
    [36, 7, 0],
  );
  file.close();
  t.throws(() => file.count("? ? ?"), { code: "USAGE" });
  await t.throwsAsync(file.match().toArray(), { code: "USAGE" });
});

h.testIf(existsSync(h.tool("comunica/node_modules")))("Comunica runs SPARQL over a file", async (t) => {
  const { QueryEngine } = createRequire(h.tool("comunica/"))("@comunica/query-sparql-rdfjs-lite");
  const query = `PREFIX : <http://example.org/> PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
    SELECT ?name ?kind WHERE { ?mill :grinds :wheat ; rdfs:label ?name ; :wheel [ :kind ?kind ] }`;
  const rows = await (
    await new QueryEngine().queryBindings(query, { sources: [await openHdt(mills)] })
  ).toArray();
  const named = rows.map((row) => `${row.get("name").value}: ${row.get("kind").value}`);
  t.deepEqual(new Set(named), new Set(["Ford Mill: undershot", "Weir Mill: overshot"]));
});

const PEERS = {
  "hdt-java": [
    "hdt-java/HdtJava.class",
    "java",
    "-cp",
    `${h.tool("hdt-java")}:${h.tool("hdt-java/lib/*")}`,
    "HdtJava",
  ],
  "the hdt crate": ["hdt-crate/bin/hdt-crate-peer", h.tool("hdt-crate/bin/hdt-crate-peer")],
};

for (const [peer, [installed, command, ...args]] of Object.entries(PEERS)) {
  h.testIf(existsSync(h.tool(installed)))(
    `${peer} accepts every checksum, and answers patterns as we do`,
    async (t) => {
      const path = h.scratch(t);
      const { output, patterns } = await sample(path, 5, true);
      const listed = path(
        "patterns",
        patterns
          .flat()
          .map((term) => `${term === "?" ? "" : rdf.stored(term)}\0`)
          .join(""),
      );
      const { code, stdout, stderr } = await h.execute(command, [...args, "search", output, listed]);
      t.is(code, 0, stderr);
      const file = await openHdt(output);
      const answers = stdout.split(/(?<=^|\0)\n\0/).slice(0, -1);
      t.is(answers.length, patterns.length);
      for (const [number, terms] of patterns.entries()) {
        const theirs = Array.from(answers[number].matchAll(/(.*?)\0(.*?)\0(.*?)\0/gs), (triple) =>
          triple.slice(1),
        );
        t.is(
          rdf.asSet(found(file, terms.join(" "))).join("\n"),
          rdf.asSet(theirs).join("\n"),
          terms.join(" "),
        );
      }
      const bytes = readFileSync(output);
      bytes[bytes.length - 9] ^= 1;
      copyFileSync(`${output}.index.v1-1`, path("damaged.hdt.index.v1-1"));
      t.not((await h.execute(command, [...args, "search", path("damaged.hdt", bytes), listed])).code, 0);
    },
  );
}

h.testIf(existsSync(h.tool(PEERS["the hdt crate"][0])))(
  "a file that the hdt crate built is read",
  async (t) => {
    const path = h.scratch(t);
    // The crate stores a literal's escapes as they are written.
    const statements = rdf.randomStatements(9, 300).filter(([, , object]) => !object.includes("\\"));
    const triples = rdf.asSet(statements.map((terms) => terms.map(rdf.stored)));
    await h.execute(PEERS["the hdt crate"][1], [
      "build",
      path("a.nt", rdf.toNTriples(statements)),
      path("theirs.hdt"),
    ]);
    await indexHdt(path("theirs.hdt"));
    t.like(await verifyHdt(path("theirs.hdt")), { triples: triples.length, indexed: true });
    t.deepEqual(rdf.asSet(found(await openHdt(path("theirs.hdt")), "? ? ?")), triples);
  },
);

/** The bytes with one control block's format changed, and its checksum mended. */
function withFormat(bytes, from, to) {
  const at = bytes.indexOf(`${from}>\0`);
  const [start, end] = [bytes.lastIndexOf("$HDT", at), bytes.indexOf(0, bytes.indexOf(0, at) + 1) + 1];
  const block = Buffer.from(bytes.toString("latin1", start, end).replace(from, to), "latin1");
  let crc = 0;
  for (const byte of block) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xa001 : 0);
  }
  return Buffer.concat([
    bytes.subarray(0, start),
    block,
    Buffer.of(crc & 255, crc >> 8),
    bytes.subarray(end + 2),
  ]);
}

test("other variants are refused by name, and other files as not HDT", async (t) => {
  const path = h.scratch(t);
  const variants = {
    dictionaryFour: ["dictionaryPlain", "dictionaryMult", "dictionaryFourPsfc", "dictionaryFourQuad"],
    triplesBitmap: ["triplesList", "triplesBitmapQuad"],
  };
  for (const [standard, names] of Object.entries(variants)) {
    for (const name of names) {
      const file = path("a.hdt", withFormat(readFileSync(mills), standard, name));
      await t.throwsAsync(openHdt(file), { code: "WRONG_FORMAT", message: new RegExp(`#${name}>`) });
    }
  }
  for (const file of [rdf.exampleRdf, path("empty.hdt", ""), path()])
    await t.throwsAsync(openHdt(file), { code: "WRONG_FORMAT" });
  await t.throwsAsync(openHdt(path("absent.hdt")), { code: "NOT_FOUND" });
});

test("a flipped bit or a cut anywhere after the header is an error", async (t) => {
  const path = h.scratch(t);
  const sound = readFileSync(mills);
  const random = h.seeded(6);
  const body = sound.indexOf("$HDT\x03");
  for (let round = 0; round < 200; round++) {
    const at = body + random.below(sound.length - body);
    const file = path(
      `${round}.hdt`,
      round % 4 ? Buffer.from(sound.with(at, sound[at] ^ (1 << random.below(8)))) : sound.subarray(0, at),
    );
    const { code } = await t.throwsAsync(
      round % 10 ? openHdt(file) : dumpHdt(file, { output: path("a.nt") }),
    );
    t.true(["DAMAGED_INPUT", "TRUNCATED_INPUT", "WRONG_FORMAT"].includes(code), code);
  }
});

test("the index of another file with as many triples is refused", async (t) => {
  const path = h.scratch(t);
  for (const [name, objects] of Object.entries({ a: "xy", b: "yx" })) {
    const text = `<urn:1> <urn:p> "${objects[0]}" .\n<urn:2> <urn:p> "${objects[1]}" .\n`;
    await buildHdt(path(`${name}.nt`, text), { output: path(`${name}.hdt`), index: true });
  }
  copyFileSync(path("a.hdt.index.v1-1"), path("b.hdt.index.v1-1"));
  await t.throwsAsync(openHdt(path("b.hdt")), {
    code: "DAMAGED_INPUT",
    message: /does not belong.*hdt index --force/s,
  });
  await indexHdt(path("b.hdt"), { force: true });
  t.deepEqual(found(await openHdt(path("b.hdt")), '? ? "x"'), [["urn:2", "urn:p", '"x"']]);
});

h.sharedTest("every file of hdt-cpp and hdt-java is verified, dumped and searched", async (t) => {
  const names = readdirSync(rdf.sharedRdf("hdt")).filter((name) => name.endsWith(".hdt"));
  t.is(names.length, 16);
  const factory = new DataFactory();
  for (const name of names) {
    const [source, output] = [rdf.sharedRdf(`hdt/${name}`), h.scratch(t)("a.nt")];
    const [info, file] = [await verifyHdt(source), await openHdt(source, { dataFactory: factory })];
    await dumpHdt(source, { output });
    t.is(rdf.parseTriples(readFileSync(output, "utf8")).length, info.triples, name);
    const lines = readFileSync(output, "utf8").split("\n").slice(0, -1);
    const triples = lines.map((line) => /^(\S+) (\S+) (.*) \.$/s.exec(line).slice(1));
    for (const triple of triples.filter((_, number) => number % Math.ceil(triples.length / 20) === 0)) {
      for (const terms of rdf.patternsOf(triple, "?")) {
        const expected = triples.filter((other) =>
          terms.every((term, place) => term === "?" || term === other[place]),
        );
        t.is(file.count(terms.join(" ")), expected.length, `${name}: ${terms.join(" ")}`);
      }
    }
  }
});

h.sharedTest("a file in another order has the same triples, indexed or not", async (t) => {
  const copy = h.scratch(t)("ops.hdt", readFileSync(rdf.sharedRdf("hdt/tiny.cpp-ops.hdt")));
  const plain = await openHdt(copy);
  await indexHdt(copy);
  t.like(await verifyHdt(copy), { order: "OPS", indexed: true });
  const [indexed, usual] = [await openHdt(copy), await openHdt(rdf.sharedRdf("hdt/tiny.cpp.hdt"))];
  for (const terms of rdf.patternsOf(["<http://e/a>", "<http://e/p>", '"x"@en'], "?")) {
    const [expected, ...others] = [usual, plain, indexed].map((file) =>
      rdf.asSet(found(file, terms.join(" "))),
    );
    t.deepEqual(others, [expected, expected]);
  }
});
