// The parser against what MediaWiki itself made of the same wikitext. No reference case is excepted.
import { join } from "node:path";
import test from "ava";
import { parseWikitext } from "dumpmill";
import * as h from "./helpers.js";

const pairs = (links) => links.map(({ target, anchor }) => [target, anchor]);
const squeezed = (anchor) => anchor.replaceAll(/[ \n\u00a0]+/g, " ").replaceAll(/^ | $/g, "");

h.sharedTest("verbatim text, links and redirects equal MediaWiki's in every reference case", (t) => {
  const cases = h.readLines(h.shared("text/wikitext-cases.jsonl"));
  t.true(cases.length > 200);
  for (const { id, wikitext, lang, text, links, redirect = null } of cases) {
    const page = parseWikitext(wikitext, { lang, title: "Sample page", verbatim: true });
    t.deepEqual([page.text, pairs(page.links), page.redirect], [text, pairs(links), redirect], id);
  }
});

h.sharedTest("links to articles, categories and redirects equal MediaWiki's", (t) => {
  // Links in footnotes, galleries, tables and closed files lie outside the text. The datapack's tests count them.
  const outsideText = /<ref>|<gallery|\{\||\[\[(File|Bild):(?!.*open)/;
  for (const expected of h.readLines(h.shared("datapack/link-cases.jsonl"))) {
    const { wikitext, lang, redirect, categories = [] } = expected;
    const page = parseWikitext(wikitext, { lang, title: "Here", verbatim: true });
    if (redirect) {
      const prefix = redirect.interwiki || { 0: "", 14: "Category" }[redirect.ns];
      t.is(page.redirect, prefix ? `${prefix}:${redirect.title}` : redirect.title, wikitext);
      continue;
    }
    const shown = outsideText.test(wikitext) ? [] : expected.anchors;
    const anchors = shown.map(([title, anchor]) => [title, squeezed(anchor)]).filter(([, anchor]) => anchor);
    const others = expected.pagelinks.filter(([ns]) => ns !== 0).map(([, title]) => title);
    const isOther = ({ target }) => others.includes(target.slice(target.indexOf(":") + 1));
    t.deepEqual(pairs(page.links.filter((link) => !isOther(link))), anchors, wikitext);
    t.is(page.links.filter(isOther).length, others.length, wikitext);
    t.deepEqual([page.categories, page.redirect], [categories, null], wikitext);
  }
});

// The inputs are ours; MediaWiki 1.39 computed the expected values.
test("corners of the syntax come out as in MediaWiki", (t) => {
  for (const { wikitext, text, links = [] } of h.readLines(
    join(h.root, "test/fixtures/wikitext-corners.jsonl"),
  )) {
    const page = parseWikitext(wikitext, { title: "Sample page", verbatim: true });
    t.deepEqual([page.text, pairs(page.links)], [text, pairs(links)], wikitext);
  }
});
