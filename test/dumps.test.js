// Real dumps of every schema, and dumps as people save them.
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import test from "ava";
import { info, readPages } from "dumpmill";
import * as h from "./helpers.js";

const original = (name) => h.sharedDump(`originals/${name}`);
const EVERYTHING = { namespaces: "all", redirects: true, keepEmpty: true, fields: ["wikitext"] };

async function collect(dumps, options) {
  const pages = [];
  for await (const page of readPages(dumps, options)) pages.push(page);
  return pages;
}

/** The table of the data's own notes: each original with its pages, revisions and templates. */
function documentedCounts() {
  const rows = readFileSync(h.sharedDump("SOURCES.md"), "utf8").matchAll(
    /^\| (v0\.\S+) \| (\d+) \| (\d+) \| (\S+) \|/gm,
  );
  return [...rows].map(([, name, pages, revisions, templates]) => ({
    name,
    pages: +pages,
    revisions: +revisions,
    templates,
  }));
}

h.sharedTest("every intact original gives its documented counts", async (t) => {
  const intact = documentedCounts().filter(({ name }) => !/truncated|\.7z$/.test(name));
  t.is(intact.length, 23);
  for (const { name, pages, revisions, templates } of intact) {
    const found = JSON.parse((await h.dumpmill(["info", original(name), "--json"])).stdout);
    t.deepEqual([found.pages, found.revisions], [pages, revisions], name);
    if (templates !== "-") t.is(found.namespaces[10] ?? 0, Number(templates), name);
    t.is(found.schemaVersion, name.includes("no-siteinfo") ? null : /^v([\d.]+)/.exec(name)[1], name);
  }
});

h.sharedTest("a truncated original stops the run, or gives its complete pages", async (t) => {
  for (const { name, pages } of documentedCounts().filter((row) => row.name.includes("truncated"))) {
    await t.throwsAsync(info(original(name)), { code: "TRUNCATED_INPUT" });
    t.like(await info(original(name), { onError: "skip" }), { pages, skipped: { count: 1 } });
  }
});

h.sharedTest("a 7z archive names the pipe to use, and that pipe works", async (t) => {
  const archive = original("v0.11-aawiki-20260101-pages-meta-history.xml.7z");
  const refused = await h.cli(["info", archive]);
  t.is(refused.code, 1);
  t.regex(refused.stderr, /7z x -so .*\.7z" \| dumpmill/);
  if (!h.hasProgram("7z") && process.env.CI !== "true") return;
  const { bytes } = await h.execute("7z", ["x", "-so", archive]);
  t.like(JSON.parse((await h.dumpmill(["info", "-", "--json"], { input: bytes })).stdout), {
    pages: 507,
    revisions: 1307,
  });
});

h.sharedTest("decoded text matches its SHA-1", async (t) => {
  const sha1 = (text) =>
    BigInt(`0x${createHash("sha1").update(text).digest("hex")}`)
      .toString(36)
      .padStart(31, "0");
  const names = [
    "enwiki-sample",
    "jawiki-sample",
    "originals/v0.10-ltgwiki-2017-whole",
    "originals/v0.10-wikidatawiki-2020",
  ];
  for (const path of names.map((name) => h.sharedDump(`${name}.xml.bz2`))) {
    const xml = h.pack("bzip2 -d", readFileSync(path)).toString();
    const stored = xml
      .split("<page>")
      .slice(1)
      .map((page) => /<sha1>(\w+)</.exec(page)?.[1]);
    const pages = await collect(path, EVERYTHING);
    t.deepEqual(
      pages.map((page, index) => stored[index] && sha1(page.wikitext)),
      stored,
      path,
    );
  }
});

h.sharedTest("parts are read in page-id order, however they are listed", async (t) => {
  const parts = ["p359p1020", "p1p358"].map((range) =>
    original(`v0.11-elwikivoyage-pages-articles.xml-${range}.bz2`),
  );
  const ids = (await collect(parts, EVERYTHING)).map(({ id }) => id);
  t.is(ids.length, 244 + 439);
  t.deepEqual(
    ids,
    ids.toSorted((a, b) => a - b),
  );
});

h.sharedTest("blocks that spell a false marker decode", async (t) => {
  const path = h.scratch(t);
  const [before, after] = h.dumpXml([{ title: "A", text: "HERE" }]).split("HERE");
  for (const name of readdirSync(h.shared("dumps/fixtures"))) {
    const fixture = readFileSync(h.shared(`dumps/fixtures/${name}`));
    const file = path(
      name,
      Buffer.concat([h.pack("bzip2", `${before}<![CDATA[`), fixture, h.pack("bzip2", `]]>${after}`)]),
    );
    const expected = h.pack("bzip2 -d", fixture).toString();
    t.is((await collect(file, EVERYTHING))[0].wikitext, expected);
    await h.dumpmill([
      "text",
      file,
      "-o",
      path(`${name}.jsonl`),
      "--fields",
      "wikitext",
      "--keep-empty",
      "--task-size",
      5,
    ]);
    t.is(h.readLines(path(`${name}.jsonl`))[0].wikitext, expected);
  }
});

const revisionXml = (id, year, text) =>
  `<revision><id>${id}</id><timestamp>${year}-01-01T00:00:00Z</timestamp><contributor><id>9</id></contributor><text>${text}</text></revision>\n`;
const historyXml = (id, revisions) =>
  `<page><title>P${id}</title><ns>0</ns><id>${id}</id>\n${revisions.join("")}</page>\n`;

test("of a history the newest revision is used, wherever it stands and however long the page", async (t) => {
  const filler = "word ".repeat(300_000);
  const long = Array.from({ length: 60 }, (_, index) =>
    revisionXml(100 + index, index === 7 ? 2030 : 2010, `r${index} ${filler}`),
  );
  const slots = revisionXml(3, 2020, "main").replace(
    "</revision>",
    "<content><text>other slot</text></content></revision>",
  );
  const pages = [
    historyXml(1, [revisionXml(1, 2021, "new"), revisionXml(2, 2001, "imported")]),
    historyXml(2, long),
    historyXml(3, [slots]),
  ];
  const path = h.scratch(t);
  const dump = path("history.xml", h.dumpXml(pages));
  await h.dumpmill(["text", dump, "-o", path("out.jsonl"), "--task-size", "7MB"]);
  const records = h.readLines(path("out.jsonl"));
  t.deepEqual(
    records.map(({ revision, text }) => [revision, text.slice(0, 4)]),
    [
      [1, "new"],
      [107, "r7 w"],
      [3, "main"],
    ],
  );
  t.like(await info(dump), { pages: 3, revisions: 63 });
});

test("a page whose history spans files comes out once", async (t) => {
  const path = h.scratch(t);
  path(
    "wiki-p5r10r11.xml",
    h.dumpXml([historyXml(5, [revisionXml(10, 2011, "c"), revisionXml(11, 2012, "newest")])]),
  );
  path("wiki-p5r8r9.xml", h.dumpXml([historyXml(5, [revisionXml(8, 2001, "a"), revisionXml(9, 2002, "b")])]));
  t.deepEqual(
    (await collect(path())).map(({ text }) => text),
    ["newest"],
  );
  t.like(await info(path()), { pages: 1, revisions: 4 });
});

test("a dump saved another way gives the same pages", async (t) => {
  const xml = readFileSync(h.exampleWiki, "utf8");
  const utf16 = Buffer.from(`\ufeff${xml}`, "utf16le");
  const forms = {
    bom: `\ufeff${xml}`,
    crlf: xml.replaceAll("\n", "\r\n"),
    declared: `<?xml version="1.0" encoding="UTF-8"?>\n<!-- saved -->\n${xml}\n\n`,
    oneLine: xml.replace(/>\n *</g, "><"),
    prefixed: xml.replace(/<(\/?)(?=\w)/g, "<$1ns0:").replace("xmlns=", "xmlns:ns0="),
    utf16,
    utf16be: Buffer.from(utf16).swap16(),
    gzipMembers: Buffer.concat([gzipSync(xml.slice(0, 999)), gzipSync(xml.slice(999))]),
  };
  const path = h.scratch(t);
  const expected = await collect(h.exampleWiki, EVERYTHING);
  for (const [name, bytes] of Object.entries(forms))
    t.deepEqual(await collect(path(name, bytes), EVERYTHING), expected, name);
  t.deepEqual(await collect(path("joined", xml + xml), EVERYTHING), [...expected, ...expected]);
});

test("a download folder is read for its dumps, and the rest is named", async (t) => {
  const path = h.scratch(t);
  mkdirSync(path("in"));
  path("in/part10.xml", h.dumpXml([{ title: "Ten", text: "b" }]));
  path("in/part9.xml", h.dumpXml([{ title: "Nine", text: "a" }]));
  path("in/wiki-multistream-index.txt.bz2", "1:1:A");
  const { stdout, stderr } = await h.dumpmill(["text", path("in")]);
  t.deepEqual(
    h.parseLines(stdout).map(({ title }) => title),
    ["Nine", "Ten"],
  );
  t.regex(stderr, /not read.*index\.txt\.bz2/);
});

test("the language comes from the header, unless --lang gives it", async (t) => {
  const dump = h.scratch(t)("enwiki.xml", h.dumpXml([{ title: "A", text: "Rad.[[Kategorie:B]]" }], "de"));
  t.is((await collect(dump))[0].text, "Rad.");
  t.is((await collect(dump, { lang: "en" }))[0].text, "Rad.Kategorie:B");
  await t.throwsAsync(collect(dump, { lang: "klingon" }), { code: "USAGE" });
});

test("two dumps of the same pages are refused, and the parts of one are not", async (t) => {
  const path = h.scratch(t);
  const both = (...names) => info(names.map((name) => path(name, h.dumpXml([{ title: name, text: "a" }]))));
  const part = "xwiki-20260801-pages-articles1.xml-p1p9.bz2";
  const overlapping = [
    "xwiki-20260901-pages-articles1.xml-p1p9.bz2",
    "xwiki-20260801-pages-articles.xml.bz2",
    "xwiki-20260801-pages-articles-multistream1.xml-p1p9.bz2",
    "xwiki-2026-08-01-p1p9.xml.bz2",
  ];
  for (const other of overlapping)
    await t.throwsAsync(both(part, other), { code: "USAGE", message: /same pages/ });
  for (const other of [
    "xwiki-20260801-pages-articles2.xml-p10p19.bz2",
    "ywiki-20260901-pages-articles.xml.bz2",
  ]) {
    t.is((await both(part, other)).pages, 2);
  }
});
