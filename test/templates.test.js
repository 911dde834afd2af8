// What templates show: the built-in tables, a user's table, and definitions from the dump.
import test from "ava";
import { parseWikitext } from "dumpmill";
import * as h from "./helpers.js";

/** Each line of the table is a call without its braces, then ` → ` and what it shows. */
const shows = test.macro((t, lang, table) => {
  for (const line of table.trim().split("\n")) {
    const [call, text] = line.trim().split(/ →(?: |$)/);
    t.is(parseWikitext(`{{${call}}}`, { lang, verbatim: true }).text, text.replaceAll("¶", "\n"), call);
  }
});

async function texts(t, pages, ...args) {
  const { stdout } = await h.dumpmill(["text", h.scratch(t)("in.xml", h.dumpXml(pages)), ...args]);
  return h.parseLines(stdout).map(({ text }) => text);
}

test(
  "convert rounds and words as Wikipedia does",
  shows,
  "en",
  `
  convert|84|mi|km → 84 miles (135 km)
  convert|14000|ft → 14,000 feet (4,300 m)
  convert|20310|ft|1 → 20,310 feet (6,190.5 m)
  convert|90|km|mi|abbr=on → 90 km (56 mi)
  convert|41009|km|0|abbr=on → 41,009 km (25,482 mi)
  convert|1100000|acre|km2 → 1,100,000 acres (4,500 km2)
  convert|3,119,885|sqmi|km2 → 3,119,885 square miles (8,080,470 km2)
  convert|4|e6mi|abbr=off|sp=us → 4 million miles (6.4 million kilometers)
  cvt|10-14|cm → 10–14 cm (3.9–5.5 in)
  cvt|12-26|g → 12–26 g (0.42–0.92 oz)
  cvt|1.27|m → 1.27 m (4 ft 2 in)
  cvt|8|kg → 8 kg (18 lb)
  cvt|293564.2|km|order=flip → 182,412.3 mi (293,564.2 km)`,
);

test(
  "convert takes ranges, compounds, temperatures and options",
  shows,
  "en",
  `
  convert|1|mi → 1 mile (1.6 km)
  convert|5|ft|11|in → 5 feet 11 inches (1.80 m)
  convert|10|to|20|km → 10 to 20 kilometres (6.2 to 12.4 mi)
  convert|3|x|4|m → 3 by 4 metres (9.8 ft × 13.1 ft)
  convert|1+1/2|in → 1 1⁄2 inches (38 mm)
  convert|100|C → 100 °C (212 °F)
  convert|-40|F|C → −40 °F (−40 °C)
  convert|20|kn → 20 knots (37 km/h; 23 mph)
  convert|30|mpgus|L/100km → 30 miles per US gallon (7.8 L/100 km)
  convert|12|mi|adj=on → 12-mile (19 km)
  convert|10|ft|adj=mid|-long → 10-foot-long (3.0 m)
  convert|123|m|sigfig=2 → 123 metres (400 ft)
  convert|5|mi|disp=or → 5 miles or 8.0 kilometres
  convert|5|mi|disp=out → 8.0 km
  convert|21|mi|spell=In → Twenty-one miles (34 km)
  km to mi|15 → 15 kilometres (9.3 mi)
  height|m=1.84 → 1.84 m (6 ft 0 in)
  convert|5|zork → 5 zork
  convert|several|km → several km`,
);

test(
  "English templates",
  shows,
  "en",
  `
  lang|de|Rad → Rad
  lang-de|Rad → German: Rad
  langx|ru|Аляска|Alyaska → Russian: Аляска, romanized: Alyaska
  langx|de|Rad|label=none → Rad
  transl|ar|DIN|qalam → qalam
  nihongo|Mill|水車|suisha → Mill (水車, suisha)
  nihongo||水車|suisha → suisha (水車)
  zh|c=李安|p=Lǐ Ān → Chinese: 李安; pinyin: Lǐ Ān
  IPA|/a/ → /a/
  IPA|de|ʁaːt|lang → German: [ʁaːt]
  IPA-de|ʁaːt → German pronunciation: [ʁaːt]
  IPAc-en|US|'|aI|n|_|s → US: /ˈaɪn s/
  respell|EYEN|styne → EYEN-styne
  As of|2021 → As of 2021
  as of|2021|5|3|lc=y|post=, → as of 3 May 2021,
  birth date|1919|5|06 → May 6, 1919
  death date and age|1968|8|10|1897|8|11|df=y → 10 August 1968 (aged 70)
  circa|1890 → c. 1890
  USS|Lark|BB-3 → USS Lark (BB-3)
  HMS|Lark|1762|2 → Lark
  sclass|Lion|battlecruiser → Lion-class battlecruiser
  frac|1|2|3 → 1 2⁄3
  val|9.11|e=-31|u=kg → 9.11×10−31 kg
  US$|1189.5 → US$1,189.5
  coord|40|26|N|79|58|W|type:city → 40°26′N 79°58′W
  coord|40.4|-79.9|display=title →
  quote|text=Words.|author=Ada → Words.¶— Ada
  bibleverse|1|Kings|3:4|KJV → 1 Kings 3:4
  math|1=a {{=}} b → a = b
  ill|de|Old Mill|Alte Mühle → Old Mill
  ill|war|de|Krieg → war
  ill|Ga|de → Ga
  fb|GER → Germany
  citation needed span|text=Some words|date=May → Some words
  citation|title=A source →
  sfn|Kahn|2000 →`,
);

test(
  "French templates",
  shows,
  "fr",
  `
  citation|Bonjour → « Bonjour »
  unité|100000|combattants → 100 000 combattants
  unité|2,5|km|2 → 2,5 km2
  date|21|5|1730|en France → 21 mai 1730
  date|1|mai|1730 → 1er mai 1730
  date|septembre 1939|guerre → septembre 1939
  s-|XIX → XIXe siècle
  s2-|XVI|e|XVII|e → XVIe et XVIIe siècles
  XIXe siècle → XIXe siècle
  3e|place → 3e place
  heure|10|30 → 10 h 30
  lien|fr=Moulin|texte=le moulin → le moulin
  refnec|Du texte → Du texte
  , →`,
);

test(
  "German templates",
  shows,
  "de",
  `
  enS|mill → englisch mill
  RuS|мельница → russisch мельница
  RUS → Russland
  "|Wort → „Wort“
  Höhe|1291.5|DE-NHN → 1.291,5 m ü. NHN`,
);

test(
  "Japanese templates",
  shows,
  "ja",
  `
  仮リンク|水車|en|Water mill|label=水車小屋 → 水車小屋
  lang-en|mill → 英語: mill
  読み仮名|水車|すいしゃ → 水車（すいしゃ）
  要出典範囲|文|date=2020年 → 文`,
);

test(
  "Italian templates",
  shows,
  "it",
  `
  Bio|Nome=Ada|Cognome=Rossi|Sesso=F|LuogoNascita=Roma|AnnoNascita=1900|AnnoMorte=1980|Attività=pittrice|Nazionalità=italiana → Ada Rossi (Roma, 1900 – 1980) è stata una pittrice italiana.`,
);

test(
  "Russian templates",
  shows,
  "ru",
  `
  lang-en|mill → англ. mill
  дата|3|5|1900 → 3 мая 1900`,
);

test(
  "a wiki without a table has the common templates",
  shows,
  "sv",
  `
  lang-de|Rad → tyska: Rad
  convert|1500|m → 1 500 m (4 900 ft)
  nowrap|a b → a b`,
);

test("templates make links", (t) => {
  const { links } = parseWikitext("{{USS|Lark|BB-3|2}} and {{ill|Mill|de|lt=a mill}}");
  t.deepEqual(
    links.map(({ target, anchor }) => [target, anchor]),
    [
      ["USS Lark (BB-3)", "Lark"],
      ["Mill", "a mill"],
    ],
  );
});

test("the present is the revision's time", async (t) => {
  const text = "{{CURRENTYEAR}}, {{#time:j F|-2 days}}, {{birth date and age|2000|1|3}}";
  t.deepEqual(await texts(t, [{ title: "A", text }]), ["2020, 31 December, January 3, 2000 (age 19)"]);
});

test("a user's table extends and overrides, however it was saved", async (t) => {
  const table = [
    "# Ours",
    "Price, Template:Cost_of = $$${amount|1}{? in $year?}",
    "nowrap = ($1)",
    "sic =",
    "route <n> = [[Route $0]]",
  ];
  const pages = [
    { title: "A", text: "{{price|5}}, {{Cost of|amount=6|year=1900}}, {{nowrap|a}}{{sic}}, {{Route 66}}" },
  ];
  for (const content of [table.join("\n"), `\ufeff${table.join("\r\n")}\r\n\r\n`]) {
    const file = h.scratch(t)("templates.txt", content);
    t.deepEqual(await texts(t, pages, "--templates", file), ["$5, $6 in 1900, (a), Route 66"]);
  }
});

test("a mistake in a user's table is named with its line", async (t) => {
  const mistakes = {
    "a: b": "no `=`",
    "a = {?$1": "never closed",
    "a = 5 $": "`$$`",
    "{{a}} = b": "without braces",
    "= b": "empty",
  };
  for (const [line, cause] of Object.entries(mistakes)) {
    const file = h.scratch(t)("templates.txt", `ok = $1\n${line}\n`);
    const { code, stderr } = await h.cli(["text", h.exampleWiki, "--templates", file]);
    t.true(code !== 0 && stderr.includes("line 2") && stderr.includes(cause), stderr);
  }
});

test("simple templates of the dump are expanded, and tables win", async (t) => {
  const templates = {
    Greet:
      "<noinclude>Documentation</noinclude>{{#if:{{{loud|}}}|HEY|Hello}} [[{{{1|world}}}]]<!-- note -->\n",
    Hi: "#REDIRECT [[Template:Greet]]",
    Keep: "#REDIRECT [[Template:Nowrap]]",
    Nowrap: "not this",
    Part: "no <onlyinclude>{{Greet|{{{1}}}|loud=y}}</onlyinclude> no",
    Box: '<div class="navbox">Many links</div>',
    Lua: "before {{#invoke:A|b}}",
  };
  const pages = [
    { title: "A", text: "{{greet}}, {{Hi|you}}, {{Keep|kept}}, {{Part|all}}{{Box}}{{Lua}}." },
    ...Object.entries(templates).map(([name, text]) => ({ title: `Template:${name}`, ns: 10, text })),
  ];
  t.deepEqual(await texts(t, pages, "--expand-templates"), ["Hello world, Hello you, kept, HEY all."]);
});
