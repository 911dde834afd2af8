import type { Inputs } from "../../engine/planner.js";
import { describeFault, throwIfAborted } from "../../errors.js";
import { readOptions } from "../../options/common.js";
import type { OptionsOf } from "../../options/check.js";
import { resolveOptions } from "../../options/parse.js";
import type { Link, Section } from "../parse-wikitext.js";
import { parserOptions } from "../wiki/options.js";
import type { TextReport } from "./files.js";
import { limitOption, markdownOption, recordOptions } from "./options.js";
import { streamRecords } from "./stream.js";

/** A page's record. The optional fields are there when the options ask for them. */
export interface Page {
  id: number;
  title: string;
  ns: number;
  revision: number;
  timestamp: string;
  url: string;
  text: string;
  redirect?: string | null;
  links?: Link[];
  sections?: Section[];
  categories?: string[];
  infobox?: { name: string; fields: Record<string, string> } | null;
  wikitext?: string;
}

const readPagesOptions = {
  ...markdownOption,
  ...recordOptions,
  ...limitOption,
  ...parserOptions,
  ...readOptions,
};

export type ReadPagesOptions = OptionsOf<typeof readPagesOptions>;

const NEWLINE = 0x0a;

/** Yields a dump's pages in order, while all cores read ahead. Leaving the loop stops the reading. */
export async function* readPages(dumps: Inputs, given?: ReadPagesOptions): AsyncGenerator<Page, TextReport> {
  const options = await resolveOptions(readPagesOptions, given);
  const batches = streamRecords(dumps, "jsonl", "utf16", options);
  try {
    for (;;) {
      const { done, value } = await batches.next();
      if (done) {
        // A `for await` loop never sees the report.
        for (const fault of value.skipped.faults) options.onNotice?.(`skipped ${describeFault(fault)}`);
        return value;
      }
      for (let start = 0, end = 0; start < value.length; start = end + 1) {
        throwIfAborted(options.signal);
        end = value.indexOf(NEWLINE, start);
        yield JSON.parse(value.toString("utf8", start, end)) as Page;
      }
    }
  } finally {
    await batches.return(undefined as never);
  }
}
