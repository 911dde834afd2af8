// The text of real articles, by the reference data's own scorer.
import * as h from "./helpers.js";

const PAIRS = h.sharedDump("rendered/html-pairs.jsonl.gz");

async function scorer(...args) {
  const { code, stdout, stderr } = await h.execute("python3", [h.shared("tools/score-text"), ...args]);
  if (code !== 0) throw new Error(stderr);
  return stdout;
}

async function extracted(t, dump) {
  const output = h.scratch(t)("text.jsonl");
  await h.dumpmill(["text", dump, "-o", output]);
  return output;
}

for (const name of ["enwiki-sample", "enwiki-rewrapped-multistream"]) {
  h.sharedTest(`${name} has no markup, no holes, and its measurements and prose`, async (t) => {
    const dump = h.sharedDump(`${name}.xml.bz2`);
    const printed = await scorer("dump", dump, await extracted(t, dump));
    const { leftovers, holes, measurements, prose } = JSON.parse(printed);
    t.log(printed.trim());
    t.true(leftovers <= 5 && holes <= 5 && measurements >= 99.5 && prose >= 99.9, printed);
  });
}

for (const [wiki, leastRecall, leastPrecision] of [
  ["enwiki", 99, 99.7],
  ["frwiki", 98, 99.3],
]) {
  h.sharedTest(`${wiki} text matches Wikipedia's own HTML`, async (t) => {
    const dump = h.scratch(t)("pairs.xml", await scorer("wrap", PAIRS, wiki));
    const printed = await scorer("rendered", PAIRS, wiki, await extracted(t, dump));
    const { recall, precision } = JSON.parse(printed);
    t.log(printed.trim());
    t.true(recall >= leastRecall && precision >= leastPrecision, printed);
  });
}
