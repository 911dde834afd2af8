// Node takes longer to load a hundred small modules than dumpmill takes to read a small dump, so the
// TypeScript ships as a few bundles. Of the packages inside them only the parts in use come along.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { setFlagsFromString } from "node:v8";
import { build, type BuildOptions } from "esbuild";
import { BYTECODE_FILE, compile } from "../ts/cli/compiled.js";

const manifest = JSON.parse(readFileSync("package.json", "utf8")) as { dependencies: Record<string, string> };

const BUNDLED = ["commander", "zod"];
const common: BuildOptions = {
  bundle: true,
  platform: "node",
  target: "node20.19",
  external: Object.keys(manifest.dependencies).filter((name) => !BUNDLED.includes(name)),
};

rmSync("dist", { recursive: true, force: true });
await build({
  ...common,
  entryPoints: { index: "ts/index.ts", "hdf5-worker": "ts/columnar/hdf5-worker.ts" },
  outdir: "dist",
  splitting: true,
  format: "esm",
});
// As CommonJS the command line starts without Node's module loader, and loads less of Node's own modules.
await build({
  ...common,
  entryPoints: ["ts/cli/main.ts"],
  outfile: "dist/cli.cjs",
  format: "cjs",
  supported: { "dynamic-import": false },
  define: { "import.meta.url": "bundleUrl" },
  banner: { js: '"use strict";\nconst bundleUrl = require("node:url").pathToFileURL(__filename).href;' },
});
await build({ ...common, entryPoints: ["ts/cli/launch.ts"], outfile: "dist/launch.cjs", format: "cjs" });

// Every function is compiled now. The flag goes back first, since V8 refuses bytecode saved under other flags.
setFlagsFromString("--no-lazy");
const script = compile(readFileSync("dist/cli.cjs", "utf8"), resolve("dist/cli.cjs"));
setFlagsFromString("--lazy");
writeFileSync(`dist/${BYTECODE_FILE}`, script.createCachedData());
