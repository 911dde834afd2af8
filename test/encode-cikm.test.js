import { readdirSync } from "node:fs";
import { gzipSync } from "node:zlib";
import test from "ava";
import { encode } from "dumpmill";
import { AS_TSV, encodeFiles, randomCikm, readTsvs, rowsOf, writeFolder } from "./encode-helpers.js";
import * as h from "./helpers.js";

const preset = "cikm2016";
const example = h.shared("encode/cikm-example/input");

/** The original's tables, with the two series that it wrote the wrong way round put right. */
function expected() {
  const tables = readTsvs(h.shared("encode/cikm-example/expected"));
  for (const name of ["data.domains", "data.queries"])
    tables[name] = tables[name].replace(/^(\d+)\t(\d+)$/gm, "$2\t$1");
  return tables;
}

const READ_HDF5 = `${AS_TSV}
import h5py
tables, types, raw = {}, {}, {}
for name in ["data", "hashes"]:
    path = f"{sys.argv[1]}/{name}.hdf5"
    with h5py.File(path) as file:
        raw |= {f"{name}.{key}": {part: len(group[part][()]) for part in group} for key, group in file.items()}
        keys = list(file)
    for key in keys:
        table = pandas.read_hdf(path, key)
        tables[f"{name}.{key}"] = as_tsv(table)
        types[key] = str(table.dtype) if isinstance(table, pandas.Series) else " ".join(map(str, table.dtypes))
print(json.dumps({"tables": tables, "types": types, "raw": raw}))`;

/** The tables by the data set's own rules, written plainly. */
function model(files) {
  const lines = (name) =>
    files[name]
      .split("\n")
      .map((line) => line.trim())
      .filter(Boolean);
  const records = lines("facts.json").map((line) => JSON.parse(line));
  let groups = [];
  for (const pair of lines("train.csv")
    .map((line) => line.split(","))
    .filter(([, second]) => second)) {
    const touched = groups.filter((group) => pair.some((user) => group.includes(user)));
    groups = [
      ...groups.filter((group) => !touched.includes(group)),
      [...new Set([...pair, ...touched.flat()])].sort(),
    ];
  }
  groups.sort((a, b) => b.length - a.length || (a[0] < b[0] ? -1 : 1));
  const users = [...new Set([...groups.flat(), ...records.map(({ uid }) => uid).sort()])];
  const tokens = new Map([["", 0]]);
  const id = (token) => tokens.get(token) ?? tokens.set(token, tokens.size).size - 1;
  const tables = { queries: [], domains: [], paths: [], titles: [] };
  for (const [fid, url] of lines("urls.csv").map((line) => line.split(","))) {
    const [path, query] = url.split("?");
    const [domain, ...segments] = path.split("/");
    if (query !== undefined) tables.queries.push(`${id(query)}`);
    tables.domains.push(`${id(domain)}`);
    tables.paths.push(...segments.map((segment, pos) => `${fid}|${pos}|${id(segment)}`));
  }
  for (const [fid, title] of lines("titles.csv").map((line) => line.split(","))) {
    tables.titles.push(...title.split(" ").map((word, pos) => `${fid}|${pos}|${id(word)}`));
  }
  const groupOf = (user) => groups.find((group) => group.includes(user));
  return {
    ...tables,
    groups: users.map((user) => `${users.indexOf(groupOf(user)?.[0] ?? user)}|${groupOf(user) ? 1 : 0}`),
    facts: records.flatMap(({ uid, facts }) =>
      facts.map(({ fid, ts }) => `${users.indexOf(uid)}|${fid}|${ts > 1e13 ? Math.trunc(ts / 1000) : ts}`),
    ),
    touserhash: users,
    tohash: [...tokens.keys()],
  };
}

h.sharedTest("the preset gives the original's tables as TSV", async (t) => {
  const path = h.scratch(t);
  const report = await encode(example, { output: path("out"), preset, format: "tsv" });
  t.deepEqual(readTsvs(path("out")), expected());
  t.deepEqual(report.tables.facts.timestamps, { ts: { ms: 19, us: 3 } });
  t.deepEqual(report.dictionaries.users.groups, { count: 5, members: 14, largest: 4 });
});

for (const options of [[], ["--compress"]]) {
  h.sharedTest(`pandas and h5py read the original's tables from HDF5 ${options.join()}`, async (t) => {
    const path = h.scratch(t);
    await h.dumpmill(["encode", example, "-o", path("out"), "--preset", preset, ...options]);
    const { tables, types, raw } = await h.python(READ_HDF5, path("out"));
    t.deepEqual(tables, expected());
    t.like(types, {
      groups: "int64 int64",
      facts: "int32 int32 int64",
      domains: "int32",
      paths: "int32 int32 int32",
      hashes: "int64",
    });
    t.deepEqual(raw["hashes.tohash"], { index: 15, values: 15 });
    t.deepEqual(readdirSync(path()), ["out"]);
    t.deepEqual(Object.keys(h.digests(path("out"))), [
      "data.hdf5",
      "dictionaries/tokens.dict",
      "dictionaries/users.dict",
      "hashes.hdf5",
    ]);
  });
}

test("random input gives the tables that the rules do, in tasks of any size", async (t) => {
  for (const [seed, taskSize] of [
    [1, undefined],
    [2, "3KB"],
    [3, "20KB"],
  ]) {
    const files = randomCikm(seed, 200);
    const { tables } = await encodeFiles(t, files, { preset, taskSize });
    const byKey = Object.entries(tables).map(([name, tsv]) => [name.split(".")[1], rowsOf(tsv)]);
    t.like(Object.fromEntries(byKey), model(files));
  }
});

h.pythonTest(
  "every format has the same bytes at any threads, memory and task size, and the same values",
  async (t) => {
    const path = h.scratch(t);
    const files = randomCikm(4, 20_000);
    const input = writeFolder(path, "in", files);
    const { "urls.csv": urls, ...others } = files;
    const packed = writeFolder(path, "packed", { ...others, "urls.csv.gz": gzipSync(urls, { level: 1 }) });
    const format = ["hdf5", "parquet", "tsv"];
    await encode(input, { output: path("a"), preset, format });
    await encode(input, { output: path("b"), preset, format, threads: 3, taskSize: "700KB" });
    await encode(packed, { output: path("c"), preset, format, threads: 1, memory: "16MB" });
    t.deepEqual(h.digests(path("b")), h.digests(path("a")));
    t.deepEqual(h.digests(path("c")), h.digests(path("a")));
    const compare = `
import glob, json, sys, pandas
same = {}
for tsv in glob.glob(f"{sys.argv[1]}/*.tsv"):
    file, key, _ = tsv.split("/")[-1].split(".")
    text = pandas.read_csv(tsv, sep="\\t", dtype=str, keep_default_na=False)
    hdf5 = pandas.read_hdf(f"{sys.argv[1]}/{file}.hdf5", key).reset_index()
    parquet = pandas.read_parquet(tsv.replace(".tsv", ".parquet"))
    parquet = parquet if "index" in parquet else parquet.reset_index()
    same[key] = [bool((other.iloc[:, at].to_numpy().astype("U") == text.iloc[:, at].to_numpy()).all())
                 for other in [hdf5, parquet] for at in range(text.shape[1])]
print(json.dumps(same))`;
    const same = await h.python(compare, path("a"));
    t.is(Object.keys(same).length, 10);
    t.false(Object.values(same).flat().includes(false));
  },
);

test("groups are connected components, whichever way round the pairs are", async (t) => {
  const files = {
    "train.csv": "a,c\nb,c\ny,x\nx,y\nlone,\n",
    "facts.json": '{"uid":"k","facts":[]}',
    "urls.csv": "",
    "titles.csv": "",
  };
  const { tables, rows, report } = await encodeFiles(t, files, { preset });
  t.deepEqual(rowsOf(tables["hashes.touserhash"]), ["a", "b", "c", "x", "y", "k"]);
  t.deepEqual(rows("groups"), ["0|1", "0|1", "0|1", "3|1", "3|1", "5|0"]);
  t.deepEqual(report.dictionaries.users.pairs, { rows: 4, dropped: 1 });
});

test("--print-config prints a config that gives the preset's output", async (t) => {
  const path = h.scratch(t);
  const input = writeFolder(path, "in", randomCikm(5, 40));
  const { stdout } = await h.dumpmill(["encode", "--preset", preset, "--print-config"]);
  await encode(input, { output: path("a"), preset, format: "tsv" });
  await h.dumpmill(["encode", input, "-o", path("b"), "--config", path("c.json", stdout), "--format", "tsv"]);
  t.deepEqual(h.digests(path("b")), h.digests(path("a")));
});

const clean = { ...randomCikm(6, 40) };
clean["titles.csv"] += "7,hello, world\n";
const eachCsv = (change) =>
  Object.fromEntries(
    Object.entries(clean).map(([name, text]) => [name, name.endsWith(".csv") ? change(text) : text]),
  );
const eachFile = (change) =>
  Object.fromEntries(Object.entries(clean).map(([name, text]) => [name, change(text)]));
const eachRow = (spell) => eachCsv((text) => text.replace(/^([^,\n]*),(.*)$/gm, (_, a, b) => spell(a, b)));

const SAVED = {
  "a byte-order mark": eachFile((text) => `\uFEFF${text}`),
  CRLF: eachFile((text) => text.replaceAll("\n", "\r\n")),
  "carriage returns alone": eachCsv((text) => text.replaceAll("\n", "\r")),
  "UTF-16": eachFile((text) => Buffer.from(`\uFEFF${text}`, "utf16le")),
  "blank lines": eachFile((text) => `\n${text.replaceAll("\n", "\n \n\n")}`),
  "no last line break": eachFile((text) => text.slice(0, -1)),
  "quoted fields": eachRow((a, b) => `"${a}","${b}"`),
  "a space after each delimiter": eachRow((a, b) => `${a}, ${b}`),
  semicolons: eachRow((a, b) => `${a};${b}`),
  tabs: eachRow((a, b) => `${a}\t${b}`),
  "Excel's sep= line": Object.fromEntries(
    Object.entries(eachRow((a, b) => `${a};${b}`)).map(([name, text]) => [
      name,
      name.endsWith("csv") ? `sep=;\n${text}` : text,
    ]),
  ),
  "empty columns and rows": eachCsv((text) => `${text.replaceAll("\n", ",,\n")},,,\n`),
  "headers of the columns' own names": {
    ...clean,
    "urls.csv": `FID,URL\n${clean["urls.csv"]}`,
    "train.csv": `uid1,uid2\n${clean["train.csv"]}`,
  },
};

for (const [name, files] of Object.entries(SAVED)) {
  test(`files with ${name} give the clean files' tables`, async (t) => {
    const [found, wanted] = await Promise.all(
      [files, clean].map((each) => encodeFiles(t, each, { preset, taskSize: "5KB" })),
    );
    t.deepEqual(found.tables, wanted.tables);
    t.true(rowsOf(found.tables["hashes.tohash"]).includes("hello,"));
  });
}

const BAD = [
  ["train.csv", (text) => `device,other device\n${text}`, "line 1", /looks like a header/],
  [
    "urls.csv",
    (text) => `page,address\n${text}`,
    "line 1",
    /"page" is not a whole number[^]*header or a title/,
  ],
  ["titles.csv", (text) => `Titles of June\n${text}`, "line 1", /1 field instead of 2[^]*header or a title/],
  ["urls.csv", (text) => `${text}\n2147483648,a\n`, "line 202", /2147483648 overflows int32/],
  ["urls.csv", (text) => Buffer.from(`${text}9,caf\xE9\n`, "latin1"), "line 201", /not valid UTF-8/],
  ["titles.csv", (text) => `${text}9,"never closed\n10,a\n`, "line 122", /quote/],
  ["train.csv", (text) => `${text}a,b,c\n`, "line 11", /3 fields instead of 2/],
  ["facts.json", (text) => text.slice(0, -9), "line 40", /not valid JSON/],
  ["facts.json", (text) => `${text}{"facts":[]}`, "line 41", /uid: the record has no such field/],
  [
    "facts.json",
    (text) => `${text}{"uid":"a","facts":[{"fid":1,"ts":"23/04/2016"}]}`,
    "line 41",
    /ISO 8601[^]*dateFormat/,
  ],
  [
    "facts.json",
    (text) => `${text}{"uid":"a","facts":[{"fid":9223372036854775808,"ts":1}]}`,
    "line 41",
    /overflows int64/,
  ],
];

for (const [name, change, position, message] of BAD) {
  test(["a bad line stops the run:", name, position, message].join(" "), async (t) => {
    const error = await t.throwsAsync(
      encodeFiles(t, { ...clean, [name]: change(clean[name]) }, { preset, taskSize: "4KB" }),
      { message },
    );
    t.true(error.file.endsWith(name));
    t.is(error.position, position);
  });
}

test("a skipped line leaves no row and no key behind", async (t) => {
  const bad = '{"uid":"stranger","facts":[{"fid":1,"ts":5},{"fid":"x","ts":6}]}\n';
  const found = await encodeFiles(
    t,
    { ...clean, "facts.json": bad + clean["facts.json"] },
    { preset, onError: "skip" },
  );
  const wanted = await encodeFiles(t, clean, { preset });
  t.deepEqual(found.tables, wanted.tables);
  t.deepEqual(found.report.tables, wanted.report.tables);
  t.deepEqual(found.report.sources.facts, { records: 40, headerLines: 0, bad: 1 });
  t.like(found.report.skipped, { count: 1, faults: [{ position: "line 1" }] });
});

test("a missing file, and one that is there twice, are named", async (t) => {
  const { "titles.csv": titles, ...three } = clean;
  await t.throwsAsync(encodeFiles(t, three, { preset }), { code: "NOT_FOUND", message: /no titles\.csv/ });
  await t.throwsAsync(encodeFiles(t, { ...clean, "titles.csv.gz": gzipSync(titles) }, { preset }), {
    message: /there twice/,
  });
  const { report } = await encodeFiles(t, { ...clean, "old/titles.csv": titles }, { preset });
  t.is(report.sources.titles.records, 121);
  t.is(report.ignoredInputs.length, 1);
});
