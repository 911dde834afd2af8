import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { DumpmillError } from "./errors.js";
import { packagePath } from "./package.js";

/** See crates/node/src/engine.rs. Specs and outcomes are JSON. */
export interface NativeEngine {
  run(spec: string): Promise<string>;
  stream(spec: string): void;
  next(): Promise<number | string>;
  take(into: Uint8Array): void;
  readonly bytesRead: number;
  endStage(stage: string): void;
  cancel(): void;
  close(): void;
}

/** See crates/node/src/encode.rs. */
export interface NativeTable {
  readonly rows: number;
  width(column: number): number;
  unpaddedBytes(column: number): number;
  fill(column: number, into: Uint8Array): void;
  close(): void;
}

/** See crates/node/src/encode.rs. */
export interface NativeDictionary {
  readonly size: number;
  idOf(key: string): number | null;
  entry(id: number): { key: string; count: number; group?: number } | null;
  close(): void;
}

/** See crates/node/src/hdt.rs. Terms are in HDT's stored form. */
export interface NativeHdtReader {
  info(): string;
  search(...pattern: (string | null)[]): { skip(count: number): number; take(most: number): string };
  close(): void;
}

/** See crates/node/src/linker.rs. A request is JSON. */
export interface NativeLinker {
  readonly aliases: number;
  columns(queries: readonly string[], request: string): [numbers: Buffer, texts: string];
  lines(queries: readonly string[], request: string): Buffer;
  close(): void;
}

/** What crates/node exports. Pass what it throws through `toDumpmillError`. */
export interface Binding {
  Engine: new (threads: number) => NativeEngine;
  EncodedTable: new (spec: string, table: number) => NativeTable;
  EncodedDictionary: new (path: string) => NativeDictionary;
  HdtReader: new (path: string) => NativeHdtReader;
  parseRdfTerm(text: string): string;
  Linker: new (folder: string) => NativeLinker;
  releaseFreedMemory(): void;
  lemmatize(word: string): string;
  stopWords(lang: string): string[];
  tryLock(path: string): { release(): void } | null;
  parseWikitext(
    source: string,
    lang: string,
    title: string,
    verbatim: boolean,
    markdown: boolean,
  ): string | null;
}

let loaded: Binding | undefined;

/** The addon, loaded on first use so that `--help` does without it. */
export function native(): Binding {
  return (loaded ??= load());
}

/** A build from source lies in native/. A release has one package for each platform. */
function load(): Binding {
  const require = createRequire(import.meta.url);
  const abis = { linux: ["-gnu", "-musl"], win32: ["-msvc"] }[process.platform as string] ?? [""];
  const failures: string[] = [];
  for (const platform of abis.map((abi) => `${process.platform}-${process.arch}${abi}`)) {
    const built = packagePath(`native/dumpmill.${platform}.node`);
    try {
      return require(existsSync(built) ? built : `dumpmill-${platform}`) as Binding;
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      if (code !== "MODULE_NOT_FOUND") failures.push(message);
    }
  }
  const platform = `${process.platform}-${process.arch}`;
  throw new DumpmillError({
    code: "NO_BINARY",
    reason: `dumpmill's native binary for ${platform} ${failures[0] ? `cannot be loaded (${failures[0]})` : "is missing"}`,
    remedy:
      "Install dumpmill again without --omit=optional or --ignore-scripts. To build the binary yourself, " +
      "install Rust and run `npm install` in a checkout of dumpmill.",
  });
}
