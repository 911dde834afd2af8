import { readFileSync } from "node:fs";
import test from "ava";
import { lemmatize } from "dumpmill";
import { shared, sharedTest } from "./helpers.js";

test("regular, irregular and unknown forms get their lemmas", (t) => {
  const lemmas = {
    women: "woman",
    was: "be",
    routes: "route",
    Mice: "mouse",
    studies: "study",
    running: "run",
    larger: "large",
    "children’s": "child",
    blockchains: "blockchain",
    cryptocurrencies: "cryptocurrency",
  };
  t.deepEqual(Object.keys(lemmas).map(lemmatize), Object.values(lemmas));
});

test("names, function words and words that only look inflected stay", (t) => {
  for (const word of [
    "James",
    "news",
    "physics",
    "species",
    "data",
    "his",
    "its",
    "thing",
    "Zürich",
    "",
    "1990s",
  ]) {
    t.is(lemmatize(word), word.toLowerCase());
  }
  t.throws(() => lemmatize(7), { code: "USAGE" });
});

sharedTest("at least 97% of the treebank's content words get its lemma", (t) => {
  const rows = readFileSync(shared("terms/lemmas/ewt-dev-test.tsv"), "utf8").split("\n");
  let [right, all] = [0, 0];
  for (const [form, lemma, part, count] of rows.map((row) => row.split("\t"))) {
    if (!["NOUN", "VERB", "ADJ", "ADV"].includes(part)) continue;
    all += Number(count);
    if (lemmatize(form) === lemma.toLowerCase()) right += Number(count);
  }
  t.log(`${((100 * right) / all).toFixed(2)}% of ${all}`);
  t.true(right / all >= 0.97);
});
