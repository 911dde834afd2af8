// Seeded wikis whose visible text is known without a parser, and the plainest count of their datapack.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { seeded } from "./helpers.js";

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}ー]/u;

/** FEL's normaliser of queries, a UTF-16 unit at a time. */
export const normalize = (text) =>
  text
    .split("")
    .map((unit) => (/[\p{L}\p{Nd}]/u.test(unit) ? unit.toLowerCase()[0] : " "))
    .join("")
    .replace(/ +/g, " ")
    .trim();

const fold = (text) => text.replace(/\p{sc=Latin}/gu, (letter) => letter.normalize("NFD")[0]);

export const entityName = (title) =>
  encodeURIComponent(title.replaceAll(" ", "_")).replace(
    /[~'()!]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`,
  );

const compare = (a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b));
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

const WORDS =
  `sun Sun SUN mill the of a x 7 1999 2000 café cafe Café İstanbul Straße ΟΔΟΣ Андрей naïve AT&T Jean–Luc
  東京 東 大学 東京大学 ラーメン 1999年 서울 भारत ภาษาไทย 𠮷田 😀 supercalifragilisticexpialidocious sixteen-letters16x
  pneumonoultramicroscopicé ٣٤`.split(/\s+/);
const TITLES = [
  "Sun",
  "A.B",
  "A-B",
  "AB",
  "École",
  "C++",
  "AC/DC",
  "Star Wars: Episode I",
  "東京",
  "Mill (1999)",
  "1999",
];

/** Pages `{id, title, text, redirect}`. An article also has its `visible` text and its `links`. */
export function randomWiki(seed, size) {
  const random = seeded(seed);
  const titles = [...TITLES, ...Array.from({ length: size }, (_, index) => `Page ${index}`)];
  const anyTitle = () => (random() < 0.08 ? "Missing" : titles[Math.floor(titles.length ** random()) - 1]);
  const phrase = () => Array.from({ length: 1 + random.below(3) }, () => random.pick(WORDS)).join(" ");
  const hiders = [
    (link) => `{{Some box|x=${link}}}`,
    (link) => `<ref>A book on ${link}</ref>`,
    (link) => `[[File:X.jpg|A view of ${link}]]`,
  ];
  return titles.map((title, index) => {
    const page = { id: 1 + ((index * 7919) % 100_003), title };
    if (random() < 0.3) return { ...page, redirect: random() < 0.1 ? "Category:Things" : anyTitle() };
    let [text, visible] = ["Start", "Start"];
    const links = [];
    for (let piece = random.below(60); piece > 0; piece--) {
      const [kind, target, words] = [random(), anyTitle(), phrase()];
      const gap = random.pick([" ", " ", ", ", ".\n\n", "の"]);
      const [isPiped, trail] = [random() < 0.7, random() < 0.1 ? "s" : ""];
      const anchor = (isPiped ? words : target) + trail;
      const link = `[[${random() < 0.2 ? target.replaceAll(" ", "_") : target}|${isPiped ? words : target}]]${trail}`;
      const isHidden = kind > 0.9;
      text += gap + (kind < 0.6 ? words : isHidden ? `so ${random.pick(hiders)(link)} on` : link);
      visible += gap + (kind < 0.6 ? words : isHidden ? "so on" : anchor);
      // MediaWiki shows a link to the page's own title as bold text.
      if (kind >= 0.6 && target !== title) links.push({ target, anchor, isHidden });
    }
    const isDisambiguation = random() < 0.1;
    return {
      ...page,
      text: text + (isDisambiguation ? "\n{{disambiguation}}" : ""),
      visible,
      links,
      isDisambiguation,
    };
  });
}

/** Lines of a query log about such a wiki. */
export function randomLog(seed, pages, lines) {
  const random = seeded(seed);
  return Array.from({ length: lines }, () => {
    const query = `${random.pick(WORDS)}${random() < 0.3 ? ` ${random.pick(WORDS)}` : ""}`;
    return random() < 0.25 ? [query, random.below(30)] : [query, random.pick(pages).title, random.below(9)];
  });
}

function occurrences(alias, { text, folded }) {
  const isEdge = (at) =>
    [text[at - 1], text[at]].some((side) => side === undefined || side === " " || UNSPACED.test(side));
  const starts = new Set();
  for (const form of [text, folded]) {
    for (let at = form.indexOf(alias); at >= 0; at = form.indexOf(alias, at + 1)) {
      if (isEdge(at) && isEdge(at + alias.length)) starts.add(at);
    }
  }
  return starts.size;
}

function formsOf(anchor, ngram) {
  const wholes = [normalize(anchor), fold(normalize(anchor))].filter(Boolean);
  const runs = (words) =>
    words.flatMap((_, from) => words.slice(from).map((__, more) => words.slice(from, from + more + 1)));
  return new Set(
    ngram ? wholes.flatMap((whole) => runs(whole.split(" ")).map((run) => run.join(" "))) : wholes,
  );
}

/** What the datapack of `pages` must hold. The options are the API's, with the query log as its lines. */
export function countDatapack(pages, options = {}) {
  const { ngram, titleAliases, keepDisambiguation, log = [] } = options;
  const byTitle = new Map(pages.map((page) => [page.title, page]));
  const end = (title, seen = []) => {
    const page = byTitle.get(title);
    if (!page?.redirect) return page;
    return seen.includes(title) ? undefined : end(page.redirect, [...seen, title]);
  };
  const articles = pages.filter((page) => !page.redirect);
  const entities = articles.filter((page) => keepDisambiguation || !page.isDisambiguation);
  const usage = new Map(entities.map((page) => [page, { links: 0, clicks: 0 }]));
  const aliases = new Map();
  const aliasOf = (alias) => {
    if (!aliases.has(alias)) aliases.set(alias, { alias, uses: [] });
    return aliases.get(alias);
  };
  const addLink = (entity, anchor, more) => {
    usage.get(entity).links++;
    for (const form of formsOf(anchor, ngram)) {
      const spelling = formsOf(anchor).has(form) ? anchor : undefined;
      aliasOf(form).uses.push({ entity, spelling, links: 1, clicks: 0, ...more });
    }
  };

  const edges = [];
  for (const page of articles) {
    for (const { target, anchor, isHidden } of page.links) {
      if (!usage.has(end(target)) || end(target) === page) continue;
      edges.push([page, end(target)]);
      addLink(end(target), anchor, { page, isHidden });
    }
  }
  for (const { title } of titleAliases ? pages : []) {
    if (usage.has(end(title))) addLink(end(title), title, { isHidden: true, isTitle: true });
  }
  for (const [query, title, clicks] of log.filter(([text]) => normalize(text))) {
    if (clicks === undefined)
      aliasOf(normalize(query)).issued = (aliasOf(normalize(query)).issued ?? 0) + title;
    else if (usage.has(end(title)) && clicks > 0) {
      usage.get(end(title)).clicks += clicks;
      aliasOf(normalize(query)).uses.push({ entity: end(title), links: 0, clicks });
    }
  }

  const letters = (page) => entityName(page.title).replace(/[^A-Za-z0-9]/g, "");
  entities.sort(
    (a, b) => compare(letters(a), letters(b)) || compare(entityName(a.title), entityName(b.title)),
  );
  const texts = articles.map((page) => ({
    page,
    text: normalize(page.visible),
    folded: fold(normalize(page.visible)),
  }));
  const kept = [...aliases.values()]
    .map((alias) => describe(alias, texts, entities, options))
    .filter((alias) => isKept(alias, options))
    .sort((a, b) => compare(a.alias, b.alias));
  const numbered = entities.filter((page) =>
    kept.some(({ candidates }) => candidates.some(({ entity }) => entity === page)),
  );
  const redirects = pages
    .filter((page) => page.redirect && end(page.title))
    .map((page) => [page.title, end(page.title).title]);
  return {
    aliases: kept,
    entities,
    numbered,
    usage,
    edges,
    redirects,
    seen: sum(articles.map(({ links }) => links.length)),
  };
}

function describe({ alias, uses, issued }, texts, entities, { minCount = 1, maxCandidates = Infinity }) {
  const total = (some, key) => sum(some.map((use) => use[key]));
  const [links, clicks] = [total(uses, "links"), total(uses, "clicks")];
  const candidates = entities
    .map((entity) => uses.filter((use) => use.entity === entity))
    .filter((own) => own.length > 0)
    .map((own) => ({
      entity: own[0].entity,
      links: total(own, "links"),
      clicks: total(own, "clicks"),
      titles: own.filter((use) => use.isTitle).length,
    }))
    .filter((candidate) => candidate.titles > 0 || candidate.links + candidate.clicks >= minCount)
    .sort((a, b) => b.links + b.clicks - a.links - a.clicks)
    .slice(0, maxCandidates)
    .sort((a, b) => b.links - a.links || entities.indexOf(a.entity) - entities.indexOf(b.entity));
  const found =
    links === 0
      ? []
      : texts.map((text) => [text.page, occurrences(alias, text)]).filter(([, count]) => count > 0);
  const hidden = uses.filter((use) => use.isHidden);
  const pagesOf = (some) => some.map((use) => use.page).filter(Boolean);
  const linkPages = new Set(pagesOf(uses)).size;
  const spellings = uses.map((use) => use.spelling).filter(Boolean);
  const times = (spelling) => spellings.filter((other) => other === spelling).length;
  return {
    alias,
    spelling: [...new Set(spellings)].sort((a, b) => times(b) - times(a) || compare(a, b))[0] ?? alias,
    links,
    phrases: Math.max(links, sum(found.map(([, count]) => count)) + hidden.length),
    linkPages,
    phrasePages: Math.max(linkPages, new Set([...found.map(([page]) => page), ...pagesOf(hidden)]).size),
    clicks,
    issued: issued ?? clicks,
    candidates,
  };
}

function isKept({ alias, links, phrases, clicks, candidates }, { minLinkProbability = 0 }) {
  if (candidates.length === 0 || (alias.length < 2 && !UNSPACED.test(alias))) return false;
  if (/^\p{Nd}+$/u.test(alias) && links === 1 && clicks === 0 && candidates[0].titles === 0) return false;
  return clicks > 0 || links / phrases >= minLinkProbability;
}

/** FEL's text files for such a count. */
export function felFiles({ aliases, numbered, usage, redirects }) {
  const lines = (rows) => rows.map((row) => `${row.join("\t")}\n`).join("");
  const fields = (...values) => values.join("\x01");
  const name = (page) => entityName(page.title);
  const pairs = aliases.flatMap((alias) =>
    alias.candidates.map((candidate) => ({ ...candidate, of: alias })),
  );
  const features = ({ alias, clicks, issued, links, phrases, candidates }) => [
    fields(alias, clicks, Math.min(clicks, issued), issued, 0, 0, links, phrases, candidates.length),
    ...candidates.map(({ entity, ...own }) => {
      const all = usage.get(entity);
      return fields(numbered.indexOf(entity) + 1, 1, all.clicks, own.clicks, 0, 0, all.links, own.links);
    }),
  ];
  return {
    "features.dat": lines(aliases.map(features)),
    "id-entity.tsv": lines(numbered.map((page, index) => [name(page), index + 1])),
    "alias-entity-counts.tsv": lines(
      pairs.map(({ of, entity, links }) => [of.alias, of.phrases, of.links, name(entity), links]),
    ),
    "alias-entity-counts.dat": lines(
      aliases.map((of) => [
        fields(of.alias, of.phrases, of.links),
        ...of.candidates.map(({ entity, links }) => fields(name(entity), links)),
      ]),
    ),
    "entity-alias-counts.tsv": lines(
      numbered.flatMap((page) =>
        pairs.filter(({ entity }) => entity === page).map(({ of, links }) => [name(page), of.alias, links]),
      ),
    ),
    "redirects.tsv": lines(redirects),
  };
}

/** The lines of a datapack's text file, each as its tab-separated fields. */
export const readRows = (folder, name) =>
  readFileSync(join(folder, name), "utf8")
    .split("\n")
    .slice(0, -1)
    .map((line) => line.split("\t"));

/** A linker as FEL's consumer works: from features.dat and id-entity.tsv alone. */
export function felLinker(folder) {
  const titles = readRows(folder, "id-entity.tsv").map(([name]) =>
    decodeURIComponent(name).replaceAll("_", " "),
  );
  const aliases = new Map(
    readRows(folder, "features.dat").map(([head, ...candidates]) => {
      const [alias, ...counts] = head.split("\x01");
      return [
        alias,
        [counts.map(Number), candidates.map((candidate) => candidate.split("\x01").map(Number))],
      ];
    }),
  );
  const pairs = [...aliases.values()].flatMap(([, candidates]) => candidates);
  const n = titles.length + 1;
  const slet = sum(pairs.map((pair) => pair[6]));
  const sqef =
    sum(pairs.map((pair) => pair[2])) + sum([...new Map(pairs.map((pair) => [pair[0], pair[2]])).values()]);
  return (alias) => {
    const [[qaf, qac, qat, , , laf, lat] = [], candidates = []] = aliases.get(alias) ?? [];
    return candidates.map(([id, , qef, qaef, , , lett, laet]) => {
      const [priorQ, priorW] = [(qef + 1) / (sqef + n), (lett + 1) / (slet + n)];
      const [linkQ, linkW] = [(qac + 1) / (qat + 2), (laf + 1) / (lat + 2)];
      const entQ = Math.min(1, (qaef + 20 * priorQ) / (qaf + 20));
      const entW = Math.min(1, (laet + 20 * priorW) / (laf + 20));
      const w = (qat + 1) / (qat + lat + 2);
      const score = Math.log(
        w * (linkQ * entQ + (1 - linkQ) * priorQ) + (1 - w) * (linkW * entW + (1 - linkW) * priorW),
      );
      return { alias, entity: titles[id - 1], score };
    });
  };
}
