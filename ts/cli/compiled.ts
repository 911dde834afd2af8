// Compiling the command line takes as long as starting Node, so the build keeps V8's bytecode beside it.
import { Script } from "node:vm";

/** Only the V8 that wrote it can read it. Under any other, the source is compiled as usual. */
export const BYTECODE_FILE = `cli-${process.platform}-${process.arch}-${process.versions.v8}.bin`;

/** The bundle as a script, whose value is a function of `require` and the bundle's path. */
export function compile(source: string, filename: string, cachedData?: Buffer): Script {
  return new Script(`(function (require, __filename) {${source}\n})`, { filename, cachedData });
}
