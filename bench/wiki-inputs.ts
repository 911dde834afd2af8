// The English sample in each form that the suites read.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { debianProgram, generated, shared } from "./peers.js";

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
