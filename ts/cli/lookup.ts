import type { Command } from "commander";
import { usageError } from "../errors.js";
import { type EncodedDictionary, openEncoded } from "../index.js";
import { addCommand } from "./options.js";
import { print, printNote } from "./session.js";

const help = {
  summary: "look up keys and ids in a dictionary that encode wrote",
  examples: [
    "dumpmill lookup tables tokens 9d5ed678fe57bcc 42",
    "dumpmill lookup tables tokens --keys 415290769594460",
  ],
};

interface Switches {
  ids?: boolean;
  keys?: boolean;
}

export function addLookup(program: Command): void {
  addCommand(program, "lookup <DIR> <DICTIONARY> <KEY...>", help)
    .option("--ids", "take every argument for an id")
    .option("--keys", "take every argument for a key, even if it is all digits")
    .action(async (folder: string, name: string, asked: string[], switches: Switches) => {
      if (switches.ids && switches.keys) throw usageError("--ids and --keys exclude each other");
      const dictionary = (await openEncoded(folder)).dictionary(name);
      const results = asked.map((argument) => ({ argument, lines: answer(dictionary, argument, switches) }));
      await print(results.flatMap(({ lines }) => lines.map((line) => `${line}\n`)).join(""));
      const kind = switches.ids ? "id" : switches.keys ? "key" : "key or id";
      for (const { argument, lines } of results) {
        if (lines.length > 1)
          printNote(`${argument} is both a key and an id: its id comes first, and then its key`);
        if (lines.length > 0) continue;
        printNote(`dumpmill: ${name} has no ${kind} ${JSON.stringify(argument)}`);
        process.exitCode = 1;
      }
    });
}

function answer(dictionary: EncodedDictionary, argument: string, { ids, keys }: Switches): string[] {
  const id = ids ? undefined : dictionary.idOf(argument);
  // No id is written with a leading zero, but many a key is.
  const mayBeId = (ids ? /^\d+$/ : /^(?:0|[1-9]\d*)$/).test(argument) && !keys;
  const key = mayBeId ? dictionary.keyOf(Number(argument)) : undefined;
  // A key with a line break in it must not pass for two answers.
  const shown = (text: string): string => (/^"|[\n\r]/.test(text) ? JSON.stringify(text) : text);
  return [id, key].flatMap((value) =>
    value === undefined ? [] : `${shown(argument)} => ${shown(String(value))}`,
  );
}
