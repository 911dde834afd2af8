// The site table against Wikipedia's own settings, and on real pages in many languages.
import { readdirSync } from "node:fs";
import test from "ava";
import { parseWikitext, readPages } from "dumpmill";
import * as h from "./helpers.js";

const FILE = "6";
const CATEGORY = "14";
const MEDIA = "-2";
const reference = () => h.readJson(h.shared("datapack/link-site-data.json"));
const targets = (source, lang) => parseWikitext(source, { lang }).links.map(({ target }) => target);
const fromPcre = (pattern) => pattern.replaceAll("\\x{", "\\u{").replaceAll("\\'", "'");

function checkSettings(t, lang, { namespaces, redirect, linktrail, linkprefixcharset }, hasLocalNames) {
  for (const [id, names] of Object.entries(namespaces)) {
    const written = names.filter((name) => !name.includes("$1"));
    const found = targets(written.map((name) => `[[:${name}:X]]`).join(" "), lang);
    const local = hasLocalNames ? `${names[0]}:X` : found[0];
    t.deepEqual(found, id === MEDIA ? [] : written.map(() => local), `${lang} namespace ${id}`);
    const page = parseWikitext(written.map((name) => `[[${name}:X]]`).join(""), { lang });
    if (id === FILE || id === CATEGORY)
      t.deepEqual([page.text, page.categories], ["", id === FILE ? [] : ["X"]], lang);
  }
  for (const word of redirect)
    t.is(parseWikitext(`${word} [[X]]`, { lang }).redirect, "X", `${lang} ${word}`);

  const trail = new RegExp(fromPcre(linktrail.slice(1, linktrail.lastIndexOf("/"))), "su");
  const prefix = new RegExp(linkprefixcharset ? `[${fromPcre(linkprefixcharset)}]*$` : "$", "u");
  const letters = [...new Set(`azAZ1é'я${linktrail}${linkprefixcharset}`.match(/[\p{L}\p{M}\d'«»“„]/gu))];
  const page = parseWikitext(letters.map((letter) => `${letter}[[X]]${letter}`).join(" ; "), { lang });
  const anchors = letters.map((letter) => `${prefix.exec(letter)[0]}X${trail.exec(letter)?.[1] ?? ""}`);
  t.deepEqual(
    page.links.map(({ anchor }) => anchor),
    anchors,
    `${lang} trail and prefix`,
  );
}

h.sharedTest("each reference Wikipedia has its namespaces, redirect words, trail and own prefixes", (t) => {
  for (const [dbname, settings] of Object.entries(reference().wikis)) {
    const lang = dbname.slice(0, -"wiki".length).replaceAll("_", "-");
    checkSettings(t, lang, settings, true);
    for (const own of settings.localinterwiki) t.deepEqual(targets(`[[${own}:X]]`, lang), ["X"], dbname);
  }
});

h.sharedTest("every language has its namespaces, redirect words and trail", (t) => {
  const { languages, wikis } = reference();
  // Where a Wikipedia's settings are known, they replace the language's, and are tested above.
  for (const [lang, settings] of Object.entries(languages))
    if (!(`${lang}wiki` in wikis)) checkSettings(t, lang, settings, false);
});

h.sharedTest("interwiki prefixes and protocols are known", (t) => {
  const { languagePrefixes, otherInterwikiPrefixes, protocols, wikis } = reference();
  // On English Wikipedia the last two are namespaces.
  const isLocal = (prefix) => [...wikis.enwiki.localinterwiki, "wikipedia", "mos"].includes(prefix);
  const shown = (source) => parseWikitext(source).text;
  for (const prefix of languagePrefixes.filter((name) => !isLocal(name)))
    t.is(shown(`[[${prefix}:X]]`), "", prefix);
  for (const prefix of otherInterwikiPrefixes.filter((name) => !isLocal(name)))
    t.deepEqual([shown(`[[${prefix}:X|y]]`), targets(`[[${prefix}:X|y]]`, "en")], ["y", []], prefix);
  for (const protocol of protocols) t.is(shown(`[${protocol}a b]`), "b", protocol);
});

test("a first letter is capitalised as Wikipedia does it", (t) => {
  t.deepEqual(targets("[[ßa]] [[ǆa]] [[ბერლინი]] [[éa]] [[istanbul]]", "en"), [
    "ßa",
    "ǅa",
    "ბერლინი",
    "Éa",
    "Istanbul",
  ]);
  t.deepEqual(targets("[[istanbul]]", "az"), ["İstanbul"]);
});

test("a dump's header decides case, namespaces and addresses", async (t) => {
  const header = `<base>https://wiki.example/w/index.php?title=A/B</base><case>case-sensitive</case>
    <namespaces><namespace key="3000" case="first-letter">Lore</namespace></namespaces></siteinfo>`;
  const xml = h.dumpXml([{ title: "a b", text: "[[mill]] [[lore:mill]] [[Portal:x]]" }]);
  const dump = h.scratch(t)("in.xml", xml.replace(/<dbname>.*<\/siteinfo>/s, header));
  const [{ url, links }] = h.parseLines((await h.dumpmill(["text", dump, "--fields", "links"])).stdout);
  t.is(url, "https://wiki.example/w/index.php?title=a_b");
  t.deepEqual(
    links.map(({ target }) => target),
    ["mill", "Lore:Mill", "Portal:x"],
  );
});

h.sharedTest("real pages in every sampled language give text without markup", async (t) => {
  const markup = /\{\{|\}\}|\[\[|\]\]|<\/?ref|\d+px\||\.(jpe?g|png|svg)\|/i;
  const names = readdirSync(h.sharedDump("languages"));
  const marked = [];
  t.true(names.length > 100);
  for (const name of names) {
    const pages = [];
    for await (const page of readPages(h.sharedDump(`languages/${name}`), {
      fields: ["wikitext"],
      redirects: true,
    }))
      pages.push(page);
    t.true(pages.length > 0, name);
    const plain = pages.filter(({ wikitext }) => !/<(math|nowiki|code|pre)/.test(wikitext));
    marked.push(...plain.filter(({ text }) => markup.test(text)).map(({ title }) => `${name} ${title}`));
  }
  t.deepEqual(marked, []);
});
