// Packs a release: the main package with no binary, and a package for each binary in native/. It publishes
// nothing. The argument is the folder for the tarballs.
import { execFileSync, execSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join, resolve } from "node:path";
import { crateLicences, npmLicence } from "./licences.js";

interface Manifest {
  name: string;
  version: string;
  files: string[];
  [key: string]: unknown;
}

const LICENCES = "THIRD-PARTY-LICENSES.txt";
const NOTICES = ["LICENSE", "THIRD-PARTY-NOTICES.md", "crates/words/data/WORDNET-LICENSE.txt"];
const destination = resolve(process.argv[2] ?? "release");
// napi makes the platforms' manifests only inside the project.
const staging = mkdtempSync(resolve("release-staging-"));

const readManifest = (folder: string): Manifest =>
  JSON.parse(readFileSync(join(folder, "package.json"), "utf8")) as Manifest;

function pack(folder: string, manifest: Manifest, licences: string): void {
  for (const name of NOTICES) cpSync(name, join(folder, name));
  writeFileSync(join(folder, LICENCES), licences);
  const files = [...new Set([...manifest.files, ...NOTICES, LICENCES])];
  writeFileSync(join(folder, "package.json"), JSON.stringify({ ...manifest, files }, null, 2));
  const env = { ...process.env, npm_config_pack_destination: destination };
  execSync("npm pack --silent --ignore-scripts", { cwd: folder, env, stdio: "inherit" });
}

/** Only a platform that has a binary is named, so that an install never asks a registry for another. */
function packPlatforms(): Record<string, string> {
  const folder = join(staging, "platforms");
  execFileSync(process.execPath, [
    "node_modules/@napi-rs/cli/dist/cli.js",
    "create-npm-dirs",
    "--npm-dir",
    folder,
  ]);
  const licences = crateLicences("dumpmill-node");
  const built = readdirSync(folder).filter((platform) => existsSync(`native/dumpmill.${platform}.node`));
  if (built.length === 0) throw new Error("There is no binary in native/: run `npm run build` first.");
  const packed = built.map((platform) => {
    cpSync(`native/dumpmill.${platform}.node`, join(folder, platform, `dumpmill.${platform}.node`));
    const manifest = readManifest(join(folder, platform));
    pack(join(folder, platform), manifest, licences);
    return [manifest.name, manifest.version] as const;
  });
  return Object.fromEntries(packed);
}

function packMain(optionalDependencies: Record<string, string>): void {
  const folder = join(staging, "main");
  const { scripts: _scripts, devDependencies: _development, napi: _napi, ...manifest } = readManifest(".");
  const files = manifest.files.filter((name) => !name.startsWith("native") && existsSync(name));
  for (const name of [...files, "README.md"]) cpSync(name, join(folder, name), { recursive: true });
  const licences =
    ["commander", "zod"].map(npmLicence).join("") +
    (files.includes("wasm") ? crateLicences("dumpmill-wasm") : "");
  pack(folder, { ...manifest, files, optionalDependencies }, licences);
}

try {
  mkdirSync(destination, { recursive: true });
  packMain(packPlatforms());
} finally {
  rmSync(staging, { recursive: true, force: true });
}
