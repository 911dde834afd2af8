// `npm start`: builds the example wiki, and shows the start of each thing that it made.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

const OUTPUT = "example-output";
const WIDTH = 160;

function dumpmill(...args: string[]): void {
  console.log(`\n$ dumpmill ${args.join(" ")}`);
  execFileSync(process.execPath, ["bin/dumpmill.js", ...args], { stdio: "inherit" });
}

function showStart(name: string, lines: number): void {
  console.log(`\n${join(OUTPUT, name)} begins:`);
  for (const line of readFileSync(join(OUTPUT, name), "utf8").split("\n", lines)) {
    console.log(`  ${line.length > WIDTH ? `${line.slice(0, WIDTH)}…` : line}`);
  }
}

dumpmill("build", "examples/wiki.xml", "-o", OUTPUT, "--force");
console.log(`\n${OUTPUT} holds:`);
for (const name of readdirSync(OUTPUT, { recursive: true, encoding: "utf8" }).sort()) {
  const found = statSync(join(OUTPUT, name));
  if (found.isFile()) console.log(`  ${String(found.size).padStart(7)} bytes  ${name}`);
}
showStart("text.jsonl", 3);
showStart("datapack/alias-entity-counts.tsv", 5);
showStart("terms/vocabulary.tsv", 5);
dumpmill("link", OUTPUT, "mill");
console.log(`\nOpen ${join(OUTPUT, "report.html")} to see the report.`);
