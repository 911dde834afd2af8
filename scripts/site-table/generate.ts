// Writes crates/site/data/sites.txt from an installed MediaWiki and wikimedia.json.
// Usage: npx tsx scripts/site-table/generate.ts [MEDIAWIKI_FOLDER]
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** The variables of one of MediaWiki's Messages*.php files. */
interface Settings {
  autonym: string | null;
  fallback?: string | false;
  namespaceNames?: Record<string, string>;
  namespaceAliases?: Record<string, number>;
  namespaceGenderAliases?: Record<string, Record<string, string>>;
  magicWords: Record<string, (string | number)[]>;
  linkTrail?: string;
  linkPrefixExtension?: boolean;
  linkPrefixCharset?: string;
  separatorTransformTable?: Record<string, string> | null;
  digitGroupingPattern?: string;
  minimumGroupingDigits?: number;
}

/** What Wikimedia's sites add to MediaWiki. Each row is a key of the table, then its values. */
interface Wikimedia {
  languagePrefixes: string;
  otherPrefixes: string;
  languageOfSubdomain: Record<string, string>;
  rows: Record<string, Record<string, string[]>>;
}

type Row = [key: string, ...values: string[]];

const WORDS =
  `redirect img_thumbnail img_manualthumb img_framed img_left img_right img_center img_none img_link
  notoc nogallery forcetoc toc noeditsection newsectionlink nonewsectionlink hiddencat expectunusedcategory index
  noindex staticredirect notitleconvert nocontentconvert
  if ifeq ifexpr iferror ifexist switch expr time timel titleparts tag language formatdate formatnum lc uc lcfirst
  ucfirst padleft padright plural grammar gender ns urlencode anchorencode defaultsort displaytitle subst safesubst
  pagename pagenamee fullpagename basepagename rootpagename subpagename namespace namespacenumber sitename
  fullurl localurl canonicalurl talkpagename
  contentlanguage currentyear currentmonth currentmonth1 currentmonthname currentmonthnamegen currentmonthabbrev
  currentday currentday2 currentdayname localyear localmonth localmonthname localday revisionyear`.split(
    /\s+/,
  );
const NAMING_LANGUAGES =
  `ar be bg ca cs da de el en eo es et eu fa fi fr gl he hi hr hu hy id it ja ka kk ko lt lv
  mk ms nb nl pl pt ro ru sk sl sr sv th tr uk vi zh`.split(/\s+/);
const OLD_LANGUAGES =
  "akk ang arc ast cop egy fro gmh goh got grc gsw haw nap nds non ota peo scn sco syc yue".split(" ");
const MONTHS =
  "january february march april may_long june july august september october november december".split(" ");
const WEEKDAYS = "sunday monday tuesday wednesday thursday friday saturday".split(" ");
const MESSAGE_LISTS: Record<string, string[]> = {
  months: MONTHS,
  "months-genitive": MONTHS.map((month) => `${month.replace("_long", "")}-gen`),
  "months-short": MONTHS.map((month) => month.slice(0, 3)),
  weekdays: WEEKDAYS,
};

const mediawiki = process.argv[2] ?? "/usr/share/mediawiki";
const beside = (name: string): string => fileURLToPath(new URL(name, import.meta.url));
const readJson = <T>(path: string): T => JSON.parse(readFileSync(path, "utf8")) as T;
const spaced = (name: string): string => name.replaceAll("_", " ");
const fromPcre = (pattern: string): string => pattern.replaceAll("\\x{", "\\u{").replaceAll("\\'", "'");

/** The characters that pass the test, as the first and last character of each range. */
function ranges(accepts: (character: string) => boolean): string {
  let bounds = "";
  let inside = false;
  for (let code = 0x21; code <= 0xffff; code++) {
    const accepted: boolean = code >= 0xd800 && code <= 0xdfff ? inside : accepts(String.fromCodePoint(code));
    if (accepted !== inside) bounds += String.fromCodePoint(accepted ? code : code - 1);
    inside = accepted;
  }
  return inside ? bounds + String.fromCodePoint(0x10ffff) : bounds;
}

function trailRows(pattern: string): Row[] {
  const trail = new RegExp(fromPcre(pattern.slice(1, pattern.lastIndexOf("/"))), "su");
  const isTrail = (text: string): boolean => trail.exec(text)?.[1] === text;
  const needsContext = (text: string): boolean => isTrail(text) && ![...text].every(isTrail);
  const sequences = ["c'h", "C'H", "C'h", "c’h", "C’H", "C’h"].filter(needsContext);
  const rows: Row[] = [["trail", ranges(isTrail), ...sequences]];
  return needsContext(":a") ? [...rows, ["trail-opener", ":"]] : rows;
}

function namespaceRows(settings: Settings): Row[] {
  const names = Object.entries(settings.namespaceNames ?? {}).filter(([, name]) => name !== "");
  const aliases = [
    ...Object.entries(settings.namespaceAliases ?? {}).map(([name, id]) => [String(id), name] as const),
    ...Object.entries(settings.namespaceGenderAliases ?? {}).flatMap(([id, forms]) =>
      Object.values(forms).map((name) => [id, name] as const),
    ),
  ];
  return [
    ...names.map(([id, name]): Row => ["namespace", id, spaced(name)]),
    ...aliases.map(([id, name]): Row => ["alias", id, spaced(name)]),
  ];
}

function wordRows(settings: Settings, english: Settings): Row[] {
  return WORDS.flatMap((id): Row[] => {
    const [caseSensitive, ...spellings] = settings.magicWords[id] ?? [];
    const inherited = settings === english ? [] : (english.magicWords[id] ?? []);
    const own = spellings.filter((spelling) => !inherited.includes(spelling)).map(String);
    return own.length > 0 ? [[Number(caseSensitive) ? "Word" : "word", id, ...own]] : [];
  });
}

function formatRows(code: string, settings: Settings): Row[] {
  const rows: Row[] = [];
  const separators = settings.separatorTransformTable;
  if (separators !== undefined) rows.push(["separators", separators?.[","] ?? ",", separators?.["."] ?? "."]);
  if (settings.digitGroupingPattern)
    rows.push(["grouping", settings.digitGroupingPattern.includes(",##,") ? "2" : "3"]);
  if (settings.minimumGroupingDigits) rows.push(["minimum-grouping", String(settings.minimumGroupingDigits)]);
  const path = `${mediawiki}/languages/i18n/${code}.json`;
  const messages = existsSync(path) ? readJson<Record<string, string>>(path) : {};
  for (const [key, ids] of Object.entries(MESSAGE_LISTS)) {
    const names = ids.flatMap((id) => messages[id] ?? []);
    if (names.length === ids.length) rows.push([key, ...names]);
  }
  return rows;
}

/** The names of languages in one language, from the Unicode CLDR data in Node. */
function languageNames(code: string): Row {
  const names = new Intl.DisplayNames([code], { type: "language", fallback: "none" });
  const letters = [..."abcdefghijklmnopqrstuvwxyz"];
  const short = letters.flatMap((first) => letters.map((second) => first + second));
  const long = code === "en" ? short.flatMap((start) => letters.map((last) => start + last)) : OLD_LANGUAGES;
  return [
    "language-names",
    ...[...short, ...long].flatMap((id) => (names.of(id) ? `${id}=${names.of(id)}` : [])),
  ];
}

function languageRows(code: string, settings: Settings, english: Settings): Row[] {
  const rows: Row[] = [];
  if (settings.fallback) rows.push(["fallback", ...settings.fallback.split(/\s*,\s*/)]);
  if (settings.autonym) rows.push(["autonym", settings.autonym]);
  if (settings.linkTrail) rows.push(...trailRows(settings.linkTrail));
  if (settings.linkPrefixExtension !== undefined)
    rows.push(["has-prefix", settings.linkPrefixExtension ? "yes" : "no"]);
  if (settings.linkPrefixCharset) {
    const prefix = new RegExp(`[${fromPcre(settings.linkPrefixCharset)}]`, "u");
    rows.push(["prefix", ranges((character) => prefix.test(character))]);
  }
  if (NAMING_LANGUAGES.includes(code)) rows.push(languageNames(code));
  return [...rows, ...namespaceRows(settings), ...wordRows(settings, english), ...formatRows(code, settings)];
}

const wikimedia = readJson<Wikimedia>(beside("wikimedia.json"));
const printed = execFileSync("php", [beside("read-messages.php"), mediawiki], {
  encoding: "utf8",
  maxBuffer: 1 << 28,
});
const languages = JSON.parse(printed) as Record<string, Settings>;
const english = languages.en;
if (!english) throw new Error(`${mediawiki} holds no MediaWiki languages`);

const blocks = new Map<string, Row[]>();
const add = (name: string, rows: Row[]): unknown => blocks.set(name, [...(blocks.get(name) ?? []), ...rows]);
add("*", [
  ["language-prefixes", ...wikimedia.languagePrefixes.split(" ")],
  ["other-prefixes", ...wikimedia.otherPrefixes.split(" ")],
]);
// Wikimedia's rows come first in a block, so they win over MediaWiki's defaults.
for (const [name, rows] of Object.entries(wikimedia.rows)) {
  add(
    name,
    Object.entries(rows).map(([key, values]) => [...key.split(" "), ...values] as Row),
  );
}
for (const [code, settings] of Object.entries(languages)) add(code, languageRows(code, settings, english));
for (const [subdomain, code] of Object.entries(wikimedia.languageOfSubdomain)) {
  const inherited = languages[code]?.fallback;
  add(subdomain, [
    ["same-as", code],
    ["fallback", code, ...(inherited ? inherited.split(/\s*,\s*/) : [])],
  ]);
}
for (const code of wikimedia.languagePrefixes.split(" ")) add(code, []);

const table = [...blocks].map(([name, rows]) =>
  [`[${name}]`, ...rows.map((row) => row.join("\t"))].join("\n"),
);
const header = "# Generated by scripts/site-table/generate.ts. Do not edit.";
writeFileSync(beside("../../crates/site/data/sites.txt"), `${[header, ...table].join("\n")}\n`);
