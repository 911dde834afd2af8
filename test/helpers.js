import { execFile, execFileSync, spawn, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import test from "ava";

export const root = fileURLToPath(new URL("..", import.meta.url));
export const bin = join(root, "bin/dumpmill.js");
export const exampleWiki = join(root, "examples/wiki.xml");

/** A path in the reference data beside the checkout. */
export const shared = (path = "") => join(root, "../shared", path);
export const sharedDump = (name) => shared(`dumps/wiki/${name}`);

/** `test` where the thing is at hand. Elsewhere the test shows as skipped, but CI must run it. */
export const testIf = (isAtHand) => (isAtHand || process.env.CI === "true" ? test : test.skip);
export const sharedTest = testIf(existsSync(shared()));

/** The programs that `.ci/install` puts in .cache: independent readers and peers. */
export const tool = (path) => join(root, ".cache", path);
export const hasPython = existsSync(tool("python/bin/python"));
export const pythonTest = testIf(hasPython);

/** Runs a Python program, and parses the JSON that it prints. */
export async function python(source, ...args) {
  const options = { maxBuffer: 1 << 30 };
  const { stdout } = await promisify(execFile)(tool("python/bin/python"), ["-c", source, ...args], options);
  return JSON.parse(stdout);
}

/** A folder that lasts for one test. The function gives paths in it, and writes `content` there if given. */
export function scratch(t) {
  const folder = mkdtempSync(join(tmpdir(), "dumpmill-test-"));
  t.teardown(() => rmSync(folder, { recursive: true, force: true }));
  return (name = "", content) => {
    if (content !== undefined) writeFileSync(join(folder, name), content);
    return join(folder, name);
  };
}

/** Runs any program to its end. The promise also has the `child`. */
export function execute(command, args, { input, ...options } = {}) {
  const child = spawn(command, args.map(String), options);
  const [out, err] = [[], []];
  child.stdout?.on("data", (bytes) => out.push(bytes));
  child.stderr?.on("data", (bytes) => err.push(bytes));
  child.stdin?.on("error", () => {});
  if (input !== null) child.stdin?.end(input);
  const ended = new Promise((resolve, reject) => {
    child.on("error", reject).on("close", (code, signal) => {
      const bytes = Buffer.concat(out);
      resolve({ code, signal, bytes, stdout: bytes.toString(), stderr: Buffer.concat(err).toString() });
    });
  });
  return Object.assign(ended, { child });
}

/** Runs the CLI, whatever comes of it. */
export const cli = (args, options) => execute(process.execPath, [bin, ...args], options);

/** Runs the CLI, which must succeed. */
export async function dumpmill(args, options) {
  const result = await cli(args, options);
  if (result.code !== 0)
    throw new Error(`dumpmill ${args.join(" ")} ended with ${result.code}:\n${result.stderr}`);
  return result;
}

/** Runs the CLI, which must succeed, and gives its peak memory in MB. */
export async function peakMemory(args) {
  // On Linux, maxRSS starts at the size of the process that forked, so the kernel's own mark comes first.
  const report = `data:text/javascript,${encodeURIComponent(`import fs from "node:fs";
    process.on("exit", () => console.error(fs.existsSync("/proc/self/status")
      ? /VmHWM:\\s*(\\d+)/.exec(fs.readFileSync("/proc/self/status", "utf8"))[1]
      : process.resourceUsage().maxRSS))`)}`;
  const { code, stderr } = await execute(process.execPath, ["--import", report, bin, ...args]);
  if (code !== 0) throw new Error(stderr);
  return Number(stderr.trim().split("\n").at(-1)) / 1024;
}

export const parseLines = (lines) =>
  lines
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
export const readLines = (path) => parseLines(readFileSync(path, "utf8"));
export const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));
export const digest = (bytes) => createHash("sha256").update(bytes).digest("hex");

/** The digest of each file below a folder, reports aside. */
export function digests(folder) {
  const names = readdirSync(folder, { recursive: true }).sort();
  const files = names.filter((name) => statSync(join(folder, name)).isFile() && !/report\.\w+$/.test(name));
  return Object.fromEntries(files.map((name) => [name, digest(readFileSync(join(folder, name)))]));
}

/** A seeded generator: `random()` is in [0, 1), `random.below(n)` a whole number, `random.pick(list)` an item. */
export function seeded(seed) {
  let state = seed;
  const random = () => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
  };
  random.below = (bound) => Math.floor(random() * bound);
  random.pick = (items) => items[random.below(items.length)];
  return random;
}

export const escapeXml = (text) =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replaceAll('"', "&quot;");

/** One page of a dump. `redirect` is a target's title. */
export function pageXml({ id, title, ns = 0, redirect, text = redirect ? `#REDIRECT [[${redirect}]]` : "" }) {
  return `  <page>
    <title>${escapeXml(title)}</title>
    <ns>${ns}</ns>
    <id>${id}</id>${redirect ? `\n    <redirect title="${escapeXml(redirect)}" />` : ""}
    <revision>
      <id>${1000 + id}</id>
      <timestamp>2020-01-02T03:04:05Z</timestamp>
      <model>wikitext</model>
      <format>text/x-wiki</format>
      <text xml:space="preserve">${escapeXml(text)}</text>
    </revision>
  </page>\n`;
}

/** A dump of pages, each `{title, text, ns, redirect, id}` or ready XML. */
export function dumpXml(pages, lang = "en") {
  return `<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11" xml:lang="${lang}">
  <siteinfo>
    <sitename>Wikipedia</sitename>
    <dbname>${lang}wiki</dbname>
    <base>https://${lang}.wikipedia.org/wiki/Main_Page</base>
    <case>first-letter</case>
  </siteinfo>
${pages.map((page, index) => (typeof page === "string" ? page : pageXml({ id: index + 1, ...page }))).join("")}</mediawiki>\n`;
}

export const hasProgram = (name) => spawnSync(name, ["--help"]).error === undefined;

/** Bytes as the system's own compressor writes them, such as `pack("bzip2 -1", xml)`. */
export function pack(command, input) {
  const [program, ...args] = command.split(" ");
  return execFileSync(program, [...args, "-c"], { input, maxBuffer: 1 << 30 });
}

/** Pages of seeded words that link to one another, of about `words` words each. */
export function randomPages(seed, count, words) {
  const random = seeded(seed);
  const word = () =>
    `${random.pick(["mill", "wéir", "сад", "r&d", "<b>", "page"])}${random.below(500).toString(36)}`;
  const piece = () => (random() < 0.1 ? `[[Page ${random.below(count)}|${word()}]]` : word());
  return Array.from({ length: count }, (_, index) => ({
    title: `Page ${index}`,
    text: `Start ${Array.from({ length: random.below(2 * words) }, piece).join(" ")} end.`,
  }));
}
