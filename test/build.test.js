// The main job on real dumps.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import test from "ava";
import { build, datapack, terms, text } from "dumpmill";
import * as h from "./helpers.js";

const REAL_DUMPS = [
  "enwiki-sample.xml.bz2",
  "enwiki-rewrapped-multistream.xml.bz2",
  "originals/v0.10-ltgwiki-2017-whole.xml.bz2",
  "jawiki-sample.xml.bz2",
];

for (const name of REAL_DUMPS) {
  h.sharedTest(`${name} gives the same bytes on 1 thread, on 2, and within 64 MB`, async (t) => {
    const path = h.scratch(t);
    const args = (folder, ...more) => ["build", h.sharedDump(name), "-o", path(folder), ...more];
    await h.dumpmill(args("one", "--threads", 1));
    await h.dumpmill(args("two", "--threads", 2, "--task-size", "2MB"));
    const peak = await h.peakMemory(args("small", "--threads", 16, "--memory", "64MB"));
    t.true(peak <= 64 + 150, `${peak} MB`);
    for (const folder of ["two", "small"]) t.deepEqual(h.digests(path(folder)), h.digests(path("one")));
    const { dump, text: pages } = h.readJson(path("one/report.json"));
    t.is(
      Object.values(pages.dropped).reduce((sum, count) => sum + count, pages.written),
      dump.pages,
    );
    t.is(h.readLines(path("one/text.jsonl")).length, pages.written);
  });
}

test("each product is what its own job makes", async (t) => {
  const path = h.scratch(t);
  await build(h.exampleWiki, { output: path("all") });
  t.deepEqual(readdirSync(path("all")).sort(), [
    "datapack",
    "report.html",
    "report.json",
    "terms",
    "text.jsonl",
  ]);
  await text(h.exampleWiki, { output: path("text.jsonl") });
  t.deepEqual(readFileSync(path("all/text.jsonl")), readFileSync(path("text.jsonl")));
  for (const [name, job] of Object.entries({ datapack, terms })) {
    await job(h.exampleWiki, { output: path(name) });
    t.deepEqual(h.digests(path(`all/${name}`)), h.digests(path(name)));
  }
});

test("--only makes just those products, and --force leaves the others alone", async (t) => {
  const path = h.scratch(t);
  await h.dumpmill(["build", h.exampleWiki, "-o", path("out"), "--only", "text"]);
  t.false(existsSync(path("out/datapack")));
  await h.dumpmill(["build", h.exampleWiki, "-o", path("out"), "--only", "datapack", "--force"]);
  t.true(existsSync(path("out/datapack/features.dat")) && existsSync(path("out/text.jsonl")));
});

test("a dump with no pages builds", async (t) => {
  const path = h.scratch(t);
  t.like(await build(path("in.xml", h.dumpXml([])), { output: path("out") }), {
    dump: { pages: 0 },
    text: { written: 0 },
  });
});

test("a product that does not fit its share of the memory waits for the others", async (t) => {
  const path = h.scratch(t);
  const titles = Array.from(
    { length: 1_300_000 },
    (_, id) => `<page><title>R${id}</title><ns>0</ns><id>${id + 99}</id><redirect title="Page 1"/></page>\n`,
  );
  const dump = path("in.xml", h.dumpXml([...h.randomPages(3, 30, 100), ...titles]));
  await t.throwsAsync(build(dump, { output: path("a third"), memory: "86MB" }), { code: "MEMORY_BUDGET" });
  await build(dump, { output: path("shared"), threads: 2, memory: "256MB" });
  await build(dump, { output: path("in turn"), threads: 1 });
  t.deepEqual(h.digests(path("shared")), h.digests(path("in turn")));
});
