import { readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { type Contender, dumpmill, output } from "./measure.js";
import { generated, python, run, shared } from "./peers.js";

const interpreter = python();

/** Synthetic CIKM Cup 2016 input, of about 100 MB for each unit of `scale`. */
export function cikm(scale: number): { path: string; megabytes: number } {
  const path = generated(`cikm-${scale}`, (to) =>
    run(interpreter, [shared("tools/make-cikm"), to, String(scale)]),
  );
  const bytes = readdirSync(path).reduce((sum, name) => sum + statSync(join(path, name)).size, 0);
  return { path, megabytes: bytes / 1e6 };
}

export function encode(label: string, input: string, ...options: string[]): Contender {
  return dumpmill(label, "encode", input, "-o", output("tables"), "--preset", "cikm2016", ...options);
}

export function duckdb(input: string): Contender {
  return {
    label: "DuckDB 2.0 from Python, to Parquet",
    command: [interpreter, resolve("bench/encode-duckdb.py"), input, output("tables")],
  };
}
