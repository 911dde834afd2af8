import { DumpmillError } from "../../errors.js";
import { type Client, downloadError } from "./client.js";

/** A file that a server offers. */
export interface RemoteFile {
  /** Safe to use as a file's name. */
  name: string;
  url: string;
  /** A Content File Export does not list sizes. */
  bytes?: number;
  checksum: { algorithm: "sha256" | "sha1" | "md5"; hex: string };
}

/** A complete dump. */
export interface Edition {
  /** As YYYYMMDD. */
  date: string;
  /** The legacy `pages-articles` dump, or the MediaWiki Content File Export that succeeds it. */
  source: "legacy" | "export";
  parts: RemoteFile[];
  tables: RemoteFile[];
}

export interface Wanted {
  mirror: string;
  wiki: string;
  date?: string;
  source?: Edition["source"];
  tables: string[];
}

/** Any of these holds the same pages. Parts come first: they download side by side. */
const ARTICLE_JOBS = [
  "articlesdump",
  "articlesmultistreamdump",
  "articlesdumprecombine",
  "articlesmultistreamdumprecombine",
];

type Jobs = Record<
  string,
  { status?: string; files?: Record<string, { size?: number; sha1?: string; md5?: string }> }
>;

/** Finds the newest complete dump. Of two of one date the legacy one wins, at about half the size. */
export async function findEdition(client: Client, wanted: Wanted): Promise<Edition> {
  const catalog = new Catalog(client, wanted);
  const sources = wanted.source ? [wanted.source] : (["legacy", "export"] as const);
  const candidates: Pick<Edition, "date" | "source">[] = [];
  for (const source of sources) {
    for (const date of wanted.date ? [wanted.date] : await catalog.dates(source))
      candidates.push({ date, source });
  }
  for (const { date, source } of candidates.sort((a, b) => Number(b.date) - Number(a.date))) {
    const parts = await (source === "legacy" ? catalog.legacyParts(date) : catalog.exportParts(date));
    // Only legacy dumps have SQL tables.
    const tables = parts.length > 0 && (await catalog.tables(date));
    if (tables) return { date, source, parts, tables };
  }
  const what = [
    wanted.wiki,
    wanted.date && `for ${wanted.date}`,
    wanted.tables.length > 0 && `with ${wanted.tables.join(" and ")}`,
  ];
  throw new DumpmillError({
    code: "NOT_FOUND",
    file: wanted.mirror,
    reason: `there is no complete dump of ${what.filter(Boolean).join(" ")}`,
    remedy:
      "Name the wiki by its database, such as simplewiki or frwiktionary. Only about the last seven dates are kept.",
  });
}

class Catalog {
  private readonly jobsByDate = new Map<string, Jobs>();

  constructor(
    private readonly client: Client,
    private readonly wanted: Wanted,
  ) {}

  async dates(source: Edition["source"]): Promise<string[]> {
    const listing = (await this.client.text(this.folder(source))) ?? "";
    const links = listing.matchAll(/href=["'][^"']*?(\d{4})-?(\d\d)-?(\d\d)\/?["']/g);
    return [...new Set([...links].map((match) => match.slice(1).join("")))];
  }

  async legacyParts(date: string): Promise<RemoteFile[]> {
    const jobs = await this.jobs(date);
    const isPart = (name: string): boolean => !/-index\d*\.txt/.test(name);
    return (
      ARTICLE_JOBS.map((job) => this.doneFiles(date, jobs[job], isPart)).find((files) => files.length > 0) ??
      []
    );
  }

  /** The list of checksums appears only once the export is complete. */
  async exportParts(date: string): Promise<RemoteFile[]> {
    const folder = `${this.folder("export")}${date.replace(/(....)(..)(..)/, "$1-$2-$3")}/xml/bzip2/`;
    const lines = ((await this.client.text(`${folder}SHA256SUMS`)) ?? "")
      .split("\n")
      .filter((line) => line.trim() !== "");
    return lines.map((line) => {
      const [, hex, name] = /^([\da-f]{64})\s+\*?(?:\.\/)?(.+?)\s*$/i.exec(line) ?? [];
      if (!hex || !name) throw downloadError(`${folder}SHA256SUMS`, "this is not a list of checksums");
      return remoteFile(folder, name, { algorithm: "sha256", hex });
    });
  }

  /** The wanted tables, unless one of them is not done. */
  async tables(date: string): Promise<RemoteFile[] | undefined> {
    if (this.wanted.tables.length === 0) return [];
    const jobs = Object.values(await this.jobs(date));
    const find = (table: string): RemoteFile | undefined =>
      jobs.flatMap((job) => this.doneFiles(date, job, (name) => name.endsWith(`-${table}.sql.gz`)))[0];
    const found = [...new Set(this.wanted.tables)].map(find);
    return found.every((file) => file !== undefined) ? found : undefined;
  }

  private folder(source: Edition["source"]): string {
    const { mirror, wiki } = this.wanted;
    return `${mirror.replace(/\/+$/, "")}/${source === "export" ? "other/mediawiki_content_current/" : ""}${wiki}/`;
  }

  private async jobs(date: string): Promise<Jobs> {
    const url = `${this.folder("legacy")}${date}/dumpstatus.json`;
    const parse = (status = "{}"): Jobs => {
      try {
        return (JSON.parse(status) as { jobs?: Jobs }).jobs ?? {};
      } catch {
        throw downloadError(url, "this is not a dump's status", "Check --mirror.");
      }
    };
    const jobs = this.jobsByDate.get(date) ?? parse(await this.client.text(url));
    this.jobsByDate.set(date, jobs);
    return jobs;
  }

  /** The address is made from the name: the status's own is relative to a host, and a mirror has a path. */
  private doneFiles(
    date: string,
    job: Jobs[string] | undefined,
    isWanted: (name: string) => boolean,
  ): RemoteFile[] {
    const folder = `${this.folder("legacy")}${date}/`;
    const files = Object.entries((job?.status === "done" && job.files) || {}).filter(([name]) =>
      isWanted(name),
    );
    return files.map(([name, { size, sha1, md5 }]) => {
      const hex = sha1 ?? md5;
      if (!hex)
        throw downloadError(folder + name, "the server lists no checksum, so the file cannot be verified");
      return { ...remoteFile(folder, name, { algorithm: sha1 ? "sha1" : "md5", hex }), bytes: size };
    });
  }
}

function remoteFile(folder: string, name: string, { algorithm, hex }: RemoteFile["checksum"]): RemoteFile {
  if (!/^\w[\w.+-]*\.(?:bz2|gz)$/.test(name)) {
    throw downloadError(
      folder,
      `the server lists ${JSON.stringify(name)}, which is not a plain name of a dump file`,
      "Use another --mirror.",
    );
  }
  return { name, url: folder + name, checksum: { algorithm, hex: hex.toLowerCase() } };
}
