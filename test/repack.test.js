import { readFileSync } from "node:fs";
import { join } from "node:path";
import test from "ava";
import { build, info, repack, text } from "dumpmill";
import * as h from "./helpers.js";

const summary = async (dump) => ({ ...(await info(dump)), inputs: [] });

async function checkSameResults(t, dump) {
  const path = h.scratch(t);
  await h.dumpmill(["repack", dump, "-o", path("dump.parquet")]);
  t.deepEqual(await summary(path("dump.parquet")), await summary(dump));
  const options = { namespaces: "all", redirects: true, keepEmpty: true, fields: ["links", "wikitext"] };
  await build(dump, { output: path("a"), ...options });
  await build(path("dump.parquet"), { output: path("b"), taskSize: "300KB", ...options });
  t.deepEqual(h.digests(path("b")), h.digests(path("a")));
}

test("a repacked dump gives what the dump gives", (t) => checkSameResults(t, h.exampleWiki));

h.sharedTest("so do real ones: a whole wiki, a history and an old schema", async (t) => {
  for (const name of [
    "v0.10-ltgwiki-2017-whole.xml.bz2",
    "v0.10-frwiki-2022-history.xml",
    "v0.3-enwiki-2009.xml",
    "v0.10-enwiki-2016.xml.bz2",
  ]) {
    await checkSameResults(t, h.sharedDump(`originals/${name}`));
  }
});

test("a repack can keep a filtered set", async (t) => {
  const output = h.scratch(t)("dump.parquet");
  await repack(h.exampleWiki, { output, namespaces: [0], skipRedirects: true });
  t.like(await info(output), { pages: 11, redirects: 0 });
});

test("a newer format, other Parquet and a cut file are refused by name", async (t) => {
  const path = h.scratch(t);
  await repack(h.exampleWiki, { output: path("dump.parquet") });
  const stored = readFileSync(path("dump.parquet"), "latin1");
  const newer = path("newer", Buffer.from(stored.replace('{"version":1', '{"version":2'), "latin1"));
  await t.throwsAsync(info(newer), { code: "NEWER_FORMAT", message: /format 2/ });
  await t.throwsAsync(info(path("cut", Buffer.from(stored.slice(0, -9), "latin1"))), {
    code: "TRUNCATED_INPUT",
  });
  await text(h.exampleWiki, { output: path("text.parquet") });
  await t.throwsAsync(info(path("text.parquet")), { code: "WRONG_FORMAT", message: /not a repacked dump/ });
});

test("a flipped bit never changes the pages unnoticed", async (t) => {
  const path = h.scratch(t);
  await repack(h.exampleWiki, { output: path("dump.parquet") });
  const stored = readFileSync(path("dump.parquet"));
  const read = async (dump) => {
    await text(dump, {
      output: path("out"),
      force: true,
      threads: 1,
      namespaces: "all",
      redirects: true,
      fields: ["wikitext"],
    });
    return readFileSync(path("out"), "utf8");
  };
  const expected = await read(path("dump.parquet"));
  const random = h.seeded(12);
  for (let round = 0; round < 300; round++) {
    const damaged = Buffer.from(stored);
    const byte = random.below(stored.length);
    damaged[byte] ^= 1 << random.below(8);
    const outcome = await read(path("damaged", damaged)).catch(({ code }) => code);
    t.true(
      [expected, "DAMAGED_INPUT", "TRUNCATED_INPUT", "WRONG_FORMAT", "NEWER_FORMAT"].includes(outcome),
      `byte ${byte}: ${outcome.slice(0, 99)}`,
    );
  }
});

test("a file of format 1 still opens, whole", async (t) => {
  const stored = join(h.root, "test/fixtures/repacked-format-1.parquet");
  const args = ["--namespaces", "all", "--redirects", "--fields", "wikitext"];
  const records = h.parseLines((await h.dumpmill(["text", stored, ...args])).stdout);
  t.is(records.length, 15);
  t.like(records[11], {
    id: 12,
    url: "https://mills.example/wiki/Water_mill",
    redirect: "Watermill",
    wikitext: "#REDIRECT [[Watermill]]",
  });
});
