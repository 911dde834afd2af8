// The default text: appendices, tidying, sections, Markdown and infoboxes.
import test from "ava";
import { parseWikitext } from "dumpmill";
import * as h from "./helpers.js";

const gives = (options) =>
  test.macro((t, cases) => {
    for (const [source, text] of cases) t.is(parseWikitext(source, options).text, text, source);
  });
const PROSE = "The river rises in the hills and is fed by many springs. ".repeat(8).trim();

test("punctuation around dropped things is tidied", gives({}), [
  ["Oslo ({{Qa}}) is a city.", "Oslo is a city."],
  ["Oslo ({{Qa}}; {{Qb}}, founded 1040) is old.", "Oslo (founded 1040) is old."],
  ["Oslo (the capital, {{Qa}}) is old.", "Oslo (the capital) is old."],
  ["It is old <ref>x</ref>. Very old [http://a.org], too.", "It is old. Very old, too."],
  ['They said "{{Qa}}" and left, {{Qb}}, at once.', "They said and left, at once."],
  ["* {{Qa}}.\n* {{Qa}} – a mill\n* ({{Qa}})\n* last", "a mill\nlast"],
  ["Call f() on .NET {{Qa}} .5 times , no more.", "Call f() on .NET .5 times , no more."],
]);

test("French keeps its space before a colon", gives({ lang: "fr" }), [
  ["Voici {{Qa}} : un moulin {{Qb}}.", "Voici : un moulin."],
]);

test("broken markup goes, and its words stay", gives({}), [
  ["The [[harbour wall, [a pier]] and a quay]].", "The harbour wall, [a pier] and a quay."],
  ["Sand</ref> was carted.}} Done.", "Sand was carted. Done."],
  ["Sets {{1}, {2}} and <code>a[b[0]]]</code> stay.", "Sets {{1}, {2}} and a[b[0]]] stay."],
]);

test("appendices and empty headings are left out", gives({}), [
  ["A.\n== See also ==\n* x\n=== More ===\n* y\n== Later ==\nB.\n== references ==\nz", "A.\nLater\nB."],
  ["A.\n== Empty ==\n=== Also empty ===\n{{Qa}}\n== Full ==\n=== Sub ===\nB.", "A.\nFull\nSub\nB."],
  ["A.\n== Sources ==\n* A book", "A."],
  [`A.\n== Sources ==\n${PROSE}`, `A.\nSources\n${PROSE}`],
]);

test("appendices are known in the wiki's language", (t) => {
  const headings = { de: "Einzelnachweise", fr: "Voir aussi", ja: "脚注", ru: "Примечания", gsw: "Weblinks" };
  for (const [lang, heading] of Object.entries(headings)) {
    const source = `A.\n== ${heading} ==\n* b`;
    t.is(parseWikitext(source, { lang }).text, "A.");
    t.is(parseWikitext(source, { lang, verbatim: true }).text, `A.\n${heading}\nb`);
  }
  t.is(parseWikitext("A.\n== Citations ==\n* b", { lang: "fr" }).text, "A.\nCitations\nb");
});

test("categories are found anywhere, once each", (t) => {
  const source = "A.[[Category:B]]\n== References ==\n[[category:b|key]]\n{|\n| open\n[[Category:C]]";
  t.deepEqual(parseWikitext(source).categories, ["B", "C"]);
});

test("a section runs from its heading to the next, and has a plain title", (t) => {
  const source = "Lead.\n== A [[b]] ==\nOne.\n=== C_ ===\nTwo.";
  const slices = (options) => {
    const { text, sections } = parseWikitext(source, options);
    return sections.map(({ title, level, start, end }) => [title, level, text.slice(start, end)]);
  };
  t.deepEqual(slices({}), [
    ["A b", 2, "A b\nOne."],
    ["C_", 3, "C_\nTwo."],
  ]);
  t.deepEqual(slices({ markdown: true }), [
    ["A b", 2, "## A [b](https://en.wikipedia.org/wiki/B)\n\nOne."],
    ["C_", 3, "### C\\_\n\nTwo."],
  ]);
});

test("Markdown keeps lists, links, tables, formulas and code", gives({ markdown: true }), [
  ["A\n* b\n*** c\n# d\n#* e\nF", "A\n\n- b\n  - c\n1. d\n   - e\n\nF"],
  ["Wow![[a (b)#c d|e]]s", "Wow\\![es](https://en.wikipedia.org/wiki/A_%28b%29#c_d)"],
  ["[https://a.org/?b=1&amp;c=2 A site]", "[A site](https://a.org/?b=1&c=2)"],
  ['So <math>x_1</math>:\n:<math display="block">y^2</math>', "So $x_1$:\n\n$$y^2$$"],
  ["<pre>a\n  ```b</pre>", "````\na\n  ```b\n````"],
  ["{{quote|Words|Ada}}", "> Words\n\n> — Ada"],
  [
    '{|\n|+ Yields\n! colspan="2" | A !! B\n|-\n| rowspan=2 | c || d{{!}}e || f\n|-\n| <nowiki>g|h</nowiki>\ni\n|}',
    "Yields\n\n| A | | B |\n| --- | --- | --- |\n| c | e | f |\n| | g\\|h i |",
  ],
  ["<table><tr><th>a<th>b<tr><td>c</td><td>d</td></table>", "| a | b |\n| --- | --- |\n| c | d |"],
]);

test("a page's text is never read as Markdown", gives({ markdown: true }), [
  [
    "a *b* _c_ `d` [e](f) &lt;g&gt; $h$ &amp;amp;",
    "a \\*b\\* \\_c\\_ \\`d\\` \\[e\\](f) \\<g\\> \\$h\\$ \\&amp;",
  ],
  ["1. a\n\n''2''. b\n\n- c\n\n<nowiki># d</nowiki>", "1\\. a\n\n2\\. b\n\n\\- c\n\n\\# d"],
]);

test("the first infobox is given as plain text, by its name or its layout", async (t) => {
  const pages = [
    "{{Other|a=1}}{{Infobox mill\n| name = ''Old'' [[Mill (x)|Mill]]<ref>r</ref>\n| empty =\n| height = {{cvt|3|m}}" +
      "\n| owners = {{ubl|Ada|Bo}}\n| uses = flour<br>feed}}{{Infobox river|a=b}}Text.",
    "{{Mill\n|a=1\n|b=2\n|c=3\n|d=4\n|e=5\n}}Text.",
    "{{Cite book\n|a=1\n|b=2\n|c=3\n|d=4\n|e=5\n}}Text.",
  ].map((text, index) => ({ title: `P${index}`, text }));
  const { stdout } = await h.dumpmill([
    "text",
    h.scratch(t)("in.xml", h.dumpXml(pages)),
    "--fields",
    "infobox",
  ]);
  t.deepEqual(
    h.parseLines(stdout).map(({ infobox }) => infobox),
    [
      {
        name: "Infobox mill",
        fields: { name: "Old Mill", height: "3 m (9.8 ft)", owners: "Ada\nBo", uses: "flour\nfeed" },
      },
      { name: "Mill", fields: { a: "1", b: "2", c: "3", d: "4", e: "5" } },
      null,
    ],
  );
});

test("Windows line ends and control characters change nothing", (t) => {
  const source = "A [[b]].\n\n== C ==\n* d\n{|\n| e\n|}\nF.";
  t.deepEqual(
    parseWikitext(source.replaceAll("\n", "\r\n").replace("A", "A\u0001\u0005")),
    parseWikitext(source),
  );
});
