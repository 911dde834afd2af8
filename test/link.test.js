import { readFileSync, writeFileSync } from "node:fs";
import { once } from "node:events";
import test from "ava";
import { build, datapack, openDatapack } from "dumpmill";
import { felLinker, normalize, randomLog, randomWiki } from "./datapack-model.js";
import * as h from "./helpers.js";

const PAGES = [
  {
    title: "Guide",
    text: "[[New York]] [[New York]] [[York]] [[The New York Times|New York Times]] [[Tokyo|東京]] [[Kyoto|京都]] [[Tokyo Metropolis|東京都]] [[The]]",
  },
  { title: "Prose", text: "the ".repeat(200) },
  ...["New York", "York", "The New York Times", "Tokyo", "Kyoto", "Tokyo Metropolis", "The"].map((title) => ({
    title,
  })),
];

async function packOf(t, pages = PAGES, options = {}) {
  const path = h.scratch(t);
  await datapack(path("wiki.xml", h.dumpXml(pages)), { output: path("pack"), ...options });
  return path("pack");
}

const rows = ({ stdout }) =>
  stdout
    .split("\n")
    .slice(0, -1)
    .map((line) => line.split("\t"));

h.sharedTest("the worked example has FEL's scores", async (t) => {
  const output = h.scratch(t)("built");
  await build(h.shared("datapack/fel-example/dump.xml"), { output, only: ["datapack"] });
  const expected = [
    ["mercury", "mercury", "Mercury (planet)", -1.6659894165, 2 / 3, 3 / 7],
    ["mercury", "mercury", "Mercury (element)", -2.111320899, 1 / 3, 3 / 7],
    ["sun", "sun", "Sun", -1.777254783, 1, 1 / 2],
    ["suns", "suns", "Sun", -1.6996903574, 1, 1],
    ["mercurio", "mercurio", "Mercury (planet)", -1.5979996513, 1, 1],
    ["Mercúrio", "mercúrio", "Mercury (planet)", -1.5979996513, 1, 1],
  ];
  const queries = ["mercury", "sun", "suns", "vulcan", "mercurio", "Mercúrio"];
  const rounded = (row) =>
    row.map((value, column) =>
      column < 3 ? value : Number(column === 3 ? Number(value).toFixed(10) : value),
    );
  t.deepEqual(rows(await h.dumpmill(["link", `${output}/datapack`, ...queries])).map(rounded), expected);
  const lines = h.parseLines(
    (await h.dumpmill(["link", output, "--json"], { input: queries.join("\n") })).stdout,
  );
  t.deepEqual(Object.keys(lines[0]), ["query", "alias", "entity", "score", "commonness", "linkProbability"]);
  t.deepEqual(
    lines.map((line) => rounded(Object.values(line))),
    expected,
  );
});

test("every span of a query is ranked as FEL would from features.dat", async (t) => {
  const pages = randomWiki(11, 60);
  const log = randomLog(11, pages, 300);
  const queryLog = h.scratch(t)("log.tsv", log.map((line) => `${line.join("\t")}\n`).join(""));
  const folder = await packOf(t, pages, { queryLog, maxCandidates: 9 });
  const [pack, candidatesOf] = [await openDatapack(folder), felLinker(folder)];
  // FEL does not look inside runs of Chinese, Japanese or Thai.
  const words = log.map(([query]) => query).filter((query) => !/[\u0e00-\u0eff\u3000-\u9fff]/.test(query));
  const queries = words.map((query, index) => `${query}, ${words[(index * 7) % words.length]}`);
  const byName = (a, b) => (`${a.alias}\t${a.entity}` < `${b.alias}\t${b.entity}` ? -1 : 1);
  const answers = pack.link(queries, { top: 1000 });
  t.true(answers.flat().length > 1000);
  for (const [index, query] of queries.entries()) {
    const parts = normalize(query).split(" ");
    const spans = parts.flatMap((_, from) =>
      parts.slice(from).map((__, more) => parts.slice(from, from + more + 1).join(" ")),
    );
    const expected = [...new Set(spans)].flatMap(candidatesOf).sort(byName);
    const found = answers[index].toSorted(byName);
    t.deepEqual(
      found.map(({ alias, entity }) => [alias, entity]),
      expected.map(({ alias, entity }) => [alias, entity]),
    );
    t.true(found.every(({ score }, at) => Math.abs(score - expected[at].score) < 1e-12));
    t.deepEqual(
      answers[index],
      answers[index].toSorted((a, b) => b.score - a.score),
    );
    t.deepEqual(pack.link(query, { top: 3 }), answers[index].slice(0, 3));
  }
});

test("aliases are found inside text without spaces", async (t) => {
  const pack = await openDatapack(await packOf(t));
  t.deepEqual(
    pack
      .link("私は東京都に住む")
      .map(({ alias }) => alias)
      .sort(),
    ["京都", "東京", "東京都"],
  );
  t.deepEqual(pack.link("東 京"), []);
  t.deepEqual(pack.link("yorkshire"), []);
});

test("--annotate picks whole names, with offsets in code points, and the API in UTF-16 units", async (t) => {
  const folder = await packOf(t);
  const text = "😀 The New York Times,\tin York and 東京都";
  const found = rows(await h.dumpmill(["link", folder, "--annotate"], { input: `nothing\n${text}\n` }));
  t.deepEqual(
    found.map((row) => [row[0], row[2], ...row.slice(6)]),
    [
      ["2", "The New York Times", "6", "20", "New York Times"],
      ["2", "York", "25", "29", "York"],
      ["2", "Tokyo Metropolis", "34", "37", "東京都"],
    ],
  );
  const pack = await openDatapack(folder);
  const mentions = pack.annotate(text, { minLinkProbability: 0 });
  t.deepEqual(
    mentions.map(({ start, end }) => text.slice(start, end)),
    ["The", "New York Times", "York", "東京都"],
  );
  t.deepEqual(
    pack.annotate(["New\nYork", ""]).map((own) => own.map(({ mention }) => mention)),
    [["York"], []],
  );
});

test("queries on standard input are answered as they come, whatever their line ends", async (t) => {
  const folder = await packOf(t);
  const running = h.cli(["link", folder, "--top", "1"], { input: null });
  running.child.stdin.write("\uFEFFyork\r\n");
  await once(running.child.stdout, "data");
  running.child.stdin.end(`\n${"a\tnew york\r\n".repeat(20_000)}東京`);
  const queries = rows(await running).map(([query]) => query);
  t.deepEqual(queries, ["york", ...Array(20_000).fill("a new york"), "東京"]);
  const { code, stderr } = await h.cli(["link", folder], { input: Buffer.from("york\ncaf\xe9\n", "latin1") });
  t.is(code, 1);
  t.regex(stderr, /standard input: line 2: .*UTF-8/);
});

test("wrong use is refused by name", async (t) => {
  const folder = await packOf(t);
  const pack = await openDatapack(folder);
  t.is(pack.aliases, 7);
  t.throws(() => pack.link(7), { code: "USAGE" });
  t.throws(() => pack.link("york", { tpo: 1 }), { code: "USAGE", message: /tpo/ });
  t.is((await h.cli(["link", folder, "--top", "0"])).code, 2);
  pack.close();
  t.throws(() => pack.link("york"), { code: "USAGE", message: /closed/ });
  await t.throwsAsync(openDatapack(h.scratch(t)()), { code: "NOT_FOUND", message: /link\.index/ });
});

test("a foreign, newer, cut or damaged index is an error, never a crash", async (t) => {
  const folder = await packOf(t);
  const whole = readFileSync(`${folder}/link.index`);
  const openAs = (bytes) => {
    writeFileSync(`${folder}/link.index`, bytes);
    return openDatapack(folder);
  };
  const changed = (at, byte) => Buffer.from(whole).fill(byte, at, at + 1);
  await t.throwsAsync(openAs(""), { code: "WRONG_FORMAT" });
  await t.throwsAsync(openAs(changed(8, 2)), { code: "NEWER_FORMAT", message: /format 2/ });
  await t.throwsAsync(openAs(whole.subarray(0, -1)), { code: "TRUNCATED_INPUT" });
  const codes = new Set();
  for (let at = 12; at < whole.length - 8; at++) {
    let pack;
    try {
      pack = await openAs(changed(at, whole[at] ^ 0xff));
      pack.link("the new york times 東京都");
    } catch (error) {
      codes.add(error.code);
    }
    pack?.close();
  }
  t.deepEqual([...codes], ["DAMAGED_INPUT"]);
});
