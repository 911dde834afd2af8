import { isUtf8 } from "node:buffer";
import type { Command } from "commander";
import { DumpmillError, type LinesOptions, openDatapack } from "../index.js";
import { linesOptions } from "../jobs/datapack/open.js";
import { addCommand } from "./options.js";
import { print } from "./session.js";

const help = {
  summary:
    "rank the entities that a query's words may stand for; queries come from standard input if none is given",
  examples: [
    'dumpmill link pack "mercury planet"',
    "dumpmill link pack --json --top 5 < queries.txt",
    'dumpmill link pack --annotate "Mercury is the planet nearest the Sun."',
  ],
};

const LONGEST_LINE = 64 << 20;

export function addLink(program: Command): void {
  addCommand(program, "link <DIR> [QUERY...]", help, linesOptions).action(
    async (folder: string, given: string[], options: LinesOptions) => {
      const queries = given.join() === "-" ? [] : given;
      const pack = await openDatapack(folder);
      // With no queries this only checks the options, before any input is waited for.
      await print(pack.lines(queries, options));
      if (queries.length > 0) return;
      let firstLine = 1;
      for await (const bytes of wholeLines(process.stdin)) {
        const lines = decodeLines(bytes, firstLine);
        await print(pack.lines(lines, { ...options, firstLine }));
        firstLine += lines.length;
      }
    },
  );
}

/** Runs of lines as soon as they have come, without the last line feed. */
async function* wholeLines(input: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let held: Buffer[] = [];
  for await (const chunk of input) {
    const end = chunk.lastIndexOf("\n");
    if (end >= 0) {
      yield Buffer.concat([...held, chunk.subarray(0, end)]);
      held = [];
    }
    held.push(chunk.subarray(end + 1));
    if (held.reduce((sum, { length }) => sum + length, 0) > LONGEST_LINE) {
      throw new DumpmillError({
        code: "RECORD_TOO_LARGE",
        file: "standard input",
        reason: "a line is over 64 MiB",
      });
    }
  }
  if (held.some(({ length }) => length > 0)) yield Buffer.concat(held);
}

function decodeLines(bytes: Buffer, firstLine: number): string[] {
  const lines = new TextDecoder().decode(bytes).split(/\r\n?|\n/);
  if (bytes.at(-1) === "\r".charCodeAt(0)) lines.pop();
  // UTF-16 without its mark would pass for UTF-8, but for its zeros.
  if (isUtf8(bytes) && !bytes.includes(0)) return lines;
  throw new DumpmillError({
    code: "DAMAGED_INPUT",
    file: "standard input",
    position: `line ${firstLine + lines.findIndex((line) => line.includes("\uFFFD") || line.includes("\0"))}`,
    reason: "the text is not valid UTF-8",
    remedy: "Save the queries as UTF-8, or convert them on the way with iconv.",
  });
}
