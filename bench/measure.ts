import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { cache, debianProgram } from "./peers.js";

const SCRATCH = cache(`scratch-${process.pid}`);
process.on("exit", () => rmSync(SCRATCH, { recursive: true, force: true }));

/** A path for a command's output. The folder is emptied before each run. */
export function output(name: string): string {
  return join(SCRATCH, name);
}

/** A whole process to time. Its standard output is discarded. */
export interface Contender {
  label: string;
  command: string[];
}

export function dumpmill(label: string, ...args: string[]): Contender {
  return { label, command: [process.execPath, resolve("bin/dumpmill.js"), ...args] };
}

/** A program that uses the API as `dumpmill`, with `args` in `process.argv` from 1. */
export function apiProgram(label: string, source: string, ...args: string[]): Contender {
  const program = `import * as dumpmill from "dumpmill"; ${source}`;
  return { label, command: [process.execPath, "--input-type=module", "--eval", program, ...args] };
}

/** The medians of a contender's runs. */
export interface Figures {
  label: string;
  /** Seconds. */
  wall: number;
  /** Seconds, user and system. */
  cpu: number;
  /** Peak resident megabytes. */
  memory: number;
  /** The fastest and slowest wall time. */
  spread: [number, number];
}

type Sample = Pick<Figures, "wall" | "cpu" | "memory">;

/** Empties the folder of `output`. */
export function clearOutput(): void {
  rmSync(SCRATCH, { recursive: true, force: true });
  mkdirSync(SCRATCH, { recursive: true });
  // One contender's unwritten files must not hold up the next.
  spawnSync("sync");
}

/** Runs a contender once. */
export function sample({ label, command }: Contender): Sample {
  const [time, usage] = [debianProgram("time"), output(".usage")];
  // Extra certificates cost every Node process 50 ms, and nothing here opens a connection.
  const { NODE_EXTRA_CA_CERTS: _, ...env } = process.env;
  const started = performance.now();
  const { status, stderr } = spawnSync(time, ["-o", usage, "-f", "%U %S %M", ...command], {
    env,
    stdio: ["ignore", "ignore", "pipe"],
    maxBuffer: 1 << 30,
  });
  const wall = (performance.now() - started) / 1000;
  if (status !== 0) throw new Error(`${label} failed:\n${stderr.toString().slice(-2000)}`);
  const [user = 0, system = 0, kilobytes = 0] = readFileSync(usage, "utf8").split(" ").map(Number);
  return { wall, cpu: user + system, memory: kilobytes / 1024 };
}

/** Runs the contenders in turn, round after round, so that the machine's noise falls on all alike. */
export function race<Name extends string>(
  title: string,
  contenders: Record<Name, Contender>,
  rounds = 5,
): Record<Name, Figures> {
  const entries = (Object.entries(contenders) as [Name, Contender][]).map(([name, contender]) => ({
    name,
    contender,
    samples: [] as Sample[],
  }));
  for (let round = 0; round < Number(process.env.BENCH_ROUNDS ?? rounds); round++) {
    for (const { contender, samples } of entries) {
      clearOutput();
      samples.push(sample(contender));
    }
  }
  console.log(`\n${title}\n\n| command | wall s | spread | CPU s | peak MB |\n|---|---|---|---|---|`);
  const results = entries.map(({ name, contender: { label }, samples }): [Name, Figures] => {
    const sorted = (key: keyof Sample): number[] => samples.map((each) => each[key]).sort((a, b) => a - b);
    const median = (key: keyof Sample): number => sorted(key)[samples.length >> 1] ?? NaN;
    const spread: [number, number] = [Math.min(...sorted("wall")), Math.max(...sorted("wall"))];
    const figures = { label, wall: median("wall"), cpu: median("cpu"), memory: median("memory"), spread };
    const range = spread.map((seconds) => seconds.toFixed(2)).join("–");
    console.log(
      `| ${label} | ${figures.wall.toFixed(2)} | ${range} | ${figures.cpu.toFixed(2)} | ${figures.memory.toFixed(0)} |`,
    );
    return [name, figures];
  });
  console.log();
  return Object.fromEntries(results) as Record<Name, Figures>;
}

/** Prints a figure beside its target. A miss is reported, and fails nothing. */
export function judge(
  what: string,
  figure: number,
  unit: string,
  target: { atLeast: number } | { atMost: number },
): void {
  const [isMet, bound] =
    "atLeast" in target
      ? [figure >= target.atLeast, `at least ${target.atLeast}`]
      : [figure <= target.atMost, `at most ${target.atMost}`];
  console.log(
    `- ${what}: ${Number(figure.toPrecision(3))}${unit} (target: ${bound}${unit}, ${isMet ? "met" : "MISSED"})`,
  );
}

/** Prints how many times better `ours` is than `peer`, and judges the ratio of wall or CPU time. */
export function compare(ours: Figures, peer: Figures, by: "wall" | "cpu", atLeast: number): void {
  const others = (["wall", "cpu", "memory"] as const).filter((key) => key !== by);
  const aside = others.map((key) => `${key} ${(peer[key] / ours[key]).toFixed(2)}×`).join(", ");
  judge(`${ours.label} against ${peer.label} (${aside}), ${by}`, peer[by] / ours[by], "×", { atLeast });
}
