import { readFile } from "node:fs/promises";
import * as z from "zod/mini";
import { toDotPath } from "zod/v4/core";
import english from "zod/v4/locales/en.js";
import { DumpmillError, rethrow, usageError } from "../errors.js";
import { flagName, flags } from "./flag.js";

type Shape = z.core.$ZodShape;
type Given = Record<string, unknown>;

/** What a caller may pass for the options in `shape`. */
export type OptionsOf<S extends Shape> = z.input<z.ZodMiniObject<S, z.core.$strict>>;
/** The same options once they are checked, with their defaults. */
export type Resolved<S extends Shape> = z.output<z.ZodMiniObject<S, z.core.$strict>>;

/** Checks options from the command line or the API, over those in their `config` file. */
export async function resolveOptions<S extends Shape>(shape: S, given: unknown = {}): Promise<Resolved<S>> {
  if (!isRecord(given) || typeof given.config !== "string") return checkOptions(shape, given);
  const stated = Object.entries(given).filter(([, value]) => value !== undefined);
  const configured = await readConfig(given.config);
  const issue = findIssue(shape, configured, (key) => key in configured && given[key] === undefined);
  if (issue) throw new DumpmillError({ ...issue, code: "USAGE", file: given.config });
  return checkOptions(shape, { ...configured, ...Object.fromEntries(stated) });
}

/** Checks options that cannot come from a file. */
export function checkOptions<S extends Shape>(shape: S, given: unknown = {}): Resolved<S> {
  const parsed = z.strictObject(shape).safeParse(given);
  if (parsed.success) return parsed.data;
  const issue = findIssue(shape, given, () => true);
  throw usageError(issue?.reason ?? "the options are not valid", issue?.remedy);
}

function isRecord(value: unknown): value is Given {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function findIssue(
  shape: Shape,
  given: unknown,
  concerns: (key: string) => boolean,
): { reason: string; remedy?: string } | undefined {
  if (!isRecord(given)) return { reason: "the options must be an object" };
  const { error } = z.strictObject(shape).safeParse(given, { error: english().localeError });
  // A mistyped key comes first: it often explains why another is missing.
  const unknown = error?.issues.find((issue) => issue.code === "unrecognized_keys");
  if (unknown) {
    const place = unknown.path.length > 0 ? ` in ${toDotPath(unknown.path)}` : "";
    const remedy = place ? undefined : `The options are: ${Object.keys(shape).join(", ")}.`;
    return { reason: `unknown option ${unknown.keys.map((key) => `"${key}"`).join(", ")}${place}`, remedy };
  }
  const issue = error?.issues.find(({ path }) => concerns(String(path[0])));
  if (!issue) return undefined;
  const key = String(issue.path[0]);
  const schema = shape[key];
  const hasFlag = schema !== undefined && flags.has(schema);
  const name = hasFlag ? flagName(key) + (/[A-Z]/.test(key) ? ` (${key})` : "") : toDotPath(issue.path);
  if (given[key] === undefined) return { reason: `${name} is required` };
  const value = hasFlag ? `, but got ${JSON.stringify(given[key])}` : "";
  return { reason: `${name}: ${issue.message.replace(/^Invalid (?:input|option): /, "")}${value}` };
}

async function readConfig(file: string): Promise<Given> {
  const source = new TextDecoder().decode(await readFile(file).catch(rethrow));
  const format = file.endsWith(".toml") ? await import("smol-toml") : JSON;
  let parsed: unknown;
  try {
    parsed = format.parse(source);
  } catch (error) {
    const reason = `this is not valid ${format === JSON ? "JSON" : "TOML"} (${(error as Error).message})`;
    throw new DumpmillError({
      code: "USAGE",
      file,
      reason,
      remedy: "Save it as UTF-8, and check its syntax.",
    });
  }
  if (!isRecord(parsed))
    throw new DumpmillError({ code: "USAGE", file, reason: "expected an object of options" });
  const camelCase = (key: string): string =>
    key.replace(/-([a-z])/g, (_, letter: string) => letter.toUpperCase());
  return Object.fromEntries(Object.entries(parsed).map(([key, value]) => [camelCase(key), value]));
}
