// The README's examples run, and print what it shows.
import { chmodSync, cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import test from "ava";
import * as h from "./helpers.js";

const unixTest = process.platform === "win32" ? test.skip : test;
const readme = readFileSync(join(h.root, "README.md"), "utf8");
const blocks = (language) =>
  [...readme.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms"))].map(([, body]) => body);

/** A folder with the examples, in which dumpmill is installed. */
function workspace(t) {
  const path = h.scratch(t);
  cpSync(join(h.root, "examples"), path("examples"), { recursive: true });
  mkdirSync(path("node_modules"));
  symlinkSync(h.root, path("node_modules/dumpmill"));
  chmodSync(path("node_modules/.dumpmill", `#!/bin/sh\nexec "${process.execPath}" "${h.bin}" "$@"\n`), 0o755);
  mkdirSync(path("bin"));
  symlinkSync(path("node_modules/.dumpmill"), path("bin/dumpmill"));
  return { cwd: path(), env: { ...process.env, PATH: path("bin") + delimiter + process.env.PATH } };
}

/** Times and thread counts vary. */
const steady = (output) => output.replace(/in [\d.]+ s on \d+ threads?/g, "in a while").trimEnd();

unixTest("the tour's commands print what it shows", async (t) => {
  const options = workspace(t);
  const steps = blocks("console").flatMap((block) => block.split(/^\$ /m).slice(1));
  t.true(steps.length > 5);
  for (const step of steps) {
    const [command, ...shown] = step.split("\n");
    const { code, stdout } = await h.execute("sh", ["-c", `{ ${command}\n} 2>&1`], options);
    t.deepEqual([code, steady(stdout)], [0, steady(shown.join("\n"))], command);
  }
});

unixTest("the API example prints what its comments say", async (t) => {
  const [program] = blocks("js");
  const { stdout, stderr } = await h.execute(
    process.execPath,
    ["--input-type=module", "-e", program],
    workspace(t),
  );
  t.deepEqual(
    stdout.trimEnd().split("\n"),
    [...program.matchAll(/console\.log.* \/\/ (.*)/g)].map(([, shown]) => shown),
    stderr,
  );
});

test("links between the manual's pages lead somewhere", (t) => {
  const pages = [
    "README.md",
    "CONTRIBUTING.md",
    "THIRD-PARTY-NOTICES.md",
    ...readdirSync(join(h.root, "docs")).map((name) => `docs/${name}`),
  ];
  const anchors = (file) =>
    [...readFileSync(file, "utf8").matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  for (const page of pages.filter((name) => name.endsWith(".md")).map((name) => join(h.root, name))) {
    const prose = readFileSync(page, "utf8").replace(/```.*?```|`[^`\n]*`/gs, "");
    for (const [link, path, anchor] of prose.matchAll(/\]\((?!https?:)([^#)]*)#?([^)]*)\)/g)) {
      const target = path ? join(dirname(page), path) : page;
      t.true(existsSync(target) && (anchor === "" || anchors(target).includes(anchor)), `${page}: ${link}`);
    }
  }
});
