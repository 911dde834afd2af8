// Node takes longer to load a hundred small modules than dumpmill takes to read a small dump, so the
// TypeScript ships as a few bundles. Of zod only the parts in use come along.
import { readFileSync, rmSync } from "node:fs";
import { build } from "esbuild";

const manifest = JSON.parse(readFileSync("package.json", "utf8")) as { dependencies: Record<string, string> };

rmSync("dist", { recursive: true, force: true });
await build({
  entryPoints: { index: "ts/index.ts", cli: "ts/cli/main.ts", "hdf5-worker": "ts/columnar/hdf5-worker.ts" },
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  external: Object.keys(manifest.dependencies).filter((name) => name !== "zod"),
});
