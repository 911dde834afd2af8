// What the datapack's suites share.
import { statSync } from "node:fs";
import { type Contender, dumpmill, type Figures, judge, output } from "./measure.js";
import { generatedWiki } from "./generated-wiki.js";
import { made } from "./peers.js";

export const megabytesOf = (path: string): number => statSync(path).size / 1e6;

export function datapackOf(label: string, dump: string, ...options: string[]): Contender {
  return dumpmill(label, "datapack", dump, "-o", output("pack"), ...options);
}

export function judgeThroughput(figures: Figures, xml: string): void {
  judge(`${figures.label}, XML for each CPU second`, megabytesOf(xml) / figures.cpu, " MB", { atLeast: 70 });
}

/** The datapack of a generated wiki. */
export function generatedPack(megabytes: number): string {
  return made(`wiki-${megabytes}-pack`, "datapack", generatedWiki(megabytes));
}

/** `dumpmill link`, with the lines of `queries` as its standard input. */
export function linkAll(label: string, pack: string, queries: string, ...options: string[]): Contender {
  return {
    label,
    command: ["sh", "-c", 'exec "$@" < "$0"', queries, ...dumpmill("", "link", pack, ...options).command],
  };
}
