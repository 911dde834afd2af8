// Real dumps, with MediaWiki as the judge of their links.
import { existsSync } from "node:fs";
import test from "ava";
import { datapack, openDatapack, readPages } from "dumpmill";
import { readRows } from "./datapack-model.js";
import * as h from "./helpers.js";

const oracleTest = h.testIf(existsSync(h.shared()) && h.hasPython && existsSync("/usr/share/mediawiki"));

async function collect(dump, options) {
  const pages = [];
  for await (const page of readPages(dump, options)) pages.push(page);
  return pages;
}

/** Templates that show their arguments and nothing else, so that MediaWiki finds only the page's own links. */
function plainTemplates(wikitext) {
  const named = [...wikitext.matchAll(/\|\s*([^|=[\]{}<>\n]+?)\s*=/g)].map(([, name]) => name);
  const parameters = new Set([...named, ...Array.from({ length: 60 }, (_, index) => String(index + 1))]);
  const body = [...parameters].map((name) => `{{{${name}|}}}`).join("\n\n");
  const names = [...wikitext.matchAll(/\{\{\s*(?:\w+:)?([^|{}#]+?)\s*(?:\||\}\}|<!--)/g)].map(
    ([, name]) => name,
  );
  return Object.fromEntries(
    names.map((name) => [name[0].toUpperCase() + name.slice(1).replaceAll("_", " "), body]),
  );
}

async function renderAll(t, rows) {
  const env = { ...process.env, ORACLE_WIKI: h.scratch(t)("wiki") };
  const setup = await h.execute("bash", [h.shared("tools/mediawiki/setup.sh")], { env });
  t.is(setup.code, 0, setup.stderr);
  const input = rows.map((row) => JSON.stringify(row)).join("\n");
  const rendered = await h.execute("python3", [h.shared("tools/mediawiki/oracle.py"), "--html"], {
    env,
    input,
  });
  t.is(rendered.code, 0, rendered.stderr);
  return h.parseLines(rendered.stdout).map(({ html }) => html);
}

oracleTest("the Latgalian link graph is MediaWiki's, template-made links aside", async (t) => {
  const dump = h.sharedDump("originals/v0.10-ltgwiki-2017-whole.xml.bz2");
  const output = h.scratch(t)("pack");
  await datapack(dump, { output, keepDisambiguation: true });
  const read = `import json, sys, pyarrow.parquet as p
print(json.dumps([f"{row['source_page_id']} {row['target_page_id']}" for row in p.read_table(sys.argv[1]).to_pylist()]))`;
  const ours = new Set(await h.python(read, `${output}/links.parquet`));

  const pages = await collect(dump, { redirects: true, keepEmpty: true, fields: ["wikitext"] });
  const byTitle = new Map(pages.map((page) => [page.title, page]));
  const end = (title, hops = 0) => {
    const page = byTitle.get(title);
    return page?.redirect ? hops < 10 && end(page.redirect, hops + 1) : page;
  };
  const articles = pages.filter((page) => !page.redirect);
  const rows = articles.map(({ title, wikitext }) => ({
    lang: "ltg",
    title,
    wikitext,
    templates: plainTemplates(wikitext),
  }));
  const theirs = new Set();
  for (const [index, html] of (await renderAll(t, rows)).entries()) {
    for (const [, name] of html.matchAll(/<a href="\/(?:wiki\/|w\/index\.php\?title=)([^"&#]+)/g)) {
      const target = end(decodeURIComponent(name).replaceAll("_", " "));
      if (target && target !== articles[index]) theirs.add(`${articles[index].id} ${target.id}`);
    }
  }

  const onlyIn = (one, other) => [...one].filter((edge) => !other.has(edge));
  const [missed, extra] = [onlyIn(theirs, ours), onlyIn(ours, theirs)];
  t.log(`MediaWiki has ${theirs.size} edges; ${missed.length} are missed, and ${extra.length} are extra`);
  t.true(theirs.size > 2000);
  t.deepEqual({ missed, extra }, { missed: [], extra: [] });
});

h.sharedTest("Japanese phrase counts are those of a search for substrings", async (t) => {
  const dump = h.sharedDump("jawiki-sample.xml.bz2");
  const output = h.scratch(t)("pack");
  await datapack(dump, { output });
  const text = (await collect(dump, { verbatim: true })).map((page) => page.text).join("\n");
  const rows = readRows(output, "alias-entity-counts.tsv").filter(([alias]) =>
    /^[\p{sc=Han}\p{sc=Katakana}]+$/u.test(alias),
  );
  t.true(rows.length > 50);
  for (const [alias, phrases, links] of rows) {
    const found = text.match(new RegExp(`(?=${alias})`, "g"))?.length ?? 0;
    // Beyond those there are the links outside the text.
    t.true(
      Number(phrases) >= found && Number(phrases) <= found + Number(links),
      `${alias}: ${phrases}, ${found} in the text`,
    );
  }
  const pack = await openDatapack(output);
  const [japanese] = pack.link("彼は日本語を話す").filter(({ alias }) => alias === "日本語");
  t.is(japanese.entity, "日本語");
  t.true(japanese.linkProbability > 0.01 && japanese.linkProbability < 0.5);
});

test("the example wiki gives a datapack that answers", async (t) => {
  const output = h.scratch(t)("pack");
  await datapack(h.exampleWiki, { output });
  const pack = await openDatapack(output);
  const aliases = readRows(output, "features.dat").map(([head]) => head.split("\x01")[0]);
  t.true(aliases.length > 5);
  t.true(
    pack.link(aliases).every((candidates, index) => candidates.some(({ alias }) => alias === aliases[index])),
  );
});
