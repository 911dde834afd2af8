// Checks a config as a whole, and resolves it into what `Layout` in crates/encode takes.
import { INDEX, type Table } from "../../columnar/table.js";
import { usageError } from "../../errors.js";
import { type Column, entryColumn, isList, sourceColumn } from "./columns.js";
import {
  type ColumnConfig,
  type DictionaryConfig,
  type EncodeConfig,
  NAME,
  type TableConfig,
} from "./config.js";
import { configError, resolveSource, type Source } from "./sources.js";

export interface Dictionary extends Required<Omit<DictionaryConfig, "groups">> {
  name: string;
  /** The table of its pairs. */
  pairs?: number;
  saved?: string;
  frozen: boolean;
}

interface LaidTable {
  name: string;
  /** A table of pairs is not written, and has none. */
  file?: string;
  source?: number;
  array?: number;
  dictionary?: number;
  columns: Column[];
}

export interface Layout {
  sources: Source[];
  dictionaries: Dictionary[];
  tables: LaidTable[];
}

/** What the table of a dictionary's pairs is called. No table of the user's can have the name. */
export const pairsName = (dictionary: string): string => `${dictionary}:pairs`;

export function layOut(config: EncodeConfig): Layout {
  if (Object.keys(config.source).length === 0) {
    throw usageError(
      "nothing describes the input",
      "Pass --preset cikm2016, or a --config FILE with a source and a table.",
    );
  }
  for (const section of ["source", "dictionary", "table"] as const)
    checkNames(section, Object.keys(config[section]));
  const sources = Object.entries(config.source).map(([name, source]) => resolveSource(name, source));
  const layout: Layout = { sources, dictionaries: [], tables: [] };
  for (const [name, { order = "first-seen", minCount = 0, reserveZero = true }] of Object.entries(
    config.dictionary,
  )) {
    layout.dictionaries.push({ name, order, minCount, reserveZero, frozen: false });
  }
  for (const [name, table] of Object.entries(config.table)) {
    const place = `table.${name}`;
    const { file = "data" } = table;
    checkNames(`${place}.file`, [file]);
    layout.tables.push({ ...resolveTable(layout, name, table, place), file });
  }
  for (const dictionary of layout.dictionaries)
    addTablesOf(dictionary, config.dictionary[dictionary.name]?.groups, layout);
  const unused = sources.find(({ fields }) => fields.length === 0);
  if (unused) throw configError(`source.${unused.name}`, "no column reads it");
  return layout;
}

/** The tables that are written. */
export function tablesOf({ tables }: Layout): Table[] {
  return tables.flatMap(({ name, file, columns }, number) =>
    file === undefined
      ? []
      : [{ number, file, key: name, columns: columns.map(({ name, type }) => ({ name, type })) }],
  );
}

/** Some file systems do not tell upper from lower case. */
function checkNames(place: string, names: string[]): void {
  const odd = names.find((name) => !NAME.test(name) || name in Object.prototype);
  if (odd !== undefined) {
    throw configError(place, `"${odd}" cannot be a name`, "Use letters, digits and _, with no digit first.");
  }
  const twin = names.find((name, at) =>
    names.slice(0, at).some((other) => other.toLowerCase() === name.toLowerCase()),
  );
  if (twin) throw configError(place, `"${twin}" differs from another name only in case`);
}

function find<T extends { name: string }>(
  section: string,
  all: T[],
  name: string,
  place: string,
): [T, number] {
  const number = all.findIndex((each) => each.name === name);
  if (all[number]) return [all[number], number];
  const known = all.length > 0 ? `The config has: ${all.map((each) => each.name).join(", ")}.` : undefined;
  throw configError(place, `there is no ${section}.${name}`, known);
}

function resolveTable(layout: Layout, name: string, config: TableConfig, place: string): LaidTable {
  const entries = Object.entries(config.columns ?? {});
  checkNames(`${place}.columns`, Object.keys(config.columns ?? {}));
  if (entries.every(([column]) => column === INDEX))
    throw configError(place, '"columns" must name at least one beside the index');
  const dictionaryNumber = (wanted: string, at: string): number =>
    find("dictionary", layout.dictionaries, wanted, at)[1];
  const each = (resolve: (name: string, config: ColumnConfig, place: string) => Column): Column[] =>
    entries.map(([column, stated]) => resolve(column, stated, `${place}.columns.${column}`));
  if (config.dictionary !== undefined && config.source === undefined) {
    return { name, dictionary: dictionaryNumber(config.dictionary, place), columns: each(entryColumn) };
  }
  if (config.source === undefined || config.dictionary !== undefined) {
    throw configError(place, 'exactly one of "source" and "dictionary" is required');
  }
  const [source, number] = find("source", layout.sources, config.source, place);
  const columns = each((column, stated, at) => sourceColumn(column, stated, source, dictionaryNumber, at));
  const [array, other] = new Set(columns.flatMap(({ field = -1 }) => source.fields[field]?.array ?? []));
  if (other !== undefined)
    throw configError(place, "its columns go through two arrays", "Make a table for each.");
  if (array === undefined && !columns.some(isList) && columns.some(({ value }) => value === "position")) {
    throw configError(place, "a position needs a column that is split, or one that goes through an array");
  }
  return { name, source: number, array, columns };
}

/** Adds the dictionary's pairs and, unless the config has a table of it, its entries. */
function addTablesOf(dictionary: Dictionary, groups: DictionaryConfig["groups"], layout: Layout): void {
  const { name } = dictionary;
  const place = `dictionary.${name}`;
  if (groups) {
    const [a, b] = groups.pair.map((from): ColumnConfig => ({ from, dictionary: name, dropMissing: true }));
    const pairs = { source: groups.source, columns: { a: a ?? {}, b: b ?? {} } };
    dictionary.pairs =
      layout.tables.push(resolveTable(layout, pairsName(name), pairs, `${place}.groups`)) - 1;
  }
  if (layout.tables.some((table) => table.dictionary === layout.dictionaries.indexOf(dictionary))) return;
  const columns = { id: {}, key: {}, count: {}, ...(groups && { group: {}, paired: {} }) };
  layout.tables.push({
    ...resolveTable(layout, name, { dictionary: name, columns }, place),
    file: "dictionaries",
  });
}
