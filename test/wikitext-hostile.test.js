// Pages that are built to be slow, deep or strange. Quadratic time on any of them would take hours.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import test from "ava";
import { parseWikitext } from "dumpmill";
import * as h from "./helpers.js";

const PAGE_BYTES = 2_000_000;
const REPEATED =
  `{{ [[ ' ''a''' <ref> <ref_ <b_ <!-- <!---->_ {{a| {{a|[[ {{{ }} ]] [[a| [[a|[ [[File:a| [[File:a|[[b]]
  [http://a_ [http://a_[[b| {|¶ {|¶|a¶ {|¶|-¶a¶ |}¶ || {{a}} {{a}}¶ {{a}}¶|a¶ ¶ = ==a==¶ ==References==¶ * ; ;a: <table>
  <table>¶{{a}}¶a <span_style="display:none"> & &# __a -{ -{a;zh: {{nowrap| {{#if:a| ({{a}} <nowiki> <poem> [[a]]
  [[Category:a]] '''a¶ <blockquote> [[a%20 {{convert|1|m}}`.split(/\s+/);
const NESTED = [
  ["{{nowrap|", "}}"],
  ["{{{", "}}}"],
  ["{{#if:a|", "}}"],
  ["{{#expr:(", ")}}"],
  ["{{urlencode:&", "}}"],
  ["{{ship|a|b|", "}}"],
  ["{{#tag:poem|", "}}"],
  ["[[File:a|", "]]"],
  ["{|\n", "|}\n"],
  ["-{", "}-"],
];

const filled = (unit, bytes = PAGE_BYTES) => unit.repeat(bytes / unit.length);
const survives = (t, body, label) => {
  for (const markdown of [false, true]) {
    const { text } = parseWikitext(`Start.\n\n${body}`, {
      lang: body.includes("-{") ? "zh" : "en",
      markdown,
    });
    t.true(text.startsWith("Start.") && text.length < 20 * PAGE_BYTES, label);
  }
};

test("2 MB of any one piece of markup is parsed", (t) => {
  for (const unit of REPEATED)
    survives(t, filled(unit.replaceAll("¶", "\n").replaceAll(/(?<!_)_(?!_)/g, " ")), unit);
});

test("2 MB of nesting is parsed", (t) => {
  for (const [open, close] of NESTED) {
    const depth = PAGE_BYTES / (open + close).length;
    survives(t, `${open.repeat(depth)}x${close.repeat(depth)}`, open);
  }
});

test("2 MB inside one construct is parsed", (t) => {
  const half = PAGE_BYTES / 2;
  survives(t, `{|\n|${filled("||")}\n|}`, "cells");
  survives(t, `{{#switch:&${filled("a", half)}${filled("|b", half)}}}`, "cases");
  survives(t, `{{#expr:${filled("(", half)}1${filled(")", half)}}}`, "brackets");
  survives(t, `{{hlist${filled("|a")}}}`, "arguments");
  survives(t, `[[a|${filled("'''b ")}]]`, "label");
});

test("templates that loop or double are cut short", async (t) => {
  const doubling = Array.from({ length: 40 }, (_, n) => ({
    title: `Template:D${n}`,
    text: `x{{D${n + 1}}}{{D${n + 1}}}`,
  }));
  const pages = [
    ...[...doubling, { title: "Template:Loop", text: "{{Loop}}" }].map((page) => ({ ...page, ns: 10 })),
    { title: "A", text: "Start {{Loop}} end." },
    { title: "B", text: "Start {{D0}} end." },
  ];
  const { stdout } = await h.dumpmill([
    "text",
    h.scratch(t)("in.xml", h.dumpXml(pages)),
    "--expand-templates",
  ]);
  t.deepEqual(
    h.parseLines(stdout).map(({ text }) => text),
    ["Start end.", "Start end."],
  );
});

test("in any soup of markup, offsets slice the text to anchors and headings", (t) => {
  const dictionary = readFileSync(join(h.root, "fuzz/wikitext.dict"), "utf8").match(/^".*"$/gm);
  const pieces = [
    ...dictionary.map((piece) => JSON.parse(piece.replaceAll("\\x0a", "\\n"))),
    "🌾",
    "é",
    "[[🌾]]",
  ];
  const random = h.seeded(3);
  let links = 0;
  for (let round = 0; round < 2000; round++) {
    const source = Array.from({ length: random.below(40) }, () => random.pick(pieces)).join("");
    const options = { verbatim: random() < 0.3, markdown: random() < 0.3 };
    const page = parseWikitext(source, options);
    for (const { anchor, start, end } of page.links) t.is(page.text.slice(start, end), anchor, source);
    for (const { title, start } of page.sections)
      t.true(page.text.startsWith(options.markdown ? "#" : title, start), source);
    links += page.links.length;
  }
  t.true(links > 300);
});

test("words outside markup always survive, in order", (t) => {
  const random = h.seeded(4);
  const wrappers = [
    "%",
    "''%''",
    "'''%'''",
    "[[%]]",
    "[[Page|%]]",
    "<b>%</b>",
    "{{nowrap|%}}",
    "[http://a.org %]",
    "\n* %\n",
    "\n\n%",
  ];
  const noise = [
    "",
    "<ref>lost</ref>",
    "{{Qa|lost}}",
    "<!-- lost -->",
    "[[File:a|thumb|lost]]",
    "\n{|\n| lost\n|}\n",
    "({{Qa}})",
  ];
  for (let round = 0; round < 500; round++) {
    const words = Array.from({ length: 1 + random.below(20) }, (_, index) => `W${index}`);
    const source = words
      .map((word) => `${random.pick(wrappers).replace("%", word)} ${random.pick(noise)} `)
      .join("");
    t.deepEqual(parseWikitext(source).text.split(/\s/), words, source);
  }
});
