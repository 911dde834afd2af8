import { mkdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import test from "ava";
import { terms } from "dumpmill";
import { cli, digests, dumpmill, dumpXml, python, pythonTest, scratch, seeded } from "./helpers.js";
import { jsonLines, randomDocuments, readRows } from "./terms-helpers.js";

const DOCUMENTS = randomDocuments(seeded(2), 60).map((each) => ({
  ...each,
  text: `${each.text}, "quoted"; café\n\nend`,
}));

function csv(delimiter, lineBreak, header = ["id", "title", "text"]) {
  const cells = ({ id, title, text }) => [id, title, `"${text.replaceAll('"', '""')}"`];
  return [header, ...DOCUMENTS.map(cells)].map((row) => row.join(delimiter) + lineBreak).join("");
}

let runs = 0;
async function outputOf(path, inputs, options) {
  const output = path(`out-${runs++}`);
  await terms(inputs, { output, ...options });
  return digests(output);
}

test("the same documents give the same files in any form", async (t) => {
  const path = scratch(t);
  const expected = await outputOf(path, path("plain.jsonl", jsonLines(DOCUMENTS)));
  const renamed = DOCUMENTS.map(({ id, title, text }) => ({
    extra: { text: [1] },
    body: text,
    name: title,
    id,
  }));
  const dump = path("dump.xml", dumpXml(DOCUMENTS));
  await dumpmill(["repack", dump, "-o", path("repacked.parquet")]);
  await dumpmill(["text", dump, "-o", path("text.parquet")]);
  const forms = [
    [path("renamed.ndjson", jsonLines(renamed)), { textField: "body", titleField: "name" }],
    [path("windows.jsonl", `\uFEFF${jsonLines(DOCUMENTS).replaceAll("\n", "\r\n\r\n")}`)],
    [path("no-extension", gzipSync(jsonLines(DOCUMENTS).trimEnd()))],
    [[path("a.jsonl", jsonLines(DOCUMENTS.slice(0, 9))), path("b.jsonl", jsonLines(DOCUMENTS.slice(9)))]],
    [path("plain.csv", csv(",", "\n"))],
    [
      path(
        "excel.csv",
        `\uFEFFsep=;\r\nMy corpus;;\r\n${csv(";", "\r\n", ["ID", "Title", " Text"])}  \r\n;;\r\n`,
      ),
    ],
    [path("utf16.tsv", Buffer.from(`\uFEFF${csv("\t", "\r\n")}`, "utf16le"))],
    [path("named.txt", csv(",", "\n")), { inputFormat: "csv" }],
    [dump],
    [path("repacked.parquet")],
    [path("text.parquet")],
  ];
  for (const [inputs, options] of forms)
    t.deepEqual(await outputOf(path, inputs, options), expected, JSON.stringify(inputs));
  for (const [index, input] of [jsonLines(DOCUMENTS), readFileSync(dump)].entries()) {
    await dumpmill(["terms", "-", "-o", path(`piped-${index}`)], { input });
    t.deepEqual(digests(path(`piped-${index}`)), expected);
  }
});

test("a folder of text files, or a file of lines", async (t) => {
  const path = scratch(t);
  mkdirSync(path("corpus/birds"), { recursive: true });
  const files = {
    "10.txt": "owl fox",
    "2.txt.gz": gzipSync("owl emu"),
    "birds/1234": "owl\nowl",
    "z.png": "\0",
  };
  for (const [name, content] of Object.entries(files)) path(`corpus/${name}`, content);
  const options = { minDf: 1, matrixFormat: "libsvm" };
  const report = await terms(path("corpus"), { output: path("files"), ...options });
  t.deepEqual(readRows(path("files"), "counts"), [{ owl: 1, emu: 1 }, { owl: 1, fox: 1 }, { owl: 2 }]);
  t.deepEqual(report.ignoredInputs, [path("corpus/z.png")]);
  await terms(path("lines.txt", "owl\n\nemu\n"), { output: path("lines"), inputFormat: "lines", ...options });
  t.deepEqual(readRows(path("lines"), "counts"), [{ owl: 1 }, {}, { emu: 1 }]);
});

test("notes beside the data are listed, and not read", async (t) => {
  const path = scratch(t);
  for (const [name, content] of [
    ["part.jsonl", jsonLines(DOCUMENTS)],
    ["dump.xml", dumpXml(DOCUMENTS)],
  ]) {
    mkdirSync(path(`${name}-folder`));
    path(`${name}-folder/${name}`, content);
    const notes = path(`${name}-folder/README.txt`, "about");
    const report = await terms(path(`${name}-folder`), { output: path(`${name}-out`) });
    t.deepEqual([report.terms.documents, report.ignoredInputs, report.inputs.length], [60, [notes], 1]);
  }
});

pythonTest("Parquet from pandas, with nulls, text ids and many row groups", async (t) => {
  const path = scratch(t);
  const documents = [...DOCUMENTS, { title: null, text: null }].map((each, index) => ({
    ...each,
    id: `d${index}`,
  }));
  const input = path("in.jsonl", jsonLines(documents));
  const convert = `import sys, pandas as pd
pd.read_json(sys.argv[1], lines=True).to_parquet(sys.argv[2], row_group_size=7); print(0)`;
  await python(convert, input, path("in.parquet"));
  t.deepEqual(await outputOf(path, path("in.parquet"), { taskSize: "4KB" }), await outputOf(path, input));
  await t.throwsAsync(outputOf(path, path("in.parquet"), { textField: "body" }), {
    message: /no column "body".*"id", "title", "text"/s,
  });
});

test("a bad record stops the run at its line, or is skipped and listed", async (t) => {
  const good = jsonLines(DOCUMENTS);
  const faults = [
    ["cut.jsonl", `${good}{"text": "owl\n${good}`, /line 61: the JSON cannot be read/],
    ["field.jsonl", `${good}{"body": "owl"}\n${good}`, /line 61: there is no field "text"/],
    ["type.jsonl", `${good}{"text": ["owl"]}\n${good}`, /line 61: .*expected the text as a string/],
    [
      "latin.jsonl",
      Buffer.concat([good, [0xe9, 10], good].map((part) => Buffer.from(part))),
      /line 61: .*UTF-8/,
    ],
    [
      "cells.csv",
      `text\n${"owl\n".repeat(60)}owl, emu\n${"owl\n".repeat(60)}`,
      /line 62: the row has 2 cells/,
    ],
  ];
  for (const [name, content, message] of faults) {
    const path = scratch(t);
    const run = (options) => terms(path(name, content), { output: path("out"), taskSize: "9KB", ...options });
    await t.throwsAsync(run(), { message });
    const { skipped, terms: summary } = await run({ onError: "skip" });
    t.deepEqual([skipped.count, summary.documents], [1, 120]);
  }
});

test("the wrong kind of input is refused with a remedy", async (t) => {
  const path = scratch(t);
  const refusals = [
    [[path("a.csv", "id,body\n1,owl\n")], 1, /--text-field\. The columns are: "id", "body"/],
    [[path("a.json", JSON.stringify(DOCUMENTS, null, 2))], 1, /not JSON Lines/],
    [[path("a.jsonl", jsonLines(DOCUMENTS)), "--title-field", "name"], 1, /no field "name"/],
    [[path("a.jsonl"), path("a.xml", dumpXml(DOCUMENTS))], 2, /a\.jsonl is not a dump/],
    [[path("a.jsonl"), "--namespaces", "0"], 2, /--namespaces is for dumps/],
    [["-"], 2, /--input-format/],
  ];
  for (const [args, expected, message] of refusals) {
    const { code, stderr } = await cli(["terms", ...args, "-o", path("out")], { input: "owl" });
    t.is(code, expected);
    t.regex(stderr, message);
  }
});

test("half a surrogate pair does not cost its document", async (t) => {
  const path = scratch(t);
  const input = path("in.jsonl", '{"text": "owl \\ud83d emu", "title": "\\udc00"}');
  await terms(input, { output: path("out"), minDf: 1, matrixFormat: "libsvm" });
  t.deepEqual(readRows(path("out"), "counts"), [{ owl: 1, emu: 1 }]);
});

test("--limit and --sample choose the same documents from a dump and from its text", async (t) => {
  const path = scratch(t);
  const [lines, dump] = [path("in.jsonl", jsonLines(DOCUMENTS)), path("in.xml", dumpXml(DOCUMENTS))];
  const first = await outputOf(path, path("first.jsonl", jsonLines(DOCUMENTS.slice(0, 7))));
  for (const input of [lines, dump]) t.deepEqual(await outputOf(path, input, { limit: 7 }), first);
  const sampled = await outputOf(path, lines, { sample: 0.5 });
  t.deepEqual(await outputOf(path, dump, { sample: 0.5 }), sampled);
  t.notDeepEqual(await outputOf(path, lines, { sample: 0.5, seed: 1 }), sampled);
});
