// --page-props and --query-log, as people save them and as they go wrong.
import { existsSync, readFileSync } from "node:fs";
import test from "ava";
import { datapack } from "dumpmill";
import { readRows } from "./datapack-model.js";
import * as h from "./helpers.js";

const PAGES = [
  { id: 1, title: "Here", text: "[[Flagged]] [[Guessed]] [[Big cat]]" },
  { id: 2, title: "Flagged" },
  { id: 3, title: "Guessed", text: "{{disambiguation}}" },
  { id: 799, title: "Big cat" },
  { id: 3824, title: "Cats", redirect: "Big cat" },
];

function sql(statements, columns = ["pp_page", "pp_propname", "pp_value", "pp_sortkey"]) {
  const definitions = columns.map((name) => `  \`${name}\` blob NOT NULL,\n`).join("");
  return `-- Host: db    Database: enwiki\nCREATE TABLE \`page_props\` (\n${definitions}  PRIMARY KEY (\`pp_page\`)\n);\n${statements}`;
}

const INSERT = "INSERT INTO `page_props` VALUES";
const ROWS = [
  String.raw`(1,'displaytitle','a \'trap\'),(3,\'disambiguation\',\'\\',NULL)`,
  "(2,'disambiguation','',NULL)",
  "(2,'wikibase_item','Q2',NULL)",
  "(799,'wikibase_item','Q72',NULL)",
  "(3824,'wikibase_item','Q662541',-1.5)",
];

/** Runs with a side file. `more` is `{pageProps: content}` or `{queryLog: content}`. */
async function run(t, sources, { lang = "en", ...options } = {}) {
  const path = h.scratch(t);
  const files = Object.fromEntries(
    Object.entries(sources).map(([key, content]) => [key, path(key, content)]),
  );
  const output = path("pack");
  const dump = path("wiki.xml", h.dumpXml(PAGES, lang));
  const report = await datapack(dump, { output, export: ["ntriples"], ...files, ...options }).catch(
    (error) => {
      t.false(existsSync(output));
      throw error;
    },
  );
  const triples = readFileSync(`${output}/graph.nt`, "utf8");
  const items = [...triples.matchAll(/wiki\/(\w+)> <\S+sameAs> <\S+\/(Q\d+)>/g)].map((match) =>
    match.slice(1).join(" "),
  );
  return {
    report,
    output,
    items,
    features: readRows(output, "features.dat").map((row) => row.join(" | ").replaceAll("\x01", " ")),
  };
}

test("--page-props decides which pages disambiguate, and gives Wikidata ids", async (t) => {
  const layouts = [
    h.pack("gzip", sql(`${INSERT} ${ROWS.join(",")};\n`)),
    sql(`${INSERT}\n${ROWS.join(",\n")};\n`).replaceAll("\n", "\r\n"),
    sql(
      `${INSERT} ('','disambiguation',2),('Q72','wikibase_item',799);\n${INSERT} (_binary 'Q662541','wikibase_item',3824);`,
      ["pp_value", "pp_propname", "pp_page"],
    ),
  ];
  for (const pageProps of layouts) {
    const { output, items } = await run(t, { pageProps });
    t.deepEqual(
      readRows(output, "id-entity.tsv").map(([name]) => name),
      ["Big_cat", "Guessed"],
    );
    t.deepEqual(items, ["Big_cat Q72", "Cats Q662541"]);
  }
});

h.sharedTest("Wikimedia's own page_props file reaches the tables", async (t) => {
  const pageProps = readFileSync(h.sharedDump("sql/rmwiki-20240301-page_props.sql.gz"));
  const { output } = await run(t, { pageProps }, { lang: "rm" });
  const read = `import json, sys, pyarrow.parquet as p
print(json.dumps({row["title"]: row["wikidata_id"] for path in sys.argv[1:] for row in p.read_table(path).to_pylist()}))`;
  t.deepEqual(await h.python(read, `${output}/entities.parquet`, `${output}/redirects.parquet`), {
    "Big cat": "Q72",
    Cats: "Q662541",
    Flagged: null,
    Guessed: null,
    Here: "Q5296",
  });
});

test("a wrong, damaged or cut page_props file stops the run", async (t) => {
  const whole = sql(`${INSERT} ${ROWS.join(",")};\n`);
  const faults = [
    ["", "WRONG_FORMAT", /not an SQL dump of the table page_props/],
    [whole.replaceAll("page_props", "page"), "WRONG_FORMAT", /not an SQL dump of the table page_props/],
    [whole.replace("enwiki", "dewiki"), "WRONG_FORMAT", /of dewiki, but the dump is of enwiki/],
    [whole.replace("(799,", "799,"), "DAMAGED_INPUT", /pageProps: line 9: /],
    [whole.slice(0, -20), "TRUNCATED_INPUT", /ends inside an SQL statement/],
    [sql(`${INSERT}\n${ROWS[1]},\n`), "TRUNCATED_INPUT", /ends inside an SQL statement/],
    [h.pack("gzip", whole).subarray(0, -12), "TRUNCATED_INPUT", /pageProps/],
  ];
  for (const [pageProps, code, message] of faults)
    await t.throwsAsync(run(t, { pageProps }), { code, message });
});

const LOG =
  "Big cat!\tBig_cat\t3\nbig cat\tcats\t2\nbig cat\t4\nlion\tBig%20cat\t1\nlion\tGone\t5\nnobody\t9\n?\t1\n";

test("--query-log fills the search counts", async (t) => {
  const { features, report } = await run(t, { queryLog: LOG });
  t.deepEqual(features, [
    "big cat 5 4 4 0 0 1 1 1 | 1 1 6 5 0 0 1 1",
    "flagged 0 0 0 0 0 1 1 1 | 2 1 0 0 0 0 1 1",
    "lion 1 1 1 0 0 0 0 1 | 1 1 6 1 0 0 1 0",
  ]);
  t.deepEqual(report.datapack.queryLog, { seen: 7, kept: 5, dropped: { missingPage: 1, withoutAlias: 1 } });
  t.deepEqual(report.datapack.fates.aliases.dropped, { noClicks: 1 });
});

test("a query log reads the same as other programs save it", async (t) => {
  const { features } = await run(t, { queryLog: LOG });
  const variants = [
    `\uFEFF${LOG.replaceAll("\n", "\r\n")}`,
    Buffer.from(`\uFEFF${LOG}`, "utf16le"),
    `query\tentity\tclicks\n${LOG.trimEnd()}`,
    LOG.replace("big cat\t4", "\nbig cat\t\t4\n"),
    LOG.replace("big cat\t4", "big cat\t4\t"),
    LOG.replace(/[^\t\n]+/g, '"$&"'),
    LOG.replace(/\d+$/gm, "$&.0"),
    h.pack("gzip", LOG),
  ];
  for (const queryLog of variants) t.deepEqual((await run(t, { queryLog })).features, features);
});

test("a query log's loose accents and quoted titles are understood", async (t) => {
  const path = h.scratch(t);
  const queryLog = path("log.tsv", 'cafe\u0301\tCafe\u0301\t1\nbowie\t"Heroes"\t1\nbowie\t"""Heroes"""\t1\n');
  const dump = path("wiki.xml", h.dumpXml([{ title: "Café" }, { title: '"Heroes"' }, { title: "Heroes" }]));
  await datapack(dump, { output: path("pack"), queryLog });
  const { stdout } = await h.dumpmill(["link", path("pack"), "--json", "bowie", "Cafe\u0301"]);
  t.deepEqual(
    h.parseLines(stdout).map(({ alias, entity }) => [alias, entity]),
    [
      ["bowie", '"Heroes"'],
      ["café", "Café"],
    ],
  );
});

test("a bad line of a query log is named, or listed under --on-error skip", async (t) => {
  const faults = [
    ["lion,Big cat,1", /has no tab/],
    ["lion\tBig cat\tmany", /count "many"/],
    ["lion\tBig cat\t-1", /count "-1"/],
    ["lion\tBig cat\t1.5", /count "1.5"/],
    ["lion\tBig cat\t1\rlion\t2", /carriage return/],
    ["lion\tBig cat\t1\t2", /more than three fields/],
    ["li\xf6n\tBig cat\t1", /UTF-8/],
  ];
  for (const [line, message] of faults) {
    const queryLog = Buffer.from(`${LOG.repeat(100)}${line}\n${LOG}`, "latin1");
    const error = await t.throwsAsync(run(t, { queryLog }, { taskSize: "2KB" }), {
      code: "DAMAGED_INPUT",
      message,
    });
    t.is(error.position, "line 701");
    const { report } = await run(t, { queryLog }, { onError: "skip" });
    t.like(report, { skipped: { count: 1 }, datapack: { queryLog: { seen: 707 } } });
  }
});

test("counts that FEL cannot read are lowered, and the summary says so", async (t) => {
  const path = h.scratch(t);
  const log = path("log.tsv", "lion\tBig cat\t3000000000\n");
  const args = ["datapack", path("wiki.xml", h.dumpXml(PAGES)), "-o", path("pack"), "--query-log", log];
  t.regex((await h.dumpmill(args)).stderr, /features\.dat: 6 counts lowered/);
  t.is(readFileSync(path("pack/features.dat"), "utf8").match(/2147483647/g).length, 6);
});
