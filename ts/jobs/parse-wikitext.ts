import * as z from "zod/mini";
import { usageError } from "../errors.js";
import { checkOptions, type OptionsOf } from "../options/check.js";

/** An internal link. `text.slice(start, end)` is its anchor. */
export interface Link {
  /** The normalised title, with no fragment. Redirects are not followed. */
  target: string;
  anchor: string;
  start: number;
  end: number;
}

/** A heading, and the stretch of the text that it heads. */
export interface Section {
  title: string;
  /** 2 for `== Title ==`. */
  level: number;
  start: number;
  end: number;
}

export interface ParsedWikitext {
  text: string;
  links: Link[];
  sections: Section[];
  categories: string[];
  /** The target, if the page is a redirect. */
  redirect: string | null;
}

const parseOptions = {
  /** The wiki's language. */
  lang: z._default(z.string(), "en"),
  /** The page's title, for `{{PAGENAME}}` and its kin. */
  title: z._default(z.string(), ""),
  /** Keeps every section, and tidies nothing. */
  verbatim: z._default(z.boolean(), false),
  /** Gives the text as Markdown. */
  markdown: z._default(z.boolean(), false),
};

export type ParseOptions = OptionsOf<typeof parseOptions>;

/** The parser as the addon and the WebAssembly module both export it. */
export type RawParser = (
  source: string,
  lang: string,
  title: string,
  verbatim: boolean,
  markdown: boolean,
) => string | null | undefined;

export function parseWith(
  parser: RawParser,
  source: string,
  given: ParseOptions | undefined,
): ParsedWikitext {
  if (typeof source !== "string") throw usageError("the wikitext must be a string");
  const { lang, title, verbatim, markdown } = checkOptions(parseOptions, given);
  const json = parser(source, lang, title, verbatim, markdown);
  if (!json)
    throw usageError(
      `"${lang}" is not a language that MediaWiki knows`,
      "Give a code such as en, de or pt-br.",
    );
  return JSON.parse(json) as ParsedWikitext;
}
