// Generates the English lemmatiser's tables in crates/words/data from WordNet 3.0:
//   apt-get install wordnet-base && npx tsx scripts/wordnet-tables.ts [WORDNET_DIR]
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const source = process.argv[2] ?? "/usr/share/wordnet";
const PARTS = ["noun", "verb", "adj", "adv"];
/** A sense key's type. 5 is a satellite adjective. */
const PART_OF_SENSE: Record<string, number> = { 1: 0, 2: 1, 3: 2, 4: 3, 5: 2 };

const isWord = (entry: string): boolean => /^[a-z]+$/.test(entry);
const linesOf = (name: string): string[] => readFileSync(join(source, name), "latin1").split("\n");

function save(name: string, lines: string[]): void {
  writeFileSync(new URL(`../crates/words/data/${name}`, import.meta.url), `${lines.join("\n")}\n`);
}

/** Each lemma's weight as a noun, verb, adjective and adverb: 0 if it is none, or its tagged uses plus 1. */
const weights = new Map<string, number[]>();
const exceptions = new Set<string>();
for (const [number, part] of PARTS.entries()) {
  for (const [lemma = ""] of linesOf(`index.${part}`).map((line) => line.split(" "))) {
    if (isWord(lemma)) weights.set(lemma, (weights.get(lemma) ?? [0, 0, 0, 0]).with(number, 1));
  }
  for (const [form = "", ...lemmas] of linesOf(`${part}.exc`).map((line) => line.split(" "))) {
    if (isWord(form)) for (const lemma of lemmas.filter(isWord)) exceptions.add(`${form} ${number} ${lemma}`);
  }
}
for (const line of linesOf("cntlist.rev")) {
  const [, lemma = "", type = "", uses] = /^([^%]+)%(\d)\S* \d+ (\d+)/.exec(line) ?? [];
  const [weight, part = 0] = [weights.get(lemma), PART_OF_SENSE[type]];
  if (weight?.[part]) weight[part] += Number(uses);
}

const lexicon = [...weights].map(([lemma, weight]) => `${lemma} ${weight.join(" ")}`.replace(/( 0)+$/, ""));
save("wordnet-lexicon.txt", lexicon.sort());
const formOf = (line: string): string => line.slice(0, line.indexOf(" "));
save(
  "wordnet-exceptions.txt",
  [...exceptions].sort((a, b) => Number(formOf(a) > formOf(b)) - Number(formOf(a) < formOf(b))),
);
const notice = linesOf("index.adv").filter((line) => line.startsWith("  "));
save(
  "WORDNET-LICENSE.txt",
  notice.map((line) => line.replace(/^ +\d+/, "").trim()),
);
