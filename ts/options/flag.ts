import * as z from "zod/mini";

/** How an option appears on the command line. Its long name is its key in kebab case. */
export interface Flag {
  help: string;
  /** The placeholder for its value. A switch has none. */
  value?: string;
  short?: string;
  /** Turns the argument into the API's type. The schema refuses what it leaves as text. */
  read?: (argument: string, previous: unknown) => unknown;
}

export const flags = new WeakMap<z.core.$ZodType, Flag>();

/** Offers an option on the command line. Wrap the outermost schema, default included. */
export function flag<S extends z.core.$ZodType>(schema: S, appearance: Flag): S {
  flags.set(schema, appearance);
  return schema;
}

export function flagName(key: string): string {
  return `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

export function readNumber(argument: string): number | string {
  return argument.trim() === "" || Number.isNaN(Number(argument)) ? argument : Number(argument);
}

/** Reads a list given with commas, by repeating the option, or both. */
export function readList(readItem: (item: string) => unknown = String): NonNullable<Flag["read"]> {
  return (argument, previous) => [
    ...(Array.isArray(previous) ? previous : []),
    ...argument.split(",").map((item) => readItem(item.trim())),
  ];
}

/** An option that is off unless it is given. */
export function toggle(help: string): z.ZodMiniDefault<z.ZodMiniBoolean<boolean>> {
  return flag(z._default(z.boolean(), false), { help });
}

export const path = z.string().check(z.minLength(1, "expected a path"));

/** An optional path. */
export function fileOption(help: string, value = "FILE"): z.ZodMiniOptional<z.ZodMiniString<string>> {
  return flag(z.optional(path), { help, value });
}

/** A whole number of at least `least`. */
export function wholeNumber(least: number): z.ZodMiniNumberFormat {
  const error = `expected a whole number of at least ${least}`;
  return z.int(error).check(z.gte(least, error));
}

/** A number from 0 to 1. */
export function share(): z.ZodMiniNumber<number> {
  const error = "expected a number from 0 to 1";
  return z.number(error).check(z.gte(0, error), z.lte(1, error));
}

/** An option whose value is a number. */
export function numberOption<S extends z.core.$ZodType>(schema: S, help: string, value = "N"): S {
  return flag(schema, { help, value, read: readNumber });
}

/** One of a few words, with a default. */
export function choice<const T extends string>(
  words: readonly T[],
  fallback: NoInfer<T>,
  help: string,
): z.ZodMiniDefault<z.ZodMiniEnum<{ [K in T]: K }>> {
  const schema = z.enum(words) as z.ZodMiniEnum<{ [K in T]: K }>;
  return flag(z._default(schema, fallback as never), { help, value: words.join("|") });
}
