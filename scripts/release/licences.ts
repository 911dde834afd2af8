import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

interface Crate {
  id: string;
  name: string;
  version: string;
  license: string | null;
  source: string | null;
  manifest_path: string;
}

interface Metadata {
  packages: Crate[];
  resolve: { nodes: { id: string; deps: { pkg: string; dep_kinds: { kind: string | null }[] }[] }[] };
}

/** The licence files in a package's folder, and in those of the C libraries that it carries. */
function licenceFiles(folder: string): string {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(?:licen[cs]e|copying|notice)/i.test(entry.name))
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8").trim())
    .join("\n\n");
}

function section(title: string, folder: string): string {
  return `${"=".repeat(78)}\n${title}\n\n${licenceFiles(folder)}\n\n`;
}

/** The licences of the crates that are compiled into `root`. */
export function crateLicences(root: string): string {
  const json = execFileSync("cargo", ["metadata", "--format-version", "1", "--locked"], {
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
  const { packages, resolve } = JSON.parse(json) as Metadata;
  const used = new Set(packages.filter(({ name }) => name === root).map(({ id }) => id));
  // A set also yields what is added while it is walked.
  for (const id of used) {
    const deps = resolve.nodes.find((node) => node.id === id)?.deps ?? [];
    for (const { pkg } of deps.filter(({ dep_kinds }) => dep_kinds.some(({ kind }) => kind === null)))
      used.add(pkg);
  }
  const crates = packages.filter(({ id, source }) => source !== null && used.has(id));
  return crates
    .map((each) => section(`${each.name} ${each.version} (${each.license})`, dirname(each.manifest_path)))
    .join("");
}

/** The licence of an npm package that is bundled. */
export function npmLicence(name: string): string {
  return section(name, join("node_modules", name));
}
