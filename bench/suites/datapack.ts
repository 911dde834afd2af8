import { datapackOf, generatedPack, judgeThroughput, linkAll, megabytesOf } from "../datapack-inputs.js";
import { generatedQueries, generatedWiki } from "../generated-wiki.js";
import { apiProgram, compare, dumpmill, judge, race } from "../measure.js";
import { generated } from "../peers.js";
import { lbzip2, multistream, plainXml, saveOutput } from "../wiki-inputs.js";

const real = race("`datapack` on 109 MB of English XML", {
  plain: datapackOf("datapack, plain XML", plainXml()),
  parse: dumpmill(
    "decoding and parsing alone (text, writing no page)",
    "text",
    plainXml(),
    "--min-chars",
    "99999999",
  ),
  packed: datapackOf("datapack, bzip2", multistream),
  unpack: { label: "lbzip2 -dc", command: [lbzip2, "-dc", multistream] },
});
judgeThroughput(real.plain, plainXml());
const ownCost = (1000 * (real.plain.cpu - real.parse.cpu)) / megabytesOf(plainXml());
judge("CPU beyond decoding and parsing, for each MB", ownCost, " ms", { atMost: 6 });
compare(real.packed, real.unpack, "wall", 1);

// Few of the real sample's links have their target in it.
const MEGABYTES = 200;
const wiki = generatedWiki(MEGABYTES);
const packedWiki = generated(`wiki-${MEGABYTES}.xml.bz2`, (path) => saveOutput(path, lbzip2, "-9c", wiki));
const whole = race(
  `\`datapack\` on a generated wiki of ${MEGABYTES} MB`,
  {
    plain: datapackOf("datapack, plain XML", wiki),
    packed: datapackOf("datapack, bzip2", packedWiki),
    unpack: { label: "lbzip2 -dc", command: [lbzip2, "-dc", packedWiki] },
  },
  3,
);
judgeThroughput(whole.plain, wiki);
compare(whole.packed, whole.unpack, "wall", 1);

const QUERIES = 500_000;
const [pack, queries] = [generatedPack(MEGABYTES), generatedQueries(MEGABYTES, QUERIES)];
const linkInBatches = `
  const queries = (await import("node:fs")).readFileSync(process.argv[2], "utf8").split("\\n");
  const pack = await dumpmill.openDatapack(process.argv[1]);
  for (let start = 0; start < queries.length; start += 1000) pack.link(queries.slice(start, start + 1000));`;
const linking = race(
  `${QUERIES.toLocaleString("en")} short queries to that wiki's datapack`,
  {
    tsv: linkAll("link", pack, queries),
    json: linkAll("link --json", pack, queries, "--json"),
    annotate: linkAll("link --annotate", pack, queries, "--annotate"),
    api: apiProgram("link() with 1,000 queries a call", linkInBatches, pack, queries),
  },
  3,
);
for (const { label, cpu } of Object.values(linking)) {
  judge(`${label}, queries for each CPU second`, QUERIES / cpu, "", { atLeast: 200_000 });
}
