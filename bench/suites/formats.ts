// Every way in to the text job and out of it, and wikis that the parser was not tuned on.
import { execFileSync } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import { apiProgram, compare, type Contender, dumpmill, output, race } from "../measure.js";
import { generated, made, shared } from "../peers.js";
import { lbzip2, multistream, plainXml, saveOutput, writeRepeated } from "../wiki-inputs.js";

const xml = plainXml();
const to = (name: string, ...args: string[]): Contender =>
  dumpmill([name, ...args].join(" "), "text", xml, "-o", output(name), ...args);
const EACH_PAGE = "for await (const page of dumpmill.readPages(process.argv[1]))";

race(
  "Each output, from 109 MB of plain XML",
  {
    jsonl: to("text.jsonl"),
    fields: to("text.jsonl", "--fields", "links,sections,categories,infobox"),
    plain: to("text.txt"),
    markdown: to("text.md"),
    xml: to("text.xml"),
    parquet: to("text.parquet"),
    gzip: to("text.jsonl.gz"),
    zstd: to("text.jsonl.zst"),
    wikiforia: dumpmill("wikiforia", "wikiforia", "-pages", xml, "-output", output("pages.xml")),
    repack: dumpmill("repack", "repack", xml, "-o", output("dump.parquet")),
    info: dumpmill("info", "info", xml),
    pages: apiProgram("readPages", `${EACH_PAGE} page.text.length;`, xml),
    parse: apiProgram(
      "readPages, then parseWikitext on each",
      `${EACH_PAGE.replace("[1]", '[1], { fields: ["wikitext"] }')} dumpmill.parseWikitext(page.wikitext);`,
      xml,
    ),
  },
  3,
);

const repacked = made("enwiki.parquet", "repack", xml);
const gzipped = generated("enwiki.xml.gz", (path) => saveOutput(path, "gzip", "-c", xml));
const inputs = race(
  "Each input, as JSON Lines to /dev/null",
  {
    bzip2: dumpmill("text from bzip2", "text", multistream),
    repacked: dumpmill("text from a repacked dump", "text", repacked),
    gzip: dumpmill("text from gzip", "text", gzipped),
  },
  5,
);
compare(inputs.repacked, inputs.bzip2, "wall", 2.5);

/** A real dump, repeated to about 100 MB of plain XML. */
function enlarged(label: string, name: string): Contender {
  const path = generated(`${label.replaceAll(" ", "-")}.xml`, (target) => {
    const source = shared(`dumps/wiki/${name}`);
    const bytes = name.endsWith(".bz2")
      ? execFileSync(lbzip2, ["-dc", source], { maxBuffer: 1 << 28 })
      : readFileSync(source);
    writeRepeated(target, bytes.toString(), Math.round(1e8 / bytes.length));
  });
  return dumpmill(
    `${label}, ${Math.round(statSync(path).size / 1e6)} MB`,
    "build",
    path,
    "-o",
    output("built"),
  );
}

race(
  "`build` on other wikis, each repeated to about 100 MB of plain XML",
  {
    english: dumpmill("English, 109 MB", "build", xml, "-o", output("built")),
    french: enlarged("French", "frwiki-rewrapped.xml.bz2"),
    japanese: enlarged("Japanese", "jawiki-sample.xml.bz2"),
    wiktionary: enlarged("Wiktionary", "originals/v0.10-enwiktionary-2018.xml.bz2"),
    small: enlarged("Latgalian", "originals/v0.10-ltgwiki-2017-whole.xml.bz2"),
    history: enlarged("French history", "originals/v0.10-frwiki-2022-history.xml"),
  },
  3,
);
