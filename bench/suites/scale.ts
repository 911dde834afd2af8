// Each job at ten times its benchmark's size, under a hard limit on memory, and what that says of more cores.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { cikm } from "../encode-inputs.js";
import { generatedWiki } from "../generated-wiki.js";
import { clearOutput, dumpmill, judge, output, sample } from "../measure.js";
import { triplesInput } from "../rdf-inputs.js";
import { tenTimes } from "../wiki-inputs.js";

const BUDGET_MB = 512;
const RESIDENT_MB = BUDGET_MB + 150;
/** The kernel's limit also counts what is reserved and never touched, such as most of each thread's stack. */
const CAP_MB = 1024;
const CLUSTER_CORES = 20 * 16;

const jobs: Record<string, string[]> = {
  "build, 1.1 GB of XML as bzip2": ["build", tenTimes()],
  "text, the same": ["text", tenTimes()],
  "terms, the same": ["terms", tenTimes()],
  "datapack, a generated wiki of 2 GB": ["datapack", generatedWiki(2000)],
  "hdt build, 50 million triples": ["hdt", "build", triplesInput(50)],
  "encode, 1 GB": ["encode", cikm(10).path, "--preset", "cikm2016"],
};

/** Seconds in which a core has had nothing to do: with no work in sight, or waiting for the disk. */
function unusedSeconds(): { idle: number; waiting: number } {
  const [, , , , idle, waiting] = readFileSync("/proc/stat", "utf8").split(/ +/, 6).map(Number);
  return { idle: (idle ?? NaN) / 100, waiting: (waiting ?? NaN) / 100 };
}

type Measured = ReturnType<typeof sample> & { disk: number; unused: ReturnType<typeof unusedSeconds> };

/** Runs a job that the kernel refuses any memory beyond the cap, while `du` watches its work folder. */
async function measure(label: string, args: string[]): Promise<Measured> {
  clearOutput();
  const watch = 'while :; do du -sm "$0" 2>/dev/null; sleep 0.5; done > "$1"';
  const watcher = spawn("sh", ["-c", watch, output("work"), output("disk")], { stdio: "ignore" });
  const { command } = dumpmill(
    label,
    ...args,
    "-o",
    output("out"),
    "--work-dir",
    output("work"),
    "--memory",
    `${BUDGET_MB}MB`,
  );
  try {
    const before = unusedSeconds();
    const figures = sample({ label, command: ["prlimit", `--data=${CAP_MB << 20}`, ...command] });
    const after = unusedSeconds();
    const unused = { idle: after.idle - before.idle, waiting: after.waiting - before.waiting };
    const sizes = readFileSync(output("disk"), "utf8").match(/^\d+/gm) ?? [];
    return { ...figures, unused, disk: Math.max(0, ...sizes.map(Number)) };
  } finally {
    watcher.kill();
    await once(watcher, "close");
  }
}

const cores = availableParallelism();
const results: { label: string; speedUp: number; memory: number }[] = [];
console.log(`\nWith --memory ${BUDGET_MB}MB, under a hard cap of ${CAP_MB} MB. Each range runs from counting only
the cores' idle time as serial to counting their waits for the disk too. The last three columns are estimates.

| job | wall s | CPU s | peak MB | temporary MB | serial share | 16 cores | 64 cores | 20 nodes of 16 |
|---|---|---|---|---|---|---|---|---|`);
for (const [label, args] of Object.entries(jobs)) {
  const { wall, cpu, memory, disk, unused } = await measure(label, args);
  // While one core does serial work, all the others are unused.
  const shares = [unused.idle, unused.idle + unused.waiting].map((seconds) => seconds / (cores - 1) / cpu);
  const speedUps = (count: number): number[] => shares.map((serial) => 1 / (serial + (1 - serial) / count));
  const cells = [
    label,
    wall.toFixed(1),
    cpu.toFixed(1),
    memory.toFixed(0),
    disk,
    `${shares.map((serial) => (100 * serial).toFixed(1)).join("–")}%`,
    ...[16, 64, CLUSTER_CORES].map((count) => `${speedUps(count).map(Math.round).reverse().join("–")}×`),
  ];
  console.log(`| ${cells.join(" | ")} |`);
  results.push({ label, speedUp: Math.min(...speedUps(16)), memory });
}
console.log();
judge("the highest peak", Math.max(...results.map(({ memory }) => memory)), " MB", { atMost: RESIDENT_MB });
for (const { label, speedUp } of results)
  judge(`${label}: the lower estimate for 16 cores`, speedUp, "×", { atLeast: 12 });
