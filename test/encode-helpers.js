import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { encode } from "dumpmill";
import * as h from "./helpers.js";

/** Writes `files` into a new folder of a scratch function, and gives its path. */
export function writeFolder(path, folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(path(`${folder}/${name}`)), { recursive: true });
    path(`${folder}/${name}`, content);
  }
  return path(folder);
}

/** The text of each TSV file in a folder, by `file.key`. */
export function readTsvs(folder) {
  const names = readdirSync(folder).filter((name) => name.endsWith(".tsv"));
  return Object.fromEntries(
    names.map((name) => [name.slice(0, -4), readFileSync(`${folder}/${name}`, "utf8")]),
  );
}

/** The rows of a TSV table without its header and its index, with `|` between cells. */
export const rowsOf = (tsv) =>
  tsv
    .split("\n")
    .slice(1, -1)
    .map((line) => line.split("\t").slice(1).join("|"));

/** Encodes `files` as TSV. `rows(name)` gives a table of data, and `keys(name)` a dictionary's keys by id. */
export async function encodeFiles(t, files, options) {
  const path = h.scratch(t);
  const output = path("out");
  const report = await encode(writeFolder(path, "in", files), { output, format: "tsv", ...options });
  const tables = readTsvs(output);
  const entries = (name) => rowsOf(tables[`dictionaries.${name}`]);
  const keys = (name) => entries(name).map((row) => row.split("|")[1]);
  return { report, output, tables, entries, keys, rows: (name = "t") => rowsOf(tables[`data.${name}`]) };
}

/** The config of one table `t` from one file, with a dictionary `d`. */
export const oneTable = (files, columns, { source, dictionary } = {}) => ({
  source: { s: { files, ...source } },
  dictionary: { d: { ...dictionary } },
  table: { t: { source: "s", columns } },
});

/** Input in the form of CIKM Cup 2016, with all its oddities. */
export function randomCikm(seed, size) {
  const random = h.seeded(seed);
  const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
  const hex = (digits) => times(digits, () => random.below(16).toString(16)).join("");
  const users = times(size, () => hex(32));
  const tokens = times(4 * size, () => hex(13 + random.below(4)));
  const token = () => (random() < 0.03 ? "" : tokens[random.below(1 + random.below(tokens.length))]);
  const pair = () => `${random.pick(users)},${random() < 0.05 ? "" : random.pick(users)}`;
  const url = () =>
    [times(1 + random.below(4), token).join("/"), ...times(random.below(5) >> 1, token)].join("?");
  const fact = () => ({
    fid: 1 + random.below(5 * size),
    ts: (1461340800000 + random.below(5e9)) * random.pick([1, 1, 1000]),
  });
  const lines = (count, make) => times(count, (index) => `${make(index)}\n`).join("");
  return {
    "train.csv": lines(size >> 2, pair),
    "facts.json": lines(size, () =>
      JSON.stringify({ facts: times(random.below(9), fact), uid: random.pick(users) }),
    ),
    "urls.csv": lines(5 * size, (index) => `${index + 1},${url()}`),
    "titles.csv": lines(
      3 * size,
      () => `${1 + random.below(5 * size)},${times(1 + random.below(6), token).join(" ")}`,
    ),
  };
}

/** Python that defines `as_tsv(table)`, which spells a pandas table as dumpmill's TSV does. */
export const AS_TSV = `
import json, sys, pandas
def as_tsv(table):
    frame = table.to_frame("value") if isinstance(table, pandas.Series) else table
    cell = lambda value: value.decode() if isinstance(value, bytes) else str(value)
    rows = [["index", *frame.columns], *frame.itertuples()]
    return "".join("\\t".join(map(cell, row)) + "\\n" for row in rows)
`;
