import { readdirSync } from "node:fs";
import { join } from "node:path";
import test from "ava";
import { build, terms } from "dumpmill";
import * as h from "./helpers.js";
import { analyze, jsonLines, randomDocuments, readRows } from "./terms-helpers.js";

test("the analysis counts every stage", async (t) => {
  const documents = [
    "The owls and the Owl were 7 x",
    `owl ${"emu ".repeat(11)}`,
    "fox ".repeat(49),
    "the fox",
  ];
  const { report } = await analyze(t, documents);
  t.deepEqual(
    report.stages.map((stage) => Object.values(stage)),
    [
      ["words", 71, 9, 71 / 4, 12 / 4],
      ["withoutStopWords", 66, 6, 66 / 4, 8 / 4],
      ["lemmas", 66, 5, 66 / 4, 7 / 4],
      ["terms", 64, 3, 64 / 4, 5 / 4],
    ],
  );
  t.like(report, {
    topTerms: [{ term: "fox", tf: 50, df: 2 }, { term: "emu" }, { term: "owl" }],
    tf: { count: 3, min: 3, max: 50, mean: 64 / 3, median: 11 },
    df: { min: 1, max: 2, median: 2, histogram: [{ terms: 1 }, { from: 2, to: 3, terms: 2 }] },
    confined: { terms: 1, top: [{ term: "emu", tf: 11 }] },
    suggestedVocabulary: 1,
    ranks: [{ rank: 1, tf: 50, coverage: 50 / 64 }, { rank: 2 }, { rank: 3, tf: 3, coverage: 1 }],
    vocabulary: { size: 2, coverage: 53 / 64 },
    matrix: { rows: 4, columns: 2, entries: 4, emptyRows: 0 },
  });
  t.deepEqual(report.dropped.tokens, { stopWord: 5, number: 1, tooShort: 1, outsideVocabulary: 11 });
  const thresholds = report.tf.thresholds.map(({ condition, terms }) => `${condition}: ${terms}`);
  t.deepEqual(thresholds, ["= 1: 0", "> 1: 3", "> 10: 2", "> 50: 0", "> 100: 0", "> 1000: 0"]);
});

test("--analyze-only prints a summary and writes no matrix, and --force clears the old one", async (t) => {
  const path = h.scratch(t);
  const args = ["terms", path("in.jsonl", jsonLines(["owl owl emu", "owl"])), "-o", path("out")];
  await h.dumpmill(args);
  path("out/notes.txt", "mine");
  t.is((await h.cli(args)).code, 1);
  const { stderr } = await h.dumpmill([...args, "--analyze-only", "--force"]);
  t.regex(stderr, /2 documents; a vocabulary of 1 covers 75\.0%.*top terms: owl 3, emu 1/s);
  t.deepEqual(readdirSync(path("out")), ["notes.txt", "report.html", "report.json", "term-stats.parquet"]);
});

test("threads, memory and task size change nothing", async (t) => {
  const path = h.scratch(t);
  const documents = randomDocuments(h.seeded(3), 2500, { words: 1e14, longest: 400 });
  const input = path("in.jsonl", jsonLines(documents));
  const ways = [
    {},
    { threads: 1, memory: "16MB" },
    { threads: 5, taskSize: "300KB" },
    { threads: 1, taskSize: "100KB" },
  ];
  const results = [];
  for (const [index, way] of ways.entries()) {
    const report = await terms(input, { output: path(`out-${index}`), minTf: 2, ...way });
    results.push({ files: h.digests(path(`out-${index}`)), summary: report.terms });
  }
  t.true(results[0].summary.tf.count > 250_000, "too few terms to spill");
  for (const result of results.slice(1)) t.deepEqual(result, results[0]);
});

test("millions of distinct terms stay within the budget, or fail early as a vocabulary", async (t) => {
  const path = h.scratch(t);
  const line = (_, row) => `owl ${Array.from({ length: 1000 }, (_, k) => `t${row * 1000 + k}`).join(" ")}`;
  const input = path("in.jsonl", jsonLines(Array.from({ length: 3000 }, line)));
  const args = ["terms", input, "--memory", "32MB", "--min-df", "1", "-o"];
  t.true((await h.peakMemory([...args, path("out")])) < 32 + 150);
  t.is(h.readJson(path("out/report.json")).terms.tf.count, 3_000_001);
  const { stderr } = await h.cli([...args, path("all"), "--vocab", "all"]);
  t.regex(stderr, /a vocabulary of 3000001 terms will not fit.*--memory \d+MB/s);
});

test("build writes the same files as terms, with a row for each record of the text", async (t) => {
  const path = h.scratch(t);
  const pages = [
    { title: "Owl", text: "'''Owls''' hunt [[mouse|mice]].<ref>isbn</ref>" },
    { title: "Owls", redirect: "Owl" },
    { title: "Blank", text: "" },
    { title: "Talk:Owl", ns: 1, text: "owl" },
    { title: "Mouse", text: "A mouse flees owls.\n[[Category:Rodents]]" },
  ];
  const dump = path("dump.xml", h.dumpXml(pages));
  const options = { minDf: 1, matrixFormat: "libsvm" };
  const report = await build(dump, { output: path("built"), ...options });
  await terms(dump, { output: path("alone"), ...options });
  t.deepEqual(h.digests(path("built/terms")), h.digests(path("alone")));
  t.deepEqual(readRows(path("alone"), "counts"), [
    { owl: 1, hunt: 1, mouse: 1 },
    { mouse: 1, flee: 1, owl: 1 },
  ]);
  t.deepEqual(report.terms.dropped.documents, report.text.dropped);
  const again = await terms(path("built/text.jsonl"), {
    output: path("again"),
    vocabulary: path("built"),
    matrixFormat: "libsvm",
  });
  t.deepEqual(h.digests(path("again")), h.digests(path("alone")));
  t.is(again.dump, undefined);
});

test("build succeeds on a wiki too small for a vocabulary, and says so", async (t) => {
  for (const { pages, reason } of [
    { pages: [{ title: "Owl", text: "An owl." }], reason: "--min-df 2" },
    { pages: [], reason: "there are no documents" },
  ]) {
    const path = h.scratch(t);
    const { stderr } = await h.dumpmill(["build", path("dump.xml", h.dumpXml(pages)), "-o", path("out")]);
    t.true(stderr.includes(`the vocabulary is empty: ${reason}`));
    t.like(h.readJson(path("out/report.json")).terms.matrix, { rows: pages.length, columns: 0 });
  }
});

h.sharedTest("real dumps give words of their language, and no markup", async (t) => {
  const expected = { "dewiki-sample": "jahr", "jawiki-sample": "日本" };
  for (const [name, common] of Object.entries(expected)) {
    const report = await terms(h.sharedDump(`${name}.xml.bz2`), {
      output: h.scratch(t)("out"),
      analyzeOnly: true,
    });
    const top = report.terms.topTerms.map(({ term }) => term);
    t.true(top.includes(common), top.join(" "));
    t.deepEqual(
      top.filter((term) => ["ref", "nbsp", "http", "der", "の"].includes(term)),
      [],
    );
  }
});

h.pythonTest("the example finds the topics of a corpus", async (t) => {
  const path = h.scratch(t);
  const random = h.seeded(4);
  const subjects = [
    "owl hawk eagle wren crow swan goose duck",
    "moon star planet comet orbit sun galaxy nebula",
  ];
  const documents = Array.from({ length: 90 }, (_, index) => {
    const words = subjects[index % 3 ? 0 : 1].split(" ");
    return { title: words[0], text: Array.from({ length: 20 }, () => random.pick(words)).join(" ") };
  });
  await terms(path("in.jsonl", jsonLines(documents)), { output: path("out") });
  const script = join(h.root, "examples/topics.py");
  const { stdout } = await h.execute(h.tool("python/bin/python"), [script, path("out"), 2]);
  const topics = [...stdout.matchAll(/^ ?\d+\. (.*)/gm)].map(([, words]) => words.split(" ").sort());
  t.deepEqual(
    topics,
    subjects.map((words) => words.split(" ").sort()),
  );
});
