import { Readable } from "node:stream";
import type * as RDF from "@rdfjs/types";
import * as z from "zod/mini";
import { rethrow } from "../../errors.js";
import { native, type NativeHdtReader } from "../../native.js";
import { checkOptions, type OptionsOf } from "../../options/check.js";
import { parsePattern, type StoredPattern } from "./pattern.js";
import { pageOptions } from "./search.js";
import { fromStored, toStored } from "./terms.js";

/** Triples that cross from Rust at a time: few at first, since a join often wants only one. */
const FIRST_BATCH = 16;
const LARGEST_BATCH = 2048;

/** What an HDT file holds. */
export interface HdtInfo {
  triples: number;
  /** The distinct terms in each place. */
  subjects: number;
  predicates: number;
  objects: number;
  /** The terms in each section of the dictionary. */
  sections: { shared: number; subjects: number; predicates: number; objects: number };
  /** The order of the triples, such as `SPO`. */
  order: string;
  blockSize: number;
  bytes: number;
  /** Whether it has an index. */
  indexed: boolean;
  /** Its description of itself, in N-Triples. */
  header: string;
}

const openHdtOptions = {
  /** Makes the terms and quads. By default it is that of `rdf-data-factory`. */
  dataFactory: z.optional(
    z.custom<RDF.DataFactory>(
      (value) => typeof Object(value).quad === "function",
      "expected an RDF/JS data factory",
    ),
  ),
};

export type OpenHdtOptions = OptionsOf<typeof openHdtOptions>;
export type HdtPage = OptionsOf<typeof pageOptions>;
type Wanted = RDF.Term | null | undefined;

/** Maps an HDT file, and its index if it has one. */
export async function openHdt(file: string, given?: OpenHdtOptions): Promise<HdtFile> {
  const { dataFactory } = checkOptions(openHdtOptions, given);
  const path = checkOptions({ file: z.string() }, { file }).file;
  const factory = dataFactory ?? new (await import("rdf-data-factory")).DataFactory();
  return guarded(() => new HdtFile(new (native().HdtReader)(path), factory));
}

function guarded<T>(call: () => T): T {
  try {
    return call();
  } catch (error) {
    return rethrow(error);
  }
}

/** An open HDT file: an RDF/JS Source whose triples are all in the default graph. */
export class HdtFile implements RDF.Source {
  readonly info: HdtInfo;
  readonly #reader: NativeHdtReader;
  readonly #factory: RDF.DataFactory;

  /** Use `openHdt`. */
  constructor(reader: NativeHdtReader, factory: RDF.DataFactory) {
    this.#reader = reader;
    this.#factory = factory;
    this.info = JSON.parse(reader.info()) as HdtInfo;
  }

  /** The triples that fit `S P O`: terms in N-Triples syntax, with `?` for any. */
  search(pattern: string, page?: HdtPage): Generator<RDF.Quad, void> {
    // Checking options takes longer than a look-up does.
    const { offset, limit } = page === undefined ? {} : checkOptions(pageOptions, page);
    return this.#quads(parsePattern(pattern), offset, limit);
  }

  /** Exactly how many triples fit `S P O`. */
  count(pattern: string): number {
    return this.#count(parsePattern(pattern));
  }

  /** A stream of the quads that fit. A missing term or a variable fits any. */
  match(subject?: Wanted, predicate?: Wanted, object?: Wanted, graph?: Wanted): RDF.Stream & Readable {
    return Readable.from(this.#quads(storedPattern(subject, predicate, object, graph)), {
      highWaterMark: FIRST_BATCH,
    });
  }

  /** Exactly how many quads `match` gives. Query engines order their joins by it. */
  countQuads(subject?: Wanted, predicate?: Wanted, object?: Wanted, graph?: Wanted): number {
    return this.#count(storedPattern(subject, predicate, object, graph));
  }

  /** Unmaps the file. Searches that are under way then fail. */
  close(): void {
    this.#reader.close();
  }

  #count(pattern: StoredPattern): number {
    return guarded(() => this.#reader.search(...pattern).skip(Infinity));
  }

  *#quads(pattern: StoredPattern, offset = 0, limit = Infinity): Generator<RDF.Quad, void> {
    const factory = this.#factory;
    const cursor = guarded(() => this.#reader.search(...pattern));
    if (offset > 0) guarded(() => cursor.skip(offset));
    for (let batch = FIRST_BATCH, left = limit; left > 0; batch = Math.min(2 * batch, LARGEST_BATCH)) {
      const stored = guarded(() => cursor.take(Math.min(batch, left))).split("\0");
      if (stored.length === 1) return;
      const term = (at: number): RDF.Term => fromStored(factory, stored[at] ?? "");
      for (let at = 0; at + 3 < stored.length; at += 3, left--)
        yield factory.quad(
          term(at) as RDF.Quad_Subject,
          term(at + 1) as RDF.NamedNode,
          term(at + 2) as RDF.Quad_Object,
        );
    }
  }
}

function storedPattern(subject: Wanted, predicate: Wanted, object: Wanted, graph: Wanted): StoredPattern {
  const isOurs = !graph || graph.termType === "DefaultGraph" || graph.termType === "Variable";
  return isOurs ? [toStored(subject), toStored(predicate), toStored(object)] : ["", null, null];
}
