// Installs the programs that dumpmill is measured against, each from its own registry, into .cache.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, renameSync } from "node:fs";
import { join, resolve } from "node:path";

/** A path in the folder that holds peers and generated inputs between runs. */
export function cache(name: string): string {
  return resolve(".cache", name);
}

/** A path in the reference data beside the checkout. */
export function shared(name: string): string {
  const path = resolve("../shared", name);
  if (!existsSync(path)) throw new Error(`The benchmark needs ${path}.`);
  return path;
}

/** Runs a step of the preparation, with its output on standard error. */
export function run(command: string, args: string[], cwd?: string): void {
  execFileSync(command, args, { cwd, stdio: ["ignore", 2, 2] });
}

/** A generated input. `make` writes the file or folder at the path it is given, once. */
export function generated(name: string, make: (path: string) => void): string {
  const path = cache(`inputs/${name}`);
  if (!existsSync(path)) {
    mkdirSync(cache("inputs"), { recursive: true });
    make(`${path}.part`);
    renameSync(`${path}.part`, path);
  }
  return path;
}

/** A generated input that a job of dumpmill writes. It is kept, so delete it after a change to its format. */
export function made(name: string, ...job: string[]): string {
  return generated(name, (path) => run(process.execPath, ["bin/dumpmill.js", ...job, "-o", path, "--quiet"]));
}

/** A program from the Debian package of its name: the system's own, or one unpacked without root. */
export function debianProgram(name: string): string {
  if (spawnSync(name, ["--version"]).error === undefined) return name;
  const folder = cache(`debian/${name}`);
  if (!existsSync(join(folder, "usr"))) {
    mkdirSync(folder, { recursive: true });
    run("apt-get", ["download", name], folder);
    run("dpkg", ["-x", ...readdirSync(folder), "."], folder);
  }
  return join(folder, "usr/bin", name);
}

/** The program of a crate. */
export function cargoProgram(name: string, version: string): string {
  const program = cache(`cargo/bin/${name}`);
  if (!existsSync(program)) run("cargo", ["install", name, "--version", version, "--root", cache("cargo")]);
  return program;
}

/** A Python with the packages of test/requirements.txt. */
export function python(): string {
  const program = cache("python/bin/python");
  if (!existsSync(program)) run("python3", ["-m", "venv", cache("python")]);
  run(program, [
    "-m",
    "pip",
    "install",
    "--quiet",
    "--disable-pip-version-check",
    "-r",
    "test/requirements.txt",
  ]);
  return program;
}
