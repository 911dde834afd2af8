import { usageError } from "../errors.js";

/** An option of a Java tool, which has names of several letters after one dash. */
export interface ForeignOption {
  /** With their dashes. */
  names: string[];
  /** The placeholder for its value. A switch has none. */
  value?: string;
  help: string;
}

/** Reads options that commander cannot, since it takes `-output` for `-o utput`. A switch gives `""`. */
export function parseForeign<Key extends string>(
  args: string[],
  options: Record<Key, ForeignOption>,
): Partial<Record<Key, string>> {
  const given: Partial<Record<Key, string>> = {};
  const entries = Object.entries(options) as [Key, ForeignOption][];
  for (const rest = [...args]; rest.length > 0;) {
    const [, name = "", attached] = /^(-[^=]*|.*)(?:=(.*))?$/s.exec(rest.shift() ?? "") ?? [];
    const [key, option] = entries.find(([, { names }]) => names.includes(name)) ?? [];
    if (!key || !option) throw usageError(`unknown option "${name}"`, "Add --help to see the options.");
    const value = option.value ? (attached ?? rest.shift()) : "";
    if (value === undefined) throw usageError(`${name} needs a value`);
    given[key] = value;
  }
  return given;
}

/** The options as `--help` lists them. */
export function describeForeign(options: Record<string, ForeignOption>): string {
  const rows = Object.values(options).map(
    ({ names, value, help }) => [`${names.join(", ")} ${value ?? ""}`, help] as const,
  );
  const width = Math.max(...rows.map(([usage]) => usage.length));
  return rows.map(([usage, help]) => `  ${usage.padEnd(width)}  ${help}`).join("\n");
}
