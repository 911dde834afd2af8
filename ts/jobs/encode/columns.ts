// Columns, as `Column` in crates/encode takes them.
import type { ColumnType } from "../../columnar/table.js";
import { type ColumnConfig, ENTRY_PARTS, UNITS } from "./config.js";
import { configError, forbid, type Source, useField } from "./sources.js";

interface Clock {
  units: string[];
  to: string;
  dateFormat?: string;
  utcOffsetSeconds: number;
}

export interface Column extends Pick<ColumnConfig, "url" | "parameter" | "split"> {
  name: string;
  type: ColumnType;
  value: "plain" | "position" | { token: number } | { timestamp: Clock } | { entry: string };
  field?: number;
  pick: NonNullable<ColumnConfig["pick"]>;
  skipPieces: number;
  keepEmpty: boolean;
  default?: string;
  dropMissing: boolean;
}

const WHOLE = { pick: [], skipPieces: 0, keepEmpty: false, dropMissing: false };
const CLOCK_KEYS = ["unit", "to", "dateFormat", "utcOffset"] as const;
const URL_LISTS = ["segments", "parameterNames", "parameterValues"];
const ENTRY_TYPES = { id: "int32", key: "string", count: "int64", group: "int32", paired: "bool" } as const;

/** The keys of a column's config, but for `allowed`. */
const keysBeside = (config: ColumnConfig, ...allowed: string[]): (keyof ColumnConfig)[] =>
  Object.keys(config).filter((key) => !allowed.includes(key)) as (keyof ColumnConfig)[];

export function isList({ split, url }: Pick<ColumnConfig, "split" | "url">): boolean {
  return split !== undefined || URL_LISTS.includes(url ?? "");
}

/** A column of a source's table. `dictionaryNumber` finds a dictionary by name. */
export function sourceColumn(
  name: string,
  config: ColumnConfig,
  source: Source,
  dictionaryNumber: (name: string, place: string) => number,
  place: string,
): Column {
  if (config.type === "position") {
    forbid(place, config, keysBeside(config, "type"), "does not apply to a position");
    return { name, type: "int32", value: "position", ...WHOLE };
  }
  checkParts(config, place);
  const {
    from = name,
    url,
    parameter,
    split,
    pick = [],
    skipPieces = 0,
    keepEmpty = false,
    dropMissing = false,
  } = config;
  const { type, value } = meaningOf({ ...config, type: config.type }, dictionaryNumber, place);
  const isWhole = url === undefined && parameter === undefined && split === undefined && pick.length === 0;
  const isText =
    config.dictionary !== undefined ||
    config.dateFormat !== undefined ||
    type === "string" ||
    type === "bool";
  const needs = { isNumeric: isWhole && !isText, isOptional: config.default !== undefined };
  const field = useField(source, from, needs, place);
  const fallback = config.default?.toString();
  return {
    name,
    type,
    value,
    field,
    url,
    parameter,
    pick,
    split,
    skipPieces,
    keepEmpty,
    dropMissing,
    default: fallback,
  };
}

function checkParts(config: ColumnConfig, place: string): void {
  if (config.type !== "timestamp") forbid(place, config, [...CLOCK_KEYS], "is for timestamps");
  if (config.parameter !== undefined) forbid(place, config, ["url"], 'cannot go with "parameter"');
  if (URL_LISTS.includes(config.url ?? ""))
    forbid(place, config, ["pick", "split"], `cannot go with a URL's ${config.url}`);
  if (!isList(config)) forbid(place, config, ["skipPieces", "keepEmpty"], "is for a column that is split");
  if (config.dropMissing) forbid(place, config, ["default"], 'cannot go with "dropMissing"');
}

function meaningOf(
  config: ColumnConfig & { type: ColumnType | "timestamp" | undefined },
  dictionaryNumber: (name: string, place: string) => number,
  place: string,
): Pick<Column, "type" | "value"> {
  if (config.dictionary !== undefined) {
    const { type = "int32" } = config;
    if (type !== "int32" && type !== "int64")
      throw configError(place, "a dictionary's ids are int32 or int64");
    return { type, value: { token: dictionaryNumber(config.dictionary, place) } };
  }
  if (config.type === undefined) throw configError(place, '"type" or "dictionary" is required');
  if (config.type !== "timestamp") return { type: config.type, value: "plain" };
  const { unit = [], to = "ms", dateFormat, utcOffset = "+00:00" } = config;
  const minutes = Number(utcOffset.slice(1, 3)) * 60 + Number(utcOffset.slice(4));
  const utcOffsetSeconds = (utcOffset.startsWith("-") ? -60 : 60) * minutes;
  const units = UNITS.filter((each) => [unit].flat().includes(each));
  return { type: "int64", value: { timestamp: { units, to, dateFormat, utcOffsetSeconds } } };
}

/** A column of a dictionary's table. */
export function entryColumn(name: string, config: ColumnConfig, place: string): Column {
  forbid(place, config, keysBeside(config, "from", "type"), "does not apply to a dictionary's table");
  const part = ENTRY_PARTS.find((each) => each === (config.from ?? name));
  if (!part) throw configError(place, `"from" must be one of ${ENTRY_PARTS.join(", ")}`);
  const types: ColumnType[] =
    part === "key" ? ["string"] : [...new Set([ENTRY_TYPES[part], "int32", "int64"] as const)];
  const type = types.find((each) => each === (config.type ?? ENTRY_TYPES[part]));
  if (!type) throw configError(place, `"type" must be ${types.join(" or ")}`);
  return { name, type, value: { entry: part }, ...WHOLE };
}
