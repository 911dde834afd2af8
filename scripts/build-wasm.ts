// Builds wasm/index.js. It takes Rust's own wasm32 target if that is installed, and otherwise a toolchain
// from conda-forge, which it keeps in .cache.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { build } from "esbuild";

const TARGET = "wasm32-unknown-unknown";
const TARGET_DIR = "target/wasm";
const CONDA_RUST_VERSION = "1.96.0";

/** The environment of a cargo that has the target. */
function toolchain(): NodeJS.ProcessEnv {
  const libraries = execFileSync("rustc", ["--print", "target-libdir", "--target", TARGET], {
    encoding: "utf8",
  });
  if (existsSync(libraries.trim())) return process.env;
  const prefix = resolve(".cache/wasm-rust");
  if (!existsSync(join(prefix, "lib/rustlib", TARGET))) {
    const packages = ["rust", `rust-std-${TARGET}`].map((name) => `${name}=${CONDA_RUST_VERSION}`);
    const { status } = spawnSync(
      "micromamba",
      ["create", "-qy", "-p", prefix, "-c", "conda-forge", ...packages],
      { stdio: "inherit" },
    );
    if (status !== 0)
      throw new Error(`Rust lacks the target: run \`rustup target add ${TARGET}\`, or install micromamba.`);
  }
  return { ...process.env, PATH: join(prefix, "bin") + delimiter + process.env.PATH };
}

const cargo = [
  "build",
  "--release",
  "--package",
  "dumpmill-wasm",
  "--target",
  TARGET,
  "--target-dir",
  TARGET_DIR,
];
execFileSync("cargo", cargo, { env: toolchain(), stdio: "inherit" });
await build({
  entryPoints: ["ts/wasm.ts"],
  outfile: "wasm/index.js",
  bundle: true,
  minify: true,
  format: "esm",
  platform: "browser",
  target: "es2022",
  alias: { "parser.wasm": `./${TARGET_DIR}/${TARGET}/release/dumpmill_wasm.wasm` },
  loader: { ".wasm": "binary" },
});
