import * as z from "zod/mini";
import { toDotPath } from "zod/v4/core";
import english from "zod/v4/locales/en.js";
import { usageError } from "../errors.js";
import { flagName, flags } from "./flag.js";

export type Shape = z.core.$ZodShape;
export type Given = Record<string, unknown>;

/** What a caller may pass for the options in `shape`. */
export type OptionsOf<S extends Shape> = z.input<z.ZodMiniObject<S, z.core.$strict>>;
/** The same options once they are checked, with their defaults. */
export type Resolved<S extends Shape> = z.output<z.ZodMiniObject<S, z.core.$strict>>;

/** Checks options that cannot come from a file. */
export function checkOptions<S extends Shape>(shape: S, given: unknown = {}): Resolved<S> {
  const parsed = z.strictObject(shape).safeParse(given);
  if (parsed.success) return parsed.data;
  const issue = findIssue(shape, given, () => true);
  throw usageError(issue?.reason ?? "the options are not valid", issue?.remedy);
}

export function isRecord(value: unknown): value is Given {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** What is wrong with the options, as far as it `concerns` a key. */
export function findIssue(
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
