import { basename } from "node:path";
import type { Inputs, Planner, Probe, Probed } from "../../engine/planner.js";
import { DumpmillError, usageError } from "../../errors.js";

/** What a dump says of its wiki. */
export interface SiteInfo {
  lang: string | null;
  sitename: string | null;
  dbname: string | null;
  base: string | null;
  caseSensitive: boolean;
  namespaces: { id: number; name: string; caseSensitive: boolean }[];
}

export interface DumpHeader {
  schemaVersion: string | null;
  generator: string | null;
  site: SiteInfo;
}

interface DumpProbe extends Probe {
  header: DumpHeader;
  repacked: boolean;
}

/** A dump file, as `Part` in crates/mediawiki reads it. */
export type DumpFile = Probed<DumpProbe> & { superseded?: boolean };

/** A download folder also holds indexes, checksums, SQL tables and unfinished files. */
export function isDumpName(name: string): boolean {
  return (
    /\.(?:xml|parquet)\b|\.(?:bz2|gz|zst|7z)$/i.test(name) &&
    !/\.(?:txt|sql|jsonl?|part)\b|-rss\.xml$/i.test(name)
  );
}

/** The dump files that `inputs` name, in the order in which they are read. */
export async function findDumps(planner: Planner, inputs: Inputs): Promise<DumpFile[]> {
  const files = await planner.list(inputs, isDumpName);
  refuseOverlap(files.map(({ path }) => basename(path)));
  return orderParts(await planner.probe<DumpProbe>(files, "wiki.probe"));
}

/** Wikimedia offers the same pages by date, in several forms, and both whole and in parts. */
function refuseOverlap(names: string[]): void {
  const firstByWiki = new Map<string, { name: string; edition: string }>();
  for (const name of names) {
    const [, wiki, ...parts] =
      /^(\w+)-(\d{4}-?\d\d-?\d\d|latest)-(?:(pages-[a-z-]+)(\d*)\.xml|p\d)/.exec(name) ?? [];
    if (!wiki) continue;
    const [date, form, partNumber] = parts;
    const edition = `${date} ${form} ${partNumber ? "parts" : "whole"}`;
    const first = firstByWiki.get(wiki) ?? { name, edition };
    firstByWiki.set(wiki, first);
    if (first.edition === edition) continue;
    throw usageError(
      `${first.name} and ${name} are two dumps of the same pages`,
      "Give one of them, with all its parts.",
    );
  }
}

/** Titles, and the templates that they name, mean something only within one wiki. */
export function requireOneWiki(dumps: DumpFile[], purpose: string): void {
  const named = dumps.filter(({ header }) => header?.site.dbname);
  const [first] = named;
  const other = named.find(({ header }) => header?.site.dbname !== first?.header?.site.dbname);
  if (!first || !other) return;
  throw new DumpmillError({
    code: "WRONG_FORMAT",
    file: other.path,
    reason: `this is a dump of ${other.header?.site.dbname}, but ${basename(first.path)} is of ${first.header?.site.dbname}`,
    remedy: `${purpose} needs the dumps of one wiki: run it once for each.`,
  });
}

/**
 * A shell lists Wikimedia's parts alphabetically, so they are put in page-id order, each wiki's together.
 * A part named like `p7r1r900` holds some revisions of page 7, and only the last such part has the newest.
 */
function orderParts(dumps: DumpFile[]): DumpFile[] {
  const wikis = [...new Set(dumps.map(({ header }) => header?.site.dbname))];
  const parts = dumps.map((dump) => {
    const [, page, revision] = /-p(\d+)(?:p\d+|r(\d+)r\d+)\b/.exec(basename(dump.path)) ?? [];
    return {
      dump,
      wiki: wikis.indexOf(dump.header?.site.dbname),
      page: Number(page),
      revision: Number(revision ?? 0),
    };
  });
  if (parts.some(({ page }) => Number.isNaN(page))) return dumps;
  parts.sort((a, b) => a.wiki - b.wiki || a.page - b.page || a.revision - b.revision);
  return parts.map(({ dump, wiki, page, revision }, index) => {
    const next = parts[index + 1];
    return revision > 0 && next?.wiki === wiki && next.page === page ? { ...dump, superseded: true } : dump;
  });
}
