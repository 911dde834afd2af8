// One command of each job, on an input large enough for several tasks, for the tests that all jobs must pass.
import { randomCikm, writeFolder } from "./encode-helpers.js";
import * as h from "./helpers.js";
import { randomStatements, toNTriples } from "./rdf.js";
import { jsonLines, randomDocuments } from "./terms-helpers.js";

/** `input` writes the job's input with a scratch function and gives its path. `output` is a name in a folder. */
const wiki = (path) => path("wiki.xml", h.dumpXml(h.randomPages(20, 600, 300)));

export const SAMPLE_JOBS = {
  text: { command: ["text"], input: wiki, output: "text.jsonl.gz", options: ["--fields", "links"] },
  build: { command: ["build"], input: wiki, output: "built", options: [] },
  datapack: { command: ["datapack"], input: wiki, output: "pack", options: ["--title-aliases"] },
  terms: {
    command: ["terms"],
    input: (path) => path("corpus.jsonl", jsonLines(randomDocuments(h.seeded(22), 3000))),
    output: "terms",
    options: [],
  },
  encode: {
    command: ["encode"],
    input: (path) => writeFolder(path, "cikm", randomCikm(22, 1500)),
    output: "tables",
    options: ["--preset", "cikm2016", "--format", "hdf5,parquet"],
  },
  hdt: {
    command: ["hdt", "build"],
    input: (path) => path("data.nt", toNTriples(randomStatements(21, 6000))),
    output: "data.hdt",
    options: ["--index"],
  },
};

/** Writes a job's input, and gives a function from an output folder's name to the job's arguments. */
export function prepare({ command, input, output, options }, path, taskSize = "300KB") {
  const written = input(path);
  return (folder) => [
    ...command,
    written,
    "-o",
    path(`${folder}/${output}`),
    "--task-size",
    taskSize,
    ...options,
  ];
}
