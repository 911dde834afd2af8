import { rethrow, usageError } from "../../errors.js";
import { native } from "../../native.js";

function callWith<Result>(text: unknown, what: string, call: (text: string) => Result): Result {
  if (typeof text !== "string") throw usageError(`${what} must be a string`);
  try {
    return call(text);
  } catch (error) {
    return rethrow(error);
  }
}

/** The lemma of an English word, in lower case: `mouse` for `Mice`. */
export function lemmatize(word: string): string {
  return callWith(word, "the word", (text) => native().lemmatize(text));
}

/** A language's built-in stop words, in order. Many languages have none. */
export function stopWords(lang = "en"): string[] {
  return callWith(lang, "the language", (code) => native().stopWords(code));
}
