import { readFile } from "node:fs/promises";
import { DumpmillError, rethrow } from "../errors.js";
import { checkOptions, findIssue, type Given, isRecord, type Resolved, type Shape } from "./check.js";

/** Checks options from the command line or the API, over those in their `config` file. */
export async function resolveOptions<S extends Shape>(shape: S, given: unknown = {}): Promise<Resolved<S>> {
  if (!isRecord(given) || typeof given.config !== "string") return checkOptions(shape, given);
  const stated = Object.entries(given).filter(([, value]) => value !== undefined);
  const configured = await readConfig(given.config);
  const issue = findIssue(shape, configured, (key) => key in configured && given[key] === undefined);
  if (issue) throw new DumpmillError({ ...issue, code: "USAGE", file: given.config });
  return checkOptions(shape, { ...configured, ...Object.fromEntries(stated) });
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
