// Files that the first version of each of our formats wrote. They are never made anew.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import test from "ava";
import { openDatapack, openEncoded, terms } from "dumpmill";
import * as h from "./helpers.js";
import { jsonLines, readRows } from "./terms-helpers.js";

const stored = join(h.root, "test/fixtures/format-1");

test("a linker's index still answers", async (t) => {
  const pack = await openDatapack(stored);
  t.is(pack.aliases, 16);
  t.like(pack.link("mill"), [
    { entity: "Mill (building)", score: -1.7749190514328075, commonness: 5 / 6, linkProbability: 0.5 },
    { entity: "Mill (currency)", commonness: 1 / 6 },
  ]);
});

test("dictionaries still answer in both directions", async (t) => {
  const encoded = await openEncoded(stored);
  t.deepEqual(encoded.dictionaries, ["skus", "url_parts", "visitors", "words"]);
  for (const dictionary of encoded.dictionaries.map((name) => encoded.dictionary(name))) {
    for (let id = 0; id < dictionary.size; id++) t.is(dictionary.idOf(dictionary.keyOf(id)), id);
  }
  t.is(encoded.dictionary("skus").idOf("TEA-01"), 3);
  t.like(encoded.dictionary("visitors").entry(2), { key: "c-93ab", group: 1 });
});

test("a vocabulary still weighs new documents", async (t) => {
  const path = h.scratch(t);
  const input = path("in.jsonl", jsonLines(["The mills, a mill and an owl by the water."]));
  await terms(input, { output: path("out"), vocabulary: stored, matrixFormat: "libsvm" });
  t.deepEqual(readRows(path("out"), "counts"), [{ mill: 2, water: 1 }]);
  t.deepEqual(readFileSync(path("out/vocabulary.tsv")), readFileSync(join(stored, "terms/vocabulary.tsv")));
});
