import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { apiProgram, compare, type Contender, dumpmill, judge, output, race } from "../measure.js";
import { cache, generated, run } from "../peers.js";
import { indexedHdt, triplesInput } from "../rdf-inputs.js";

const MILLIONS = 5;
const LOOK_UPS = 20_000;
const SAME_AS = "http://www.w3.org/2002/07/owl#sameAs";

run("bash", [".ci/install-hdt"]);
const crate = (...args: string[]): Contender => ({
  label: "hdt crate 0.7.3",
  command: [cache("hdt-crate/bin/hdt-crate-peer"), ...args],
});
const classPath = `${cache("hdt-java")}:${cache("hdt-java/lib/*")}`;
const input = triplesInput(MILLIONS);
const build = ["hdt", "build", input, "-o", output("a.hdt"), "--memory", "512MB"];

const built = race(
  `Building ${MILLIONS} million triples`,
  {
    ours: dumpmill("hdt build", ...build),
    indexed: dumpmill("hdt build --index", ...build, "--index"),
    crate: crate("build", input, output("a.hdt")),
    java: {
      label: "hdt-java 3.0.10",
      command: ["java", "-Xmx8g", "-cp", classPath, "HdtJava", "build", input, output("a.hdt")],
    },
  },
  3,
);
compare(built.ours, built.java, "cpu", 6);
compare(built.ours, built.crate, "cpu", 2);
judge("triples per CPU second", (MILLIONS * 1e6) / built.ours.cpu, "", { atLeast: 690_000 });
judge("peak memory with the index", built.indexed.memory, " MB", { atMost: 512 + 150 });

const file = indexedHdt(MILLIONS);

/** A file of patterns as the crate's driver reads them: stored terms, each followed by a NUL. */
const patternFile = (name: string, patterns: () => string[][]): string =>
  generated(`rdf-${MILLIONS}m-${name}.patterns`, (path) => {
    writeFileSync(
      path,
      patterns()
        .flat()
        .map((term) => `${term}\0`)
        .join(""),
    );
  });

const subject = "http://dbpedia.org/resource/100_Mile_House_Airport";
const queries = {
  dump: [dumpmill("hdt dump", "hdt", "dump", file), crate("dump", file)],
  "S??": [
    dumpmill("hdt search", "hdt", "search", file, `<${subject}> ? ?`),
    crate(
      "search",
      file,
      patternFile("subject", () => [[subject, "", ""]]),
    ),
  ],
  "?P?": [
    dumpmill("hdt search", "hdt", "search", file, `? <${SAME_AS}> ?`),
    crate(
      "search",
      file,
      patternFile("predicate", () => [["", SAME_AS, ""]]),
    ),
  ],
} satisfies Record<string, [Contender, Contender]>;
for (const [name, [ours, peer]] of Object.entries(queries)) {
  const figures = race(`${name}, in a new process`, { ours, peer }, 3);
  compare(figures.ours, figures.peer, "cpu", 1);
}

const lookUps = patternFile("look-ups", () => {
  const search = ["bin/dumpmill.js", "hdt", "search", file, `? <${SAME_AS}> ?`];
  const lines = execFileSync(process.execPath, search, { maxBuffer: 1 << 30 })
    .toString()
    .split("\n");
  const step = Math.floor(lines.length / (LOOK_UPS / 2));
  return lines
    .filter((line, number) => number % step === 0 && line !== "" && !line.includes("\\"))
    .map((line) => line.slice(1, -3).split("> <"))
    .flatMap(([from = "", , to = ""]) => [
      [from, "", ""],
      ["", SAME_AS, to],
    ]);
});
const lookUp = `import { readFileSync } from "node:fs";
  const file = await dumpmill.openHdt(process.argv[1]);
  const terms = readFileSync(process.argv[2], "utf8").split("\\0").map((term) => (term ? "<" + term + ">" : "?"));
  for (let at = 0; at + 3 < terms.length; at += 3) Array.from(file.search(terms.slice(at, at + 3).join(" ")));`;
const count = (readFileSync(lookUps, "utf8").split("\0").length - 1) / 3;
const looked = race(
  `Opening, and ${count} look-ups by subject or by predicate and object`,
  { ours: apiProgram("openHdt", lookUp, file, lookUps), peer: crate("search", file, lookUps) },
  3,
);
compare(looked.ours, looked.peer, "cpu", 1);
