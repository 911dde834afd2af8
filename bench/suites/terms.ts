import { statSync } from "node:fs";
import { compare, type Contender, dumpmill, judge, output, race } from "../measure.js";
import { python } from "../peers.js";
import { englishText, multistream, plainXml } from "../wiki-inputs.js";

const corpus = englishText();
const interpreter = python();
const LOAD = `import json, sys
from sklearn.feature_extraction.text import TfidfVectorizer
texts = [json.loads(line)["text"] for line in open(sys.argv[1], encoding="utf-8")]\n`;
const sklearn = (label: string, work: string): Contender => ({
  label,
  command: [interpreter, "-c", LOAD + work, corpus],
});
const terms = (label: string, input: string): Contender =>
  dumpmill(label, "terms", input, "-o", output("terms"));
const build = (only: string): Contender =>
  dumpmill(`build --only ${only}`, "build", plainXml(), "-o", output("built"), "--only", only);

const megabytes = (path: string): number => statSync(path).size / 1e6;
const text = race(`TF-IDF of the English sample's text, ${megabytes(corpus).toFixed(0)} MB of JSON Lines`, {
  ours: terms("terms, with lemmas", corpus),
  peer: sklearn("scikit-learn's TfidfVectorizer", "TfidfVectorizer().fit_transform(texts)"),
  loading: sklearn("its imports and reading alone", ""),
});
compare(text.ours, text.peer, "cpu", 5);
const fitting = text.peer.cpu - text.loading.cpu;
judge("the whole of terms against fit_transform alone, cpu", fitting / text.ours.cpu, "×", { atLeast: 5 });

const built = race("What terms add to `build`, on 109 MB of plain XML", {
  without: build("text"),
  with: build("text,terms"),
});
const added = (1000 * (built.with.cpu - built.without.cpu)) / megabytes(plainXml());
judge("CPU for each MB of XML", added, " ms", { atMost: 5 });

const dump = race("From the 109 MB dump in bzip2 to a TF-IDF matrix", { ours: terms("terms", multistream) });
const makeWiki = [interpreter, "-m", "gensim.scripts.make_wiki", multistream, output("wiki")];
const slow = race("The same, once", { peer: { label: "gensim's make_wiki", command: makeWiki } }, 1);
compare(dump.ours, slow.peer, "cpu", 20);
