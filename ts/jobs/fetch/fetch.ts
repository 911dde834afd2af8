import { join, resolve } from "node:path";
import * as z from "zod/mini";
import { Destination } from "../../engine/destination.js";
import { rethrow, throwIfAborted, usageError } from "../../errors.js";
import { callOptions } from "../../options/common.js";
import { flag, numberOption, path, readList, toggle, wholeNumber } from "../../options/flag.js";
import type { OptionsOf, Resolved } from "../../options/check.js";
import { resolveOptions } from "../../options/parse.js";
import { refusePlanning } from "../planning.js";
import { type Edition, findEdition } from "./catalog.js";
import { Client } from "./client.js";
import { Download } from "./download.js";

/** Wikimedia's servers allow three from one address, and its pages ask for two. */
const CONNECTIONS = 2;
const REPORT_EVERY_MS = 200;

const matching = (pattern: RegExp, expected: string): z.ZodMiniString<string> =>
  z.string().check(z.regex(pattern, `expected ${expected}`));

export const fetchOptions = {
  output: flag(z._default(path, "."), { help: "the folder to download into", value: "DIR", short: "o" }),
  date: flag(z.optional(matching(/^\d{4}-?\d\d-?\d\d$/, "a date such as 20260901")), {
    help: "the dump's date (default: the newest complete one)",
    value: "YYYYMMDD",
  }),
  mirror: flag(
    z._default(
      matching(/^https?:\/\/[^\s/]+\S*$/, "an http or https address"),
      "https://dumps.wikimedia.org",
    ),
    {
      help: "the server, with the path that holds the wikis' folders",
      value: "URL",
    },
  ),
  with: flag(z._default(z.array(matching(/^\w+$/, "table names such as page_props")), []), {
    help: "SQL tables to get too, with commas, such as page_props",
    value: "LIST",
    read: readList(),
  }),
  source: flag(z.optional(z.enum(["legacy", "export"])), {
    help: "only the legacy dumps, or only the Content File Exports (default: whichever is newer)",
    value: "legacy|export",
  }),
  list: toggle("list the files, and download nothing"),
  contact: flag(z.optional(matching(/^[ -'*-~]+$/, "an address in ASCII, with no brackets")), {
    help: "how the server's operators can reach you, as Wikimedia asks",
    value: "EMAIL",
  }),
  retries: numberOption(z._default(wholeNumber(0), 8), "failures in a row after which to give up"),
  force: toggle("replace a file of the same name whose checksum differs"),
  ...callOptions,
};

export type FetchOptions = OptionsOf<typeof fetchOptions>;

/** A dump that was found, and unless it was only listed, downloaded and verified. */
export interface FetchedDump extends Pick<Edition, "date" | "source"> {
  wiki: string;
  /** The paths of its parts, which any wiki job takes as its input. */
  dumps: string[];
  /** The parts and then the tables. `downloaded` is false for a file that was there already. */
  files: { path: string; url: string; bytes?: number; downloaded: boolean }[];
}

/** Downloads the newest complete dump of a wiki such as `simplewiki`. */
export async function fetchDump(wiki: string, given?: FetchOptions): Promise<FetchedDump> {
  refusePlanning();
  const options = await resolveOptions(fetchOptions, given);
  if (typeof wiki !== "string" || !/^[a-z\d_]+$/.test(wiki)) {
    throw usageError(
      `${JSON.stringify(wiki)} is not a wiki's database name`,
      "Give a name such as simplewiki, dewiki or frwiktionary.",
    );
  }
  const failure = new AbortController();
  const signal = options.signal ? AbortSignal.any([options.signal, failure.signal]) : failure.signal;
  try {
    const client = new Client({ ...options, signal });
    const wanted = { ...options, wiki, date: options.date?.replaceAll("-", ""), tables: options.with };
    const { date, source, parts, tables } = await findEdition(client, wanted);
    const downloads = [...parts, ...tables].map(
      (file) => new Download(file, resolve(options.output, file.name), signal),
    );
    const fresh = options.list ? new Set() : await downloadAll(wiki, downloads, client, failure, options);
    const files = downloads.map((each) => ({
      path: each.path,
      url: each.file.url,
      bytes: each.bytes,
      downloaded: fresh.has(each),
    }));
    return { wiki, date, source, dumps: files.slice(0, parts.length).map((file) => file.path), files };
  } catch (error) {
    throwIfAborted(options.signal);
    return rethrow(error);
  }
}

/** Gives the downloads whose files were not there already. The first failure stops the others. */
async function downloadAll(
  wiki: string,
  downloads: Download[],
  client: Client,
  failure: AbortController,
  { output, force, onProgress }: Resolved<typeof fetchOptions>,
): Promise<Set<Download>> {
  const lock = await Destination.lock({
    path: join(output, `${wiki}-download`),
    isFolder: false,
    owns: () => false,
  });
  const report = (): void => {
    const done = downloads.reduce((sum, { held }) => sum + held, 0);
    const total = downloads.reduce((sum, { bytes = NaN }) => sum + bytes, 0);
    try {
      onProgress?.({
        stage: "download",
        stageNumber: 1,
        stages: 1,
        unit: "bytes",
        done,
        total: total || undefined,
      });
    } catch (error) {
      failure.abort(error);
    }
  };
  const timer = setInterval(report, REPORT_EVERY_MS);
  const [queue, fresh] = [[...downloads], new Set<Download>()];
  const connection = async (): Promise<void> => {
    for (let next = queue.shift(); next; next = queue.shift()) {
      if (await next.run(client, force)) fresh.add(next);
    }
  };
  await Promise.all(
    Array.from({ length: CONNECTIONS }, () => connection().catch((error: unknown) => failure.abort(error))),
  );
  clearInterval(timer);
  report();
  await lock.release();
  failure.signal.throwIfAborted();
  return fresh;
}
