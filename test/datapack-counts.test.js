// Generated wikis against the independent count of datapack-model.js.
import { readFileSync } from "node:fs";
import test from "ava";
import { datapack } from "dumpmill";
import { countDatapack, felFiles, randomLog, randomWiki } from "./datapack-model.js";
import * as h from "./helpers.js";

const EVERYTHING = { ngram: true, titleAliases: true, hasLog: true };
const CASES = [
  {},
  { keepDisambiguation: true },
  { ngram: true },
  { titleAliases: true },
  { hasLog: true },
  { minCount: 2 },
  { maxCandidates: 2 },
  { minLinkProbability: 0.4 },
  EVERYTHING,
  { ...EVERYTHING, minCount: 3, maxCandidates: 3, minLinkProbability: 0.3 },
];

async function generate(path, seed, { hasLog, ...options }, more = {}) {
  const pages = randomWiki(seed, 40);
  const log = hasLog ? randomLog(seed, pages, 150) : [];
  const queryLog = hasLog ? path("log.tsv", log.map((line) => `${line.join("\t")}\n`).join("")) : undefined;
  const output = path(`pack-${seed}`);
  const report = await datapack(path("wiki.xml", h.dumpXml(pages)), {
    output,
    queryLog,
    ...options,
    ...more,
  });
  return { output, report, expected: countDatapack(pages, { ...options, log }) };
}

for (const [number, options] of CASES.entries()) {
  test(`FEL's files and the report agree with a simple count, given ${JSON.stringify(options)}`, async (t) => {
    const path = h.scratch(t);
    for (const [round, taskSize] of [undefined, "6KB", undefined].entries()) {
      const seed = 10 * number + round;
      const { output, report, expected } = await generate(path, seed, options, { taskSize });
      t.true(expected.aliases.length > 10);
      for (const [name, content] of Object.entries(felFiles(expected))) {
        t.is(readFileSync(`${output}/${name}`, "utf8"), content, `${name}, seed ${seed}`);
      }
      const ambiguous = expected.aliases
        .map(({ alias, candidates, links }) => ({ alias, candidates: candidates.length, links }))
        .sort((a, b) => b.candidates - a.candidates || b.links - a.links);
      t.deepEqual(
        report.datapack.mostAmbiguous,
        ambiguous.filter(({ candidates }) => candidates > 1).slice(0, 20),
      );
      t.like(report.datapack, {
        entities: expected.numbered.length,
        aliases: expected.aliases.length,
        candidates: expected.aliases.flatMap(({ candidates }) => candidates).length,
        redirects: expected.redirects.length,
        links: { seen: expected.seen, kept: expected.edges.length },
        fates: { articles: { seen: report.dump.articles }, redirects: { seen: report.dump.redirects } },
      });
      const { seen, kept, dropped } = report.datapack.links;
      t.is(
        Object.values(dropped).reduce((sum, count) => sum + count, kept),
        seen,
      );
    }
  });
}

const READ_TABLES = `
import json, sys, numpy, pyarrow.parquet
names = ["entities", "aliases", "candidates", "redirects", "links"]
tables = {name: pyarrow.parquet.read_table(f"{sys.argv[1]}/{name}.parquet").to_pylist() for name in names}
# PageRank as the solution of its linear system.
number = {row["page_id"]: index for index, row in enumerate(tables["entities"])}
n = len(number)
links = numpy.zeros((n, n))
for row in tables["links"]:
    if row["source_page_id"] in number: links[number[row["target_page_id"]], number[row["source_page_id"]]] = 1
links[:, links.sum(0) == 0] = 1
tables["ranks"] = list(numpy.linalg.solve(numpy.eye(n) - 0.85 * links / links.sum(0), numpy.full(n, 0.15 / n)))
print(json.dumps(tables))`;

for (const options of [{}, EVERYTHING]) {
  h.pythonTest(
    `the Parquet tables agree with a simple count, given ${JSON.stringify(options)}`,
    async (t) => {
      const { output, expected } = await generate(h.scratch(t), 7, options, {
        taskSize: "9KB",
        export: ["jsonl"],
      });
      const tables = await h.python(READ_TABLES, output);
      const idOf = (page) => expected.numbered.indexOf(page) + 1 || null;
      const commonness = (alias, own) =>
        alias.links > 0 ? own.links / alias.links : own.clicks / alias.clicks;

      t.deepEqual(
        tables.entities.map(({ pagerank: _, ...row }) => row),
        expected.entities.map((page) => ({
          id: idOf(page),
          page_id: page.id,
          title: page.title,
          wikidata_id: null,
          in_links: new Set(expected.edges.filter(([, target]) => target === page).map(([source]) => source))
            .size,
          ...expected.usage.get(page),
        })),
      );
      t.true(tables.entities.every(({ pagerank }, index) => Math.abs(pagerank - tables.ranks[index]) < 1e-6));
      t.deepEqual(
        tables.aliases,
        expected.aliases.map(({ alias, spelling, links, phrases, clicks, ...more }) => ({
          alias,
          spelling,
          links,
          phrases,
          link_pages: more.linkPages,
          phrase_pages: more.phrasePages,
          link_probability: links && links / phrases,
          clicks,
          searches: more.issued,
          candidates: more.candidates.length,
        })),
      );
      t.deepEqual(
        tables.candidates,
        expected.aliases.flatMap((alias) =>
          alias.candidates.map(({ entity, ...own }) => ({
            alias: alias.alias,
            entity_id: idOf(entity),
            ...own,
            commonness: commonness(alias, own),
          })),
        ),
      );
      t.deepEqual(
        tables.redirects.map(({ title, target }) => [title, target]),
        expected.redirects,
      );
      t.deepEqual(
        tables.links
          .flatMap((row) => Array(row.links).fill(`${row.source_page_id} ${row.target_page_id}`))
          .sort(),
        expected.edges.map(([source, target]) => `${source.id} ${target.id}`).sort(),
      );
      t.deepEqual(
        h.readLines(`${output}/aliases.jsonl`),
        expected.aliases.map((alias) => ({
          alias: alias.alias,
          spelling: alias.spelling,
          links: alias.links,
          phrases: alias.phrases,
          linkProbability: alias.links && alias.links / alias.phrases,
          candidates: alias.candidates.map((own) => ({
            entity: own.entity.title,
            id: idOf(own.entity),
            links: own.links,
            commonness: commonness(alias, own),
          })),
        })),
      );
    },
  );
}

test("phrases are counted across a page of any length", async (t) => {
  const path = h.scratch(t);
  const anchor = "la ".repeat(300).trim();
  const visible = "la ".repeat(20_000) + anchor;
  const pages = [
    {
      title: "Song",
      text: `${"la ".repeat(20_000)}[[La|${anchor}]]`,
      visible,
      links: [{ target: "La", anchor }],
    },
    { title: "La", text: "", visible: "", links: [] },
  ];
  await datapack(path("wiki.xml", h.dumpXml(pages)), { output: path("pack") });
  t.is(countDatapack(pages).aliases[0].phrases, 20_001);
  t.is(readFileSync(path("pack/features.dat"), "utf8"), felFiles(countDatapack(pages))["features.dat"]);
});
