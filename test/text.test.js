// The text job's records, filters and formats.
import { readdirSync, readFileSync, statSync } from "node:fs";
import test from "ava";
import { readPages, text } from "dumpmill";
import * as h from "./helpers.js";

const ALL_FIELDS = "links,sections,categories,infobox,wikitext";
const records = async (dump, ...args) => h.parseLines((await h.dumpmill(["text", dump, ...args])).stdout);
const titles = async (...args) => (await records(h.exampleWiki, ...args)).map(({ title }) => title);

/** Text that each format must escape, and characters that take two UTF-16 units. */
const awkward = [
  {
    title: 'A & "B" *C*',
    text: '{{Infobox x|k=v & w}}🌾 1 &lt; 2 ]]&gt; [[wheat|𝔘 wheat]]s\n== Tëst ==\n"q" \\ [[B]]\n[[Category:C & D]]',
  },
  { title: "Bare", text: "No links." },
  { title: "Gone", redirect: "Bare" },
];

test("a record has the documented fields", async (t) => {
  const [record] = await records(
    h.scratch(t)("in.xml", h.dumpXml([{ title: "AC/DC é?", text: "A ''[[band]]''." }])),
  );
  const url = "https://en.wikipedia.org/wiki/AC/DC_%C3%A9%3F";
  t.deepEqual(
    Object.entries(record),
    Object.entries({
      id: 1,
      title: "AC/DC é?",
      ns: 0,
      revision: 1001,
      timestamp: "2020-01-02T03:04:05Z",
      url,
      text: "A band.",
    }),
  );
});

test("offsets count code points in files, and UTF-16 units in the API", async (t) => {
  const dump = h.scratch(t)("in.xml", h.dumpXml(awkward));
  const [inFile] = await records(dump, "--fields", ALL_FIELDS);
  t.deepEqual(
    inFile.links.map(({ start, end }) => [...inFile.text].slice(start, end).join("")),
    ["𝔘 wheats", "B"],
  );
  t.is([...inFile.text].slice(inFile.sections[0].start, inFile.sections[0].end).join(""), 'Tëst\n"q" \\ B');
  t.like(inFile, {
    categories: ["C & D"],
    infobox: { name: "Infobox x", fields: { k: "v & w" } },
    wikitext: awkward[0].text,
  });
  for await (const page of readPages(dump, { fields: ["links"], limit: 1 })) {
    t.deepEqual(
      page.links.map(({ start, end }) => page.text.slice(start, end)),
      ["𝔘 wheats", "B"],
    );
  }
});

h.sharedTest("on real articles, offsets slice the text to the anchor", async (t) => {
  for (const [name, ...args] of [
    ["enwiki-sample"],
    ["jawiki-sample", "--verbatim"],
    ["dewiki-sample", "--markdown"],
  ]) {
    const pages = await records(h.sharedDump(`${name}.xml.bz2`), "--fields", "links", ...args);
    const wrong = pages.flatMap((page) => {
      const characters = [...page.text];
      return page.links.filter(({ anchor, start, end }) => characters.slice(start, end).join("") !== anchor);
    });
    t.true(pages.flatMap(({ links }) => links).length > 1000);
    t.deepEqual(wrong, []);
  }
});

test("filters choose pages", async (t) => {
  const all = await titles();
  t.is(all.length, 11);
  t.deepEqual(await titles("--namespaces", "14,10"), ["Template:Disambiguation", "Category:Mills"]);
  t.is((await titles("--namespaces", "all", "--redirects")).length, 15);
  t.like((await records(h.exampleWiki, "--redirects")).at(-1), {
    title: "Waterwheel",
    redirect: "Water wheel",
    text: "",
  });
  t.deepEqual(
    await titles("--skip-disambiguation"),
    all.filter((title) => title !== "Mill"),
  );
  t.deepEqual(await titles("--min-chars", 250), ["Watermill", "Windmill"]);
  t.deepEqual(await titles("--limit", 3), all.slice(0, 3));
  t.deepEqual(await titles("--limit", 0), []);
  t.deepEqual(await titles("--titles", h.scratch(t)("titles", "\ufeffwater_wheel\r\n\r\n Weir \r\nAbsent")), [
    "Water wheel",
    "Weir",
  ]);
});

test("every page is written or counted under a reason", async (t) => {
  const path = h.scratch(t);
  const json = h.pageXml({ id: 9, title: "Data", text: "{}" }).replace("text/x-wiki", "application/json");
  const dump = path(
    "in.xml",
    h.dumpXml([
      ...awkward,
      { title: "Empty", text: "{{Qbox}}" },
      json,
      { title: "Talk:A", ns: 1, text: "x" },
    ]),
  );
  t.like(await text(dump, { output: path("a") }), {
    dump: { pages: 6 },
    text: { written: 2, dropped: { redirect: 1, empty: 1, notWikitext: 1, namespace: 1 } },
  });
  t.is((await text(dump, { output: path("b"), keepEmpty: true })).text.written, 4);
});

test("a sample depends on its seed, and on nothing else", async (t) => {
  const path = h.scratch(t);
  const dump = path("in.xml", h.dumpXml(h.randomPages(8, 2000, 2)));
  const sample = await records(dump, "--sample", 0.25);
  t.true(sample.length > 430 && sample.length < 570);
  await text(dump, { output: path("out"), sample: 0.25, taskSize: "50KB" });
  t.deepEqual(h.readLines(path("out")), sample);
  const other = new Set((await records(dump, "--sample", 0.25, "--seed", 1)).map(({ id }) => id));
  t.true(sample.filter(({ id }) => other.has(id)).length < 170);
});

test("the extension chooses plain text or Markdown", async (t) => {
  const path = h.scratch(t);
  const dump = path("in.xml", h.dumpXml([{ title: "A*", text: "One.\n== H ==\n* two" }, awkward[1]]));
  for (const name of ["out.txt", "out.md"]) await text(dump, { output: path(name) });
  t.is(readFileSync(path("out.txt"), "utf8"), "A*\nOne.\nH\ntwo\n\nBare\nNo links.\n\n");
  t.is(readFileSync(path("out.md"), "utf8"), "# A\\*\n\nOne.\n\n## H\n\n- two\n\n# Bare\n\nNo links.\n\n");
});

h.pythonTest("XML, compressed or not, holds what JSON Lines does", async (t) => {
  const path = h.scratch(t);
  const dump = path("in.xml", h.dumpXml(awkward));
  const expected = (await records(dump, "--fields", ALL_FIELDS)).map((page) => [
    page.title,
    page.text,
    page.links.map(({ target }) => target),
    page.wikitext,
  ]);
  const names = ["out.xml", "out.xml.gz", "out.xml.zst"].map((name) => path(name));
  for (const output of names) await h.dumpmill(["text", dump, "-o", output, "--fields", ALL_FIELDS]);
  const read = await h.python(
    `import gzip, json, sys, zstandard, xml.etree.ElementTree as ET
roots = [ET.parse(opener(name, "rb")).getroot() for opener, name in zip([open, gzip.open, zstandard.open], sys.argv[1:])]
print(json.dumps([[[p.get("title"), p.text, [l.get("target") for l in p.iter("link")], p.findtext("wikitext")] for p in root] for root in roots]))`,
    ...names,
  );
  t.deepEqual(read, [expected, expected, expected]);
  t.deepEqual(
    (await h.dumpmill(["text", dump, "--format", "xml", "--fields", ALL_FIELDS])).bytes,
    readFileSync(names[0]),
  );
});

test("XML holds no character that XML forbids", async (t) => {
  const dump = h.scratch(t)("in.xml", h.dumpXml([{ title: "A", text: "a\u0001b\uffffc" }]));
  t.regex(
    (await h.dumpmill(["text", dump, "--format", "xml", "--fields", "wikitext"])).stdout,
    /<wikitext>a\ufffdb\ufffdc</,
  );
});

h.pythonTest("Parquet opens in pyarrow, pandas and DuckDB", async (t) => {
  const path = h.scratch(t);
  const dump = path("in.xml", h.dumpXml([...awkward, ...h.randomPages(9, 400, 600)]));
  const args = ["--fields", ALL_FIELDS, "--redirects"];
  await h.dumpmill(["text", dump, "-o", path("out.parquet"), ...args]);
  await h.dumpmill(["text", dump, "-o", path("none.parquet"), "--limit", 0]);
  const read = await h.python(
    `import duckdb, json, pandas, sys, pyarrow.parquet as pq
name = sys.argv[1]
print(json.dumps({"rows": pq.read_table(name).to_pylist(), "groups": pq.ParquetFile(name).num_row_groups,
  "pandas": pandas.read_parquet(name, columns=["id", "url", "title", "text"])["text"].tolist(),
  "duckdb": duckdb.execute("select sum(len(links))::int from read_parquet(?)", [name]).fetchone()[0],
  "none": pandas.read_parquet(sys.argv[2]).shape}))`,
    path("out.parquet"),
    path("none.parquet"),
  );
  const expected = await records(dump, ...args);
  t.true(read.groups > 1);
  t.deepEqual(
    read.rows.map((row) => ({ ...row, infobox: JSON.parse(row.infobox) })),
    expected,
  );
  t.deepEqual(
    read.pandas,
    expected.map((page) => page.text),
  );
  t.is(read.duckdb, expected.flatMap(({ links }) => links).length);
  t.deepEqual(read.none, [0, 7]);
});

test("shards keep to their size, and --force removes those of a longer run", async (t) => {
  const path = h.scratch(t);
  const dump = path("in.xml", h.dumpXml(h.randomPages(10, 200, 100)));
  await text(dump, { output: path("out/wiki.jsonl"), splitSize: "5KB" });
  await text(dump, { output: path("out/wiki.jsonl"), splitSize: "40KB", taskSize: "30KB", force: true });
  const shards = readdirSync(path("out")).sort();
  t.deepEqual(
    shards,
    shards.map((_, index) => `wiki-0000${index + 1}.jsonl`),
  );
  t.true(shards.length > 3 && shards.every((name) => statSync(path(`out/${name}`)).size <= 40 << 10));
  t.deepEqual(
    shards.flatMap((name) => h.readLines(path(`out/${name}`))),
    await records(dump),
  );
});

test("frames and row groups are the same whatever the threads, memory and tasks", async (t) => {
  const path = h.scratch(t);
  const dump = path("in.xml", h.dumpXml(h.randomPages(11, 900, 700)));
  const settings = { a: { threads: 1 }, b: { threads: 5, taskSize: "700KB", memory: "64MB" } };
  for (const [folder, options] of Object.entries(settings)) {
    for (const name of ["t.jsonl.gz", "t.xml.zst", "t.parquet"])
      await text(dump, { output: path(`${folder}/${name}`), ...options });
    await text(dump, { output: path(`${folder}/s.parquet`), splitSize: "1MB", ...options });
  }
  t.deepEqual(h.digests(path("a")), h.digests(path("b")));
});

test("--expand-templates gives the same on standard output as in a file, and refuses a pipe", async (t) => {
  const path = h.scratch(t);
  const xml = h.dumpXml([
    { title: "A", text: "It is {{Qsize|3}} long." },
    { title: "Template:Qsize", ns: 10, text: "{{{1}}} {{{2|ells}}}" },
  ]);
  const { unknownTemplates } = await text(path("in.xml", xml), { output: path("dropped") });
  t.deepEqual(unknownTemplates, [{ name: "Qsize", uses: 1 }]);
  await text(path("in.xml"), { output: path("out"), expandTemplates: true, taskSize: 300 });
  t.is(h.readLines(path("out"))[0].text, "It is 3 ells long.");
  t.deepEqual(await records(path("in.xml"), "--expand-templates"), h.readLines(path("out")));
  t.like(await h.cli(["text", "-", "--expand-templates"], { input: xml }), { code: 2, stdout: "" });
});
