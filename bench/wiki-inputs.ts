// The English sample in each form that the suites read.
import { execFileSync } from "node:child_process";
import { appendFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { debianProgram, generated, made, run, shared } from "./peers.js";

export const lbzip2 = debianProgram("lbzip2");

/** 109 MB of XML, in streams of 100 pages. */
export const multistream = shared("dumps/wiki/enwiki-rewrapped-multistream.xml.bz2");
export const multistreamIndex = shared("dumps/wiki/enwiki-rewrapped-multistream-index.txt.bz2");

/** Saves what a program prints. */
export function saveOutput(path: string, command: string, ...args: string[]): void {
  writeFileSync(path, execFileSync(command, args, { maxBuffer: 2 ** 31 }));
}

export const plainXml = (): string =>
  generated("enwiki.xml", (path) => saveOutput(path, lbzip2, "-dc", multistream));

export const singleStream = (): string =>
  generated("enwiki.xml.bz2", (path) => saveOutput(path, lbzip2, "-9c", plainXml()));

/** The sample's text, as JSON Lines. */
export const englishText = (): string => made("enwiki.jsonl", "text", multistream, "--format", "jsonl");

/** Writes a dump's pages `copies` times, each copy with titles and ids of its own. */
export function writeRepeated(path: string, xml: string, copies: number): void {
  const [first, end] = [xml.indexOf("<page>"), xml.lastIndexOf("</mediawiki>")];
  writeFileSync(path, xml.slice(0, end));
  for (let copy = 1; copy < copies; copy++) {
    const rename = (_: string, between: string, id: string): string =>
      ` (${copy})</title>${between}<id>${(Number(id) % 5e7) + copy * 5e7}<`;
    appendFileSync(path, xml.slice(first, end).replace(/<\/title>(.*?)<id>(\d+)</gs, rename));
  }
  appendFileSync(path, xml.slice(end));
}

/** The English sample ten times over: 1.1 GB of XML in one bzip2 stream. */
export const tenTimes = (): string =>
  generated("enwiki-ten-times.xml.bz2", (path) => {
    writeRepeated(`${path}.xml`, readFileSync(plainXml(), "utf8"), 10);
    run("sh", ["-c", '"$0" -9c "$1.xml" > "$1"', lbzip2, path]);
    rmSync(`${path}.xml`);
  });
