import * as z from "zod/mini";
import { fileOption, flag, numberOption, readList, share, toggle, wholeNumber } from "../../options/flag.js";
import type { Resolved } from "../../options/check.js";

const EXPORTS = ["jsonl", "ntriples"] as const;

/** What goes into a datapack, and what comes out. */
export const packOptions = {
  pageProps: fileOption("the wiki's page_props.sql.gz, for Wikidata ids and exact disambiguation pages"),
  queryLog: fileOption("lines of query, entity and clicks, or of query and times issued, with tabs"),
  titleAliases: toggle("count each title and redirect title as one more link"),
  ngram: toggle("also count each alias under every run of its words"),
  keepDisambiguation: toggle("let disambiguation pages be entities"),
  keepAll: toggle("list the pages of all namespaces in docno.dat, not only the entities"),
  minCount: numberOption(z._default(wholeNumber(1), 1), "drop candidates with fewer links and clicks"),
  minLinkProbability: numberOption(
    z._default(share(), 0),
    "drop aliases that are less often a link",
    "SHARE",
  ),
  maxCandidates: numberOption(z.optional(wholeNumber(1)), "keep only this many candidates of each alias"),
  export: flag(z._default(z.array(z.enum(EXPORTS)), []), {
    help: `more forms of the datapack, with commas: ${EXPORTS.join(", ")}`,
    value: "LIST",
    read: readList(),
  }),
};

export type PackOptions = Resolved<typeof packOptions>;
