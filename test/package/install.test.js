// Installs dumpmill outside the checkout, in each way that the docs give, and uses it there.
import { cpSync, existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import test from "ava";
import * as h from "../helpers.js";

const TYPED_SCRIPT = `
import { build, type BuildReport, DumpmillError, parseWikitext, readPages } from "dumpmill";

const report: BuildReport = await build("wiki.xml", { output: "from-api", threads: 2, memory: "256MB" });
const titles: string[] = [];
for await (const page of readPages("wiki.xml", { limit: 2 })) titles.push(page.title);
// @ts-expect-error: the types know the options.
const code = await build("wiki.xml", { output: "never", thread: 2 }).catch((error) => error instanceof DumpmillError && error.code);
console.log(JSON.stringify([report.text?.written, titles, parseWikitext("''a'' [[b]]").links[0]?.target, code]));
`;

async function succeed(command, args, options) {
  const result = await h.execute(command, args, options);
  if (result.code !== 0) throw new Error(`${command} ${args.join(" ")}:\n${result.stdout}${result.stderr}`);
  return result.stdout;
}

/** npm passes its own settings down to a script, and they would steer the installs under test. */
const cleanEnv = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(config_local_prefix|package|lifecycle)/.test(name)),
);

/** Makes a project, and installs `packages` in it. */
async function install(path, packages, env = cleanEnv) {
  const options = { cwd: path("project"), env };
  mkdirSync(options.cwd);
  path("project/package.json", '{"private": true}');
  await succeed("npm", ["install", "--no-audit", "--no-fund", ...packages], options);
  return options;
}

async function checkInstalled(t, path, options) {
  cpSync(h.exampleWiki, path("project/wiki.xml"));
  await succeed(path("project/node_modules/.bin/dumpmill"), ["build", "wiki.xml", "-o", "from-cli"], options);
  await h.dumpmill(["build", h.exampleWiki, "-o", path("from-checkout")]);
  t.deepEqual(h.digests(path("project/from-cli")), h.digests(path("from-checkout")));
  t.true(existsSync(path("project/node_modules/dumpmill/spark/driver.py")));

  path("project/use.mts", TYPED_SCRIPT);
  const types = ["--typeRoots", join(h.root, "node_modules/@types"), "--types", "node"];
  await succeed(
    join(h.root, "node_modules/.bin/tsc"),
    ["--strict", "--module", "nodenext", "--target", "es2023", ...types, "use.mts"],
    options,
  );
  t.deepEqual(JSON.parse(await succeed(process.execPath, ["use.mjs"], options)), [
    11,
    ["Watermill", "Windmill"],
    "B",
    "USAGE",
  ]);

  path("project/use.cjs", 'require("dumpmill").info("wiki.xml").then(({ pages }) => console.log(pages));');
  t.is(await succeed(process.execPath, ["use.cjs"], options), "15\n");
}

test("from the release layout, with no Rust on PATH", async (t) => {
  const path = h.scratch(t);
  await succeed("npm", ["run", "pack:release", "--", path("release")], { cwd: h.root });
  const tarballs = readdirSync(path("release")).map((name) => path(`release/${name}`));
  t.is(tarballs.length, 2);
  const folders = process.env.PATH.split(delimiter).filter(
    (folder) => !["cargo", "rustc"].some((name) => existsSync(join(folder, name))),
  );
  // Rust may share a folder with the few programs that an install needs.
  mkdirSync(path("bin"));
  await succeed("sh", [
    "-c",
    'for name in node npm sh; do ln -s "$(command -v $name)" "$0"; done',
    path("bin"),
  ]);
  const options = await install(path, tarballs, {
    ...cleanEnv,
    PATH: [path("bin"), ...folders].join(delimiter),
  });
  t.false(existsSync(path("project/node_modules/dumpmill/native")));
  await checkInstalled(t, path, options);

  const platform = readdirSync(path("project/node_modules")).find((name) => name.startsWith("dumpmill-"));
  rmSync(path(`project/node_modules/${platform}`), { recursive: true });
  const { code, stderr } = await h.execute(
    path("project/node_modules/.bin/dumpmill"),
    ["info", "wiki.xml"],
    options,
  );
  t.is(code, 1);
  t.regex(stderr, /native binary for .* is missing\n.*install Rust/);
});

test("from npm pack", async (t) => {
  const path = h.scratch(t);
  await succeed("npm", ["pack", "--silent", "--pack-destination", path()], { cwd: h.root });
  await checkInstalled(t, path, await install(path, [path(readdirSync(path())[0])]));
});

test("from a git URL", async (t) => {
  const path = h.scratch(t);
  // The clone compiles its own crates, but need not compile their dependencies again.
  cpSync(join(h.root, "target"), path("target"), {
    recursive: true,
    preserveTimestamps: true,
    filter: (name) => !/[/\\](debug|quick|lint|wasm)$/.test(name),
  });
  const env = { ...cleanEnv, CARGO_TARGET_DIR: path("target") };
  await checkInstalled(t, path, await install(path, [`git+${pathToFileURL(h.root).href}`], env));
});
