import { readdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import { DumpmillError, ifMissing, rethrow, usageError } from "../../errors.js";
import { native, type NativeDictionary } from "../../native.js";

const FOLDER = "dictionaries";
const EXTENSION = ".dict";

/** Whether a file below an output folder is a saved dictionary. */
export function isDictionaryFile(name: string): boolean {
  return name.startsWith(`${FOLDER}/`) && name.endsWith(EXTENSION);
}

/** The path of each dictionary that a run saved in `folder`, by name. */
export async function savedDictionaries(folder: string): Promise<Map<string, string>> {
  if (typeof folder !== "string" || folder === "") throw usageError("the folder must be a path");
  // The folder of dictionaries itself is as good as the output that holds it.
  for (const place of [join(folder, FOLDER), folder]) {
    const files = (await readdir(place).catch(ifMissing).catch(rethrow)) ?? [];
    const names = files.filter((file) => file.endsWith(EXTENSION)).sort();
    if (names.length > 0)
      return new Map(names.map((file) => [file.slice(0, -EXTENSION.length), resolve(place, file)]));
  }
  const remedy = "Give the output folder of dumpmill encode.";
  throw new DumpmillError({
    code: "NOT_FOUND",
    file: folder,
    reason: "there are no saved dictionaries",
    remedy,
  });
}

/** What a dictionary knows of one key. */
export interface EncodedEntry {
  id: number;
  key: string;
  /** How many cells held it, in all the runs that extended the dictionary. */
  count: number;
  /** The least id of its group, in a dictionary that has groups. */
  group?: number;
}

/** A saved dictionary. Each answer reads a few pages of its file. */
export interface EncodedDictionary {
  /** Ids run from 0 to one less than this. */
  readonly size: number;
  idOf(key: string): number | undefined;
  keyOf(id: number): string | undefined;
  entry(id: number): EncodedEntry | undefined;
}

/** The dictionaries of a run of `encode`. */
export interface Encoded {
  /** Their names. */
  readonly dictionaries: string[];
  dictionary(name: string): EncodedDictionary;
  close(): void;
}

function guarded<T>(call: () => T): T {
  try {
    return call();
  } catch (error) {
    return rethrow(error);
  }
}

function wrap(file: NativeDictionary): EncodedDictionary {
  const { size } = file;
  const entry = (id: number): EncodedEntry | undefined => {
    if (typeof id !== "number") throw usageError("an id must be a number");
    const found = Number.isInteger(id) && id >= 0 && id < size ? guarded(() => file.entry(id)) : null;
    return found ? { id, ...found } : undefined;
  };
  const idOf = (key: string): number | undefined => {
    if (typeof key !== "string") throw usageError("a key must be a string");
    return guarded(() => file.idOf(key)) ?? undefined;
  };
  return { size, entry, idOf, keyOf: (id) => entry(id)?.key };
}

/** Opens the dictionaries that `encode` saved in `folder`, without loading them. */
export async function openEncoded(folder: string): Promise<Encoded> {
  const saved = [...(await savedDictionaries(folder))];
  const files = new Map(
    saved.map(([name, path]) => [name, guarded(() => new (native().EncodedDictionary)(path))]),
  );
  const dictionaries = [...files.keys()];
  return {
    dictionaries,
    dictionary(name) {
      const file = files.get(name);
      if (file) return wrap(file);
      throw usageError(
        `${folder} has no dictionary "${name}"`,
        `Its dictionaries are: ${dictionaries.join(", ")}.`,
      );
    },
    close: () => files.forEach((file) => file.close()),
  };
}
