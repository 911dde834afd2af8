import { rethrow, usageError } from "../../errors.js";
import { native } from "../../native.js";

/** A subject, a predicate and an object as HDT stores them, or `null` for any. */
export type StoredPattern = [string | null, string | null, string | null];

/** A literal with its tag or datatype, an IRI, or a word. */
const TERM = /"(?:[^"\\]|\\.)*"(?:\^\^<[^>]*>|@[\w-]+)?|<[^>]*>|\S+/gs;

/** Reads `S P O`: terms in N-Triples syntax, with `?` for any. */
export function parsePattern(pattern: string): StoredPattern {
  const words: string[] = String(pattern).match(TERM) ?? [];
  if (words.length === 4 && words[3] === ".") words.pop();
  if (words.length !== 3) {
    throw usageError(
      `a pattern has a subject, a predicate and an object, but ${JSON.stringify(pattern)} has ${words.length} parts`,
      `Write it as one argument, with ? for any: '<http://example.org/a> ? ?'.`,
    );
  }
  const variables = words.filter((word) => /^\?./.test(word));
  if (new Set(variables).size < variables.length)
    throw usageError("a pattern cannot have one variable in two places", "Write ? for any term.");
  return words.map(parseTerm) as StoredPattern;
}

function parseTerm(word: string): string | null {
  if (/^\?\w*$/.test(word)) return null;
  try {
    // hdtSearch takes an address without its brackets.
    return native().parseRdfTerm(/^[a-z]+:\/\//i.test(word) ? `<${word}>` : word);
  } catch (error) {
    return rethrow(error);
  }
}
