// A seeded wiki of any size with English Wikipedia's proportions: for each article 14 KB of XML, two
// redirects, 700 words and 50 links, with Zipf's law for words and targets. A third of the links have a
// label of their own, which makes several times as many aliases for each megabyte as Wikipedia has.
import { closeSync, openSync, writeFileSync, writeSync } from "node:fs";
import { generated } from "./peers.js";

const BYTES_PER_ARTICLE = 13_800;
const VOCABULARY = 1_000_000;
const SYLLABLES = "b c d f g h k l m n p r s t v w"
  .split(" ")
  .flatMap((consonant) => ["a", "e", "i", "o", "u", "ar", "en"].map((vowel) => consonant + vowel));

const capitalize = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

/** Common words are short, and one in fifty of the others has an accent. */
function wordOf(rank: number): string {
  let word = "";
  for (let rest = rank; rest > 0; rest = Math.floor(rest / SYLLABLES.length)) {
    word += SYLLABLES[rest % SYLLABLES.length] ?? "";
  }
  if (rank < 30) return word;
  return word + (rank % 50 === 0 ? "é" : (["s", "n", "ted", "l", "ing"][rank % 5] ?? ""));
}

class Wiki {
  private state = 1;
  private readonly words = Array.from({ length: VOCABULARY }, (_, rank) => wordOf(rank + 1));
  private readonly titles: string[];

  constructor(readonly articles: number) {
    const titles = new Set<string>();
    // Each article is followed by its two redirects.
    while (titles.size < 3 * articles) {
      const qualifier = this.random() < 0.15 ? ` (${this.phrase(1)})` : "";
      titles.add(`${capitalize(this.phrase(1 + this.below(2)))} ${capitalize(this.rareWord())}${qualifier}`);
    }
    this.titles = [...titles];
  }

  private random(): number {
    this.state = (this.state + 0x9e3779b9) | 0;
    let bits = Math.imul(this.state ^ (this.state >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
  }

  private below(bound: number): number {
    return Math.floor(this.random() * bound);
  }

  private zipf(bound: number): number {
    return Math.floor(Math.exp(this.random() * Math.log(bound))) - 1;
  }

  private rareWord(): string {
    return this.words[this.below(VOCABULARY / 10)] ?? "";
  }

  private phrase(length: number): string {
    let phrase = this.words[this.zipf(VOCABULARY)] ?? "";
    for (let count = 1; count < length; count++) phrase += ` ${this.words[this.zipf(VOCABULARY)]}`;
    return phrase;
  }

  /** The popular articles are spread over the whole dump. */
  private target(): string {
    const article = (this.zipf(this.articles) * 1_000_003) % this.articles;
    return this.titles[3 * article + (this.random() < 0.15 ? 1 + this.below(2) : 0)] ?? "";
  }

  private link(): string {
    const kind = this.random();
    if (kind < 0.07) return `[[${this.rareWord()} ${this.rareWord()}]]`;
    if (kind < 0.63) return `[[${this.target()}]]${kind < 0.1 ? "s" : ""}`;
    return `[[${this.target()}|${kind < 0.68 ? this.phrase(1) : `${this.phrase(1 + this.below(2))} ${this.rareWord()}`}]]`;
  }

  private citation(): string {
    const address = `https://www.example.org/${this.rareWord()}/${this.below(1e6)}/${this.rareWord()}.html`;
    return (
      `&lt;ref name=&quot;${this.rareWord()}&quot;&gt;{{cite web |url=${address} |title=${capitalize(this.phrase(7))}` +
      ` |last=${capitalize(this.rareWord())} |date=${1 + this.below(28)} May ${1990 + this.below(35)}` +
      ` |website=${capitalize(this.phrase(2))} |access-date=2020-01-02 |url-status=live` +
      ` |archive-url=https://archive.example.org/web/${this.below(1e9)}/${address}}}&lt;/ref&gt;`
    );
  }

  private sentence(): string {
    const middle = this.random() < 0.17 ? ` ${this.link()},` : ",";
    const citation = this.random() < 0.47 ? this.citation() : "";
    return `${capitalize(this.phrase(3 + this.below(8)))} ${this.link()} ${this.phrase(1 + this.below(6))}${middle} ${this.phrase(2 + this.below(9))}.${citation} `;
  }

  private text(title: string): string {
    let text = "{{Infobox thing\n";
    for (let field = 0; field < 20; field++) {
      text += `| ${this.words[100 + field]} = ${field % 4 === 0 ? this.link() : this.phrase(2)}\n`;
    }
    text += `}}\n'''${title}''' `;
    for (let section = this.below(9); section >= 0; section--) {
      for (let sentence = 0; sentence < 7; sentence++) text += this.sentence();
      text += section > 0 ? `\n\n== ${capitalize(this.phrase(2))} ==\n` : "\n\n";
    }
    text += `== See also ==\n* ${this.link()}\n* ${this.link()}\n* ${this.link()}\n\n== References ==\n{{Reflist}}\n`;
    return `${text}${this.random() < 0.05 ? "{{disambiguation}}\n" : ""}\n[[Category:${this.phrase(3)}]]`;
  }

  /** An article and its redirects, of which some are double. */
  pages(article: number): string {
    const [title = "", first = "", second = ""] = this.titles.slice(3 * article, 3 * article + 3);
    const redirect = (id: number, from: string, to: string): string =>
      pageXml(
        id,
        from,
        `#REDIRECT [[${to}]]\n{{R from alternative name}}`,
        `\n    <redirect title="${to}" />`,
      );
    return (
      pageXml(3 * article + 1, title, this.text(title)) +
      redirect(3 * article + 2, first, title) +
      redirect(3 * article + 3, second, this.random() < 0.01 ? first : title)
    );
  }

  /** Two to four words, most often with a title or a label among them. */
  query(): string {
    const words = this.random() < 0.7 ? this.target().replace(/ \(.*/, "") : this.phrase(2);
    return (this.random() < 0.5 ? `${words} ${this.phrase(1)}` : words).toLowerCase();
  }
}

function pageXml(id: number, title: string, text: string, redirect = ""): string {
  return `  <page>
    <title>${title}</title>
    <ns>0</ns>
    <id>${id}</id>${redirect}
    <revision>
      <id>${1_000_000_000 + id}</id>
      <parentid>${900_000_000 + id}</parentid>
      <timestamp>2026-01-02T03:04:05Z</timestamp>
      <contributor>
        <username>Generator</username>
        <id>1</id>
      </contributor>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">${text}</text>
    </revision>
  </page>
`;
}

const wikiOf = (megabytes: number): Wiki => new Wiki(Math.ceil((megabytes * 1e6) / BYTES_PER_ARTICLE));

/** The dump, of about so many million bytes. */
export function generatedWiki(megabytes: number): string {
  return generated(`wiki-${megabytes}.xml`, (path) => {
    const [wiki, file] = [wikiOf(megabytes), openSync(path, "w")];
    writeSync(
      file,
      '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11" xml:lang="en">\n',
    );
    for (let article = 0; article < wiki.articles; article++) writeSync(file, wiki.pages(article));
    writeSync(file, "</mediawiki>\n");
    closeSync(file);
  });
}

/** Short queries about that wiki, one a line. */
export function generatedQueries(megabytes: number, count: number): string {
  return generated(`wiki-${megabytes}-queries-${count}.txt`, (path) => {
    const wiki = wikiOf(megabytes);
    writeFileSync(path, Array.from({ length: count }, () => `${wiki.query()}\n`).join(""));
  });
}
