// `npm run bench` runs every suite in suites/, and `npm run bench -- text hdt` those named.
import { readdirSync } from "node:fs";
import { availableParallelism, cpus, totalmem } from "node:os";

const all = readdirSync(new URL("suites", import.meta.url)).map((file) => file.replace(/\.ts$/, ""));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : all;
const unknown = chosen.find((name) => !all.includes(name));
if (unknown) throw new Error(`There is no suite "${unknown}". The suites are: ${all.join(", ")}.`);

const memory = Math.round(totalmem() / 2 ** 30);
console.log(
  `${availableParallelism()} cores (${cpus()[0]?.model}, ${process.arch}), ${memory} GB, Node ${process.version}`,
);
for (const name of chosen) {
  console.log(`\n## ${name}`);
  await import(`./suites/${name}.ts`);
}
