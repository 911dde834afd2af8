import { appendFileSync, readFileSync } from "node:fs";
import { type Contender, dumpmill, judge, output, race } from "../measure.js";
import { generated } from "../peers.js";
import { englishText } from "../wiki-inputs.js";

const BUDGET_MB = 64;
const ALLOWANCE_MB = 150;

const tenTimes = generated("enwiki-10.jsonl", (path) => {
  const once = readFileSync(englishText());
  for (let copy = 0; copy < 10; copy++) appendFileSync(path, once);
});

const distinct = generated("distinct-terms.jsonl", (path) => {
  for (let row = 0; row < 30_000; row++) {
    const words = Array.from({ length: 1000 }, (_, index) => `t${(row * 1000 + index).toString(36)}0`);
    appendFileSync(path, `{"text":"topic${row % 5000} ${words.join(" ")}"}\n`);
  }
});

const terms = (label: string, input: string): Contender =>
  dumpmill(label, "terms", input, "-o", output("terms"), "--memory", `${BUDGET_MB}MB`);
const figures = race(
  `\`terms --memory ${BUDGET_MB}MB\``,
  {
    tenTimes: terms("the English sample's text, ten times", tenTimes),
    distinct: terms("30 million distinct terms", distinct),
  },
  1,
);
for (const { label, memory } of Object.values(figures)) {
  judge(`peak memory, ${label}`, memory, " MB", { atMost: BUDGET_MB + ALLOWANCE_MB });
}
