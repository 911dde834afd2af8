// `dumpmill/wasm`: the parser alone, for browsers and for platforms that have no addon. The module's bytes
// are inside the bundle, so it needs no loader and no await.
import moduleBytes from "parser.wasm";
import { rethrow } from "./errors.js";
import { type ParsedWikitext, type ParseOptions, parseWith, type RawParser } from "./jobs/parse-wikitext.js";

export { DumpmillError } from "./errors.js";
export type { Link, ParsedWikitext, ParseOptions, Section } from "./jobs/parse-wikitext.js";

/** See crates/wasm. */
interface Exports {
  memory: { buffer: ArrayBuffer };
  reserve(length: number): number;
  buffer(): number;
  parse(sourceEnd: number, langEnd: number, titleEnd: number, verbatim: boolean, markdown: boolean): number;
}

declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object) => { exports: Exports };
};

/** A UTF-16 unit takes at most three bytes. */
const BYTES_PER_UNIT = 3;
const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];
let compiled: object | undefined;
let idle: Exports | undefined;

const parseRaw: RawParser = (source, lang, title, verbatim, markdown) => {
  // An instance that traps is in no state to be used again, so it is only put back after a clean return.
  const wasm = idle ?? new WebAssembly.Instance((compiled ??= new WebAssembly.Module(moduleBytes))).exports;
  idle = undefined;
  const room = BYTES_PER_UNIT * (source.length + lang.length + title.length);
  const address = wasm.reserve(room) >>> 0;
  const input = new Uint8Array(wasm.memory.buffer, address, room);
  let end = 0;
  const append = (text: string): number => (end += encoder.encodeInto(text, input.subarray(end)).written);
  const length = wasm.parse(append(source), append(lang), append(title), verbatim, markdown);
  idle = wasm;
  return decoder.decode(new Uint8Array(wasm.memory.buffer, wasm.buffer() >>> 0, length));
};

/** Parses one page's wikitext. Offsets count UTF-16 units, as JavaScript's strings do. */
export function parseWikitext(source: string, options?: ParseOptions): ParsedWikitext {
  try {
    return parseWith(parseRaw, source, options);
  } catch (error) {
    return rethrow(error);
  }
}
