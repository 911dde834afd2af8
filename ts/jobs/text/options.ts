import * as z from "zod/mini";
import type { Planner } from "../../engine/planner.js";
import {
  fileOption,
  flag,
  numberOption,
  readList,
  readNumber,
  share,
  toggle,
  wholeNumber,
} from "../../options/flag.js";
import type { Resolved } from "../../options/check.js";

export const FIELDS = ["links", "sections", "categories", "infobox", "wikitext"] as const;

const readNamespaces = readList(readNumber);

/** The filters that need no parsing. */
export const pageFilterOptions = {
  namespaces: flag(
    z.optional(z.union([z.literal("all"), z.array(z.int())], 'expected numbers such as 0,14, or "all"')),
    {
      help: "namespace numbers with commas, or all",
      value: "LIST",
      read: (argument, previous) => (argument === "all" ? argument : readNamespaces(argument, previous)),
    },
  ),
  titles: fileOption("keep only these titles, one a line"),
  sample: numberOption(
    z.optional(share()),
    "keep this share of the pages, chosen by title and seed",
    "SHARE",
  ),
  seed: numberOption(z._default(wholeNumber(0), 0), "the seed of --sample"),
};

export const limitOption = {
  limit: numberOption(z.optional(wholeNumber(0)), "stop reading after this many records"),
};

/** Which pages become text records, and what those hold. */
export const recordOptions = {
  fields: flag(z._default(z.array(z.enum(FIELDS)), []), {
    help: `more fields, with commas: ${FIELDS.join(", ")}`,
    value: "LIST",
    read: readList(),
  }),
  verbatim: toggle("keep every section, and tidy nothing"),
  ...pageFilterOptions,
  redirects: toggle("keep redirects, and add the field redirect"),
  keepEmpty: toggle("keep pages that have no text"),
  skipDisambiguation: toggle("leave out disambiguation pages"),
  minChars: numberOption(z._default(wholeNumber(0), 0), "leave out pages with less text than this"),
};

export const markdownOption = {
  markdown: toggle("give the text as Markdown, in any format"),
};

export type RecordOptions = Resolved<typeof recordOptions> &
  Partial<Resolved<typeof limitOption & typeof markdownOption>>;

export type RecordFormat =
  | "jsonl"
  | "plain"
  | "markdown"
  | "xml"
  | "parquet"
  | "repack"
  | "wikiforia-xml"
  | "wikiforia-plain"
  | "wikiforia-hadoop";

/** The options as `TextOptions` in crates/text reads them. */
export async function textProduct(
  planner: Planner,
  format: RecordFormat,
  options: RecordOptions,
): Promise<object> {
  const asked = FIELDS.filter((field) => options.fields.includes(field));
  return {
    format,
    fields: [...(options.redirects ? ["redirect"] : []), ...asked],
    verbatim: options.verbatim,
    markdown: options.markdown,
    filters: await pageFilters(planner, options),
  };
}

/** Which pages a product keeps, as `Filters` in crates/scan reads them. */
export async function pageFilters(planner: Planner, options: Partial<RecordOptions>): Promise<object> {
  const { namespaces = [0], redirects = false, keepEmpty = false, seed = 0 } = options;
  const { skipDisambiguation, minChars, sample, limit } = options;
  return {
    namespaces: namespaces === "all" ? undefined : namespaces,
    titles: await planner.sideFile(options.titles),
    redirects,
    keepEmpty,
    skipDisambiguation,
    minChars,
    sample,
    seed,
    limit,
  };
}
