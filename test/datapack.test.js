import { readdirSync, readFileSync } from "node:fs";
import test from "ava";
import { build, datapack } from "dumpmill";
import { randomWiki, readRows } from "./datapack-model.js";
import * as h from "./helpers.js";

const example = (name) => h.shared(`datapack/fel-example/${name}`);

function docnos(folder) {
  const bytes = readFileSync(`${folder}/docno.dat`);
  return Array.from({ length: bytes.length / 4 }, (_, index) => bytes.readInt32BE(4 * index));
}

/** Makes the datapack of some pages. `pairs` are the lines of alias-entity-counts.tsv, with spaces. */
async function packOf(t, pages, options = {}, lang = "en") {
  const path = h.scratch(t);
  const output = path("pack");
  const report = await datapack(path("wiki.xml", h.dumpXml(pages, lang)), { output, ...options });
  return {
    output,
    ...report.datapack,
    pairs: readRows(output, "alias-entity-counts.tsv").map((row) => row.join(" ")),
  };
}

h.sharedTest("the worked example gives every corrected file, from datapack and from build", async (t) => {
  const path = h.scratch(t);
  const { stderr } = await h.dumpmill(["datapack", example("dump.xml"), "-o", path("pack")]);
  await h.dumpmill(["build", example("dump.xml"), "-o", path("built")]);
  const names = readdirSync(example("corrected"));
  t.is(names.length, 6);
  for (const folder of ["pack", "built/datapack"]) {
    for (const name of names) {
      t.deepEqual(readFileSync(path(`${folder}/${name}`)), readFileSync(example(`corrected/${name}`)), name);
    }
  }
  t.regex(stderr, /datapack: 3 entities, 8 aliases, 9 candidates\nlinks: 9 of 11 /);
  t.deepEqual(h.readJson(path("built/report.json")).datapack.links, {
    seen: 11,
    kept: 9,
    dropped: { disambiguation: 1, missingPage: 1 },
    withoutAlias: 0,
  });
});

h.sharedTest("none of the original's faults remains", async (t) => {
  const output = h.scratch(t)("pack");
  const { datapack: report } = await datapack(example("quirks.xml"), { output });
  const aliases = {};
  for (const [alias, phrases, links, entity] of readRows(output, "alias-entity-counts.tsv")) {
    (aliases[entity] ??= []).push(alias);
    t.is(phrases, links, alias);
  }
  t.deepEqual(aliases, {
    Alpha: [
      "2000",
      "a b",
      "alpha hist",
      "capone",
      "captwo",
      "chain",
      "inref",
      "intemplate",
      "jean luc",
      "leadspace",
      "oddcase",
      "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen",
      "pipedredir",
      "ratio 1 2",
      "tagged",
      "中",
      "서울",
    ],
    "Star_Wars%3A_Episode_I": ["colontitle"],
    "A-B": ["dash one"],
    "A.B": ["dot one", "dot two"],
    "%C3%89cole": ["lowacc"],
    Big_cat: ["percent", "twospace", "underredir", "underscore"],
  });
  t.deepEqual(report.links.dropped, { brokenRedirect: 1, redirectLoop: 1 });
  t.deepEqual(report.fates.aliases.dropped, { rareNumber: 1, tooShort: 1 });
  t.deepEqual(report.fates.redirects, { seen: 8, kept: 5, dropped: { brokenRedirect: 1, redirectLoop: 2 } });
  t.deepEqual(
    readRows(output, "id-entity.tsv").map(([name]) => name),
    ["A-B", "A.B", "Alpha", "Big_cat", "%C3%89cole", "Star_Wars%3A_Episode_I"],
  );
});

test("each link that reaches no entity is counted under its reason", async (t) => {
  const { links, pairs, fates } = await packOf(t, [
    {
      title: "Here",
      text: "[[Gone]] [[Back]] [[Away]] [[Aside]] [[Help:Me]] [[Either]] [[There|?!]] [[There]]",
    },
    { title: "There", text: "" },
    { title: "Back", redirect: "Here" },
    { title: "Away", redirect: "wikt:away" },
    { title: "Aside", redirect: "Category:Things" },
    { title: "Either", text: "__DISAMBIG__" },
    { title: "Here", text: "A second copy of the page must not count: [[There]] there" },
  ]);
  t.deepEqual(links, {
    seen: 9,
    kept: 2,
    dropped: {
      disambiguation: 1,
      duplicatePage: 1,
      missingPage: 1,
      otherNamespace: 2,
      otherWiki: 1,
      selfLink: 1,
    },
    withoutAlias: 1,
  });
  t.deepEqual(pairs, ["there 1 1 There 1"]);
  t.deepEqual(fates.articles, {
    seen: 4,
    kept: 1,
    dropped: { disambiguation: 1, duplicatePage: 1, withoutAlias: 1 },
  });
});

test("phrases count in appendix sections, and links in tables count once", async (t) => {
  const text = "A [[mill]].\n{|\n| [[mill]] mill\n|}\n== See also ==\n* [[Mill]], another mill";
  t.deepEqual((await packOf(t, [{ title: "Weir", text }, { title: "Mill" }])).pairs, ["mill 4 3 Mill 3"]);
});

test("a title is found under the first letter that an older MediaWiki gave it", async (t) => {
  const pages = [
    { title: "Here", text: "[[ǆem]] [[თბილისი]] [[ßa]]" },
    { title: "Ǆem" },
    { title: "თბილისი" },
    { title: "ßa" },
  ];
  t.is((await packOf(t, pages)).links.kept, 3);
});

test("the dump's own templates mark disambiguation pages, in any language", async (t) => {
  const template = (name, text, redirect) => ({ title: `Taiss:${name}`, ns: 10, text, redirect });
  const pages = [
    { title: "Olūts", text: "[[Vīns]] [[Divi]] [[Treis]] [[Četri]]" },
    { title: "Vīns", text: "{{rāms}}" },
    { title: "Divi", text: "{{Eisais|x}}" },
    { title: "Treis", text: "{{Aproksts}}" },
    { title: "Četri", text: "<!-- {{Rāms}} -->" },
    template("Rāms", "A box. __DISAMBIG__"),
    template("Garais", "{{rāms}} {{Eisais}}"),
    template("Eisais", "#REDIRECT [[Taiss:Garais]]", "Taiss:Garais"),
    template("Aproksts", "<noinclude>{{Rāms}} __DISAMBIG__</noinclude>"),
  ];
  t.deepEqual((await packOf(t, pages, {}, "ltg")).links.dropped, { disambiguation: 2 });
  t.is((await packOf(t, pages, { keepDisambiguation: true }, "ltg")).links.kept, 4);
});

test("docno.dat lists the entities, or with --keep-all what FEL's -keep_all does", async (t) => {
  const pages = [
    { id: 9, title: "Mill" },
    { id: 2, title: "Mills", redirect: "Mill" },
    { id: 3, title: "Mill (disambiguation)" },
    { id: 4, title: "Template:Box", ns: 10 },
    { id: 5, title: "Help:Me", ns: 12 },
    { id: 6, title: "User:Me", ns: 2 },
    { id: 7, title: "Weir" },
    { id: 2 ** 32, title: "Far" },
  ];
  const plain = await packOf(t, pages);
  t.deepEqual(docnos(plain.output), [2, 7, 9]);
  t.is(plain.docnosLeftOut, 1);
  t.deepEqual(docnos((await packOf(t, pages, { keepAll: true })).output), [5, 2, 3, 4, 7, 9]);
});

h.pythonTest("redirects keep the last fragment of their chain, however long it is", async (t) => {
  const redirect = (title, to, fragment) => ({ title, redirect: to, text: `#REDIRECT [[${to}${fragment}]]` });
  const chain = Array.from({ length: 5000 }, (_, index) => ({
    title: `R${index + 1}`,
    redirect: `R${index}`,
  }));
  const { output } = await packOf(t, [
    redirect("A", "B", "#Outer"),
    redirect("B", "Mill", "#Water_mills"),
    redirect("C", "D", "#Only"),
    redirect("D", "Mill", ""),
    { title: "Mill" },
    ...chain.reverse(),
    { title: "R0", redirect: "Mill" },
  ]);
  const read =
    "import json, sys, pyarrow.parquet as p; print(json.dumps(p.read_table(sys.argv[1]).to_pylist()))";
  const rows = await h.python(read, `${output}/redirects.parquet`);
  t.deepEqual(
    rows.slice(0, 4).map(({ fragment }) => fragment),
    ["Water mills", "Water mills", "Only", null],
  );
  t.is(rows.filter((row) => row.target === "Mill" && row.target_page_id === 5).length, 5005);
});

test("--export ntriples gives labels, redirects and links", async (t) => {
  const pages = [
    { title: 'Le "Moulin"', text: "[[Eaux]] [[eau]]" },
    { title: "Eau" },
    { title: "Eaux", redirect: "Eau" },
  ];
  const { output } = await packOf(t, pages, { export: ["ntriples"] }, "fr");
  const page = (name) => `<https://fr.wikipedia.org/wiki/${name}>`;
  const label = "<http://www.w3.org/2000/01/rdf-schema#label>";
  t.deepEqual(readFileSync(`${output}/graph.nt`, "utf8").split(" .\n"), [
    `${page("Eau")} ${label} "Eau"@fr`,
    `${page("Le_%22Moulin%22")} ${label} "Le \\"Moulin\\""@fr`,
    `${page("Eaux")} ${label} "Eaux"@fr`,
    `${page("Eaux")} <http://dbpedia.org/ontology/wikiPageRedirects> ${page("Eau")}`,
    `${page("Le_%22Moulin%22")} <http://dbpedia.org/ontology/wikiPageWikiLink> ${page("Eau")}`,
    "",
  ]);
});

test("a dump without articles gives an empty datapack", async (t) => {
  const pack = await packOf(t, [{ title: "Help:Me", ns: 12, text: "[[Mill]]" }], {
    export: ["jsonl", "ntriples"],
  });
  t.like(pack, { entities: 0, aliases: 0, pairs: [], links: { seen: 0, kept: 0 } });
  t.is((await h.dumpmill(["link", pack.output, "mill"])).stdout, "");
});

test("the bytes depend on neither threads, memory, tasks, codec nor build's text options", async (t) => {
  const path = h.scratch(t);
  const appendix = {
    title: "Weir",
    text: "[[Sun|the]] ({{gone}}; sun)\n== Notes ==\nmill\n== Of ==\n[[Sun|sun of]]",
  };
  const xml = h.dumpXml([...randomWiki(3, 400), appendix]);
  const options = { titleAliases: true, export: ["jsonl", "ntriples"] };
  const wiki = path("wiki.xml", xml);
  const first = await datapack(wiki, { output: path("a"), threads: 1, ...options });
  const second = await datapack(wiki, {
    output: path("b"),
    threads: 3,
    memory: "16MB",
    taskSize: "20KB",
    ...options,
  });
  const piped = ["datapack", "-", "-o", path("c"), "--title-aliases", "--export", "jsonl,ntriples"];
  await h.dumpmill(piped, { input: h.pack("gzip", xml) });
  const only = ["text", "datapack"];
  await build(wiki, {
    output: path("d"),
    only,
    verbatim: true,
    sample: 0.5,
    skipDisambiguation: true,
    ...options,
  });
  t.is(Object.keys(h.digests(path("a"))).length, 15);
  for (const other of ["b", "c", "d/datapack"])
    t.deepEqual(h.digests(path(other)), h.digests(path("a")), other);
  t.is(JSON.stringify(second.datapack), JSON.stringify(first.datapack));
});

test("dumps of two wikis are refused", async (t) => {
  const path = h.scratch(t);
  const dumps = ["en", "de"].map((lang) => path(`${lang}.xml`, h.dumpXml([{ title: "Mill" }], lang)));
  await t.throwsAsync(datapack(dumps, { output: path("pack") }), {
    code: "WRONG_FORMAT",
    message: /dewiki.*enwiki/,
  });
});

test("titles that do not fit the budget stop the run, which resumes under the budget that it names", async (t) => {
  const path = h.scratch(t);
  const page = (_, id) =>
    `<page><title>${"Long ".repeat(40)}${id}</title><ns>0</ns><id>${id}</id><revision><id>1</id><text/></revision></page>\n`;
  const args = [
    "datapack",
    path("wiki.xml", h.dumpXml(Array.from({ length: 70_000 }, page))),
    "-o",
    path("pack"),
  ];
  const { code, stderr } = await h.cli([...args, "--memory", "16MB"]);
  t.is(code, 1);
  const [, needed] = /titles will not fit[^]*--memory (\d+MB)/.exec(stderr);
  t.regex((await h.dumpmill([...args, "--memory", needed])).stderr, /resuming/);
});
