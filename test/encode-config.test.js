import { join } from "node:path";
import test from "ava";
import { encode, encodeConfig } from "dumpmill";
import { encodeFiles, oneTable, readTsvs, rowsOf, writeFolder } from "./encode-helpers.js";
import * as h from "./helpers.js";

const jsonl = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
const token = { dictionary: "d" };
const string = { type: "string" };

/** The cells that one column makes of these values. */
async function cells(t, values, column) {
  const config = oneTable("a.jsonl", { v: column });
  return (await encodeFiles(t, { "a.jsonl": jsonl(...values.map((v) => ({ v }))) }, config)).rows();
}

test("the shop example gives its tables", async (t) => {
  const path = h.scratch(t);
  const shop = join(h.root, "examples/shop");
  await h.dumpmill([
    "encode",
    `${shop}/logs`,
    "-o",
    path("out"),
    "--config",
    `${shop}/shop.toml`,
    "--format",
    "tsv",
  ]);
  const tables = readTsvs(path("out"));
  t.deepEqual(rowsOf(tables["dictionaries.visitors"]), [
    "0||0|0|0",
    "1|c-17f0|3|1|1",
    "2|c-93ab|8|1|1",
    "3|c-e4c8|1|1|1",
    "4|c-5d21|4|4|0",
  ]);
  t.deepEqual(rowsOf(tables["dictionaries.words"]), ["0||0", "1|tea|4", "2|gift|2", "3|green|2"]);
  t.deepEqual(rowsOf(tables["data.searches"]), ["4|0|3", "4|1|1", "2|0|1", "2|1|0"]);
  t.deepEqual(rowsOf(tables["data.carts"]), [
    "1|1709284620250|3|2",
    "2|1709399000123|2|1",
    "2|1709399000123|3|3",
  ]);
  t.is(
    tables["data.products"],
    'index\tsku\tname\tprice\tin_stock\n0\t4\tGreen tea, loose\t7.5\t1\n1\t1\t"The ""Big"" mug"\t12.0\t0\n' +
      '2\t3\tThé noir\t6.25\t1\n3\t2\t"Teapot\nwith strainer"\tNaN\t1\n',
  );
});

test("paths reach into nested objects and through one array", async (t) => {
  const file = jsonl(
    {
      "a.b": 1,
      u: { id: 'é"' },
      o: {
        items: [
          { n: 1, tags: "x y" },
          { skipped: [{}], tags: "z", n: 2 },
        ],
      },
    },
    { "a.b": 2, u: null, o: { items: [] } },
    { o: { items: [{ tags: "x" }] }, u: { id: 70 }, "a.b": 3 },
  );
  const item = {
    k: { from: "a\\.b", type: "int64" },
    u: { from: "u.id", ...token },
    pos: { type: "position" },
  };
  const config = oneTable("a.jsonl", { ...item, n: { from: "o.items[].n", type: "int32", default: -1 } });
  config.table.tags = {
    source: "s",
    columns: { ...item, tag: { from: "o.items[].tags", split: " ", ...string } },
  };
  const { rows, keys } = await encodeFiles(t, { "a.jsonl": file }, config);
  t.deepEqual(rows(), ["1|1|0|1", "1|1|1|2", "3|2|0|-1"]);
  t.deepEqual(rows("tags"), ["1|1|0|x", "1|1|1|y", "1|1|0|z", "3|2|0|x"]);
  t.deepEqual(keys("d"), ["", '"é"""', "70"]);
});

test("timestamps in any unit or ISO 8601 come out in one unit", async (t) => {
  const spellings = [
    1462000000,
    1462000000000,
    1462000000000999,
    "1462000000000999999",
    1462000000.0004,
    "2016-04-30T07:06:40Z",
    "2016-04-30 09:06:40+02:00",
    "2016-04-30 07:06:40",
    "2016-04-30 07:06:40 UTC",
  ];
  t.deepEqual(
    await cells(t, spellings, { type: "timestamp" }),
    spellings.map(() => "1462000000000"),
  );
  t.deepEqual(await cells(t, ["1462000000.25", "1970-01-02"], { type: "timestamp", to: "us" }), [
    "1462000000250000",
    "86400000000",
  ]);
  t.deepEqual(await cells(t, [-1500, 5], { type: "timestamp", unit: "ms", to: "s" }), ["-2", "0"]);
  const local = { type: "timestamp", dateFormat: "%d.%m.%Y %H:%M", utcOffset: "-01:30", to: "s" };
  t.deepEqual(await cells(t, ["02.01.1970 00:00"], local), ["91800"]);
  t.deepEqual(await cells(t, [19700103], { type: "timestamp", dateFormat: "%Y%m%d", to: "s" }), ["172800"]);
});

test("numbers keep their values", async (t) => {
  const extremes = ["9223372036854775807", "-9223372036854775808"];
  t.deepEqual(await cells(t, [...extremes, "3.0", " 4 "], { type: "int64" }), [...extremes, "3", "4"]);
  t.deepEqual(await cells(t, ["1.5", 2, 2.5e-1, null], { type: "float32" }), ["1.5", "2.0", "0.25", "NaN"]);
  const german = oneTable("a.csv", { v: { type: "float64" } }, { source: { decimal: "," } });
  t.deepEqual((await encodeFiles(t, { "a.csv": "k;v\na;1,5\n" }, german)).rows(), ["1.5"]);
  t.deepEqual(await cells(t, [true, "No", 0, "TRUE"], { type: "bool" }), ["1", "0", "0", "1"]);
});

test("a file with semicolons may use either decimal mark, unless it could be for thousands", async (t) => {
  const read = (numbers) =>
    encodeFiles(
      t,
      { "a.csv": `k;v\n${numbers.map((number) => `a;${number}\n`).join("")}` },
      oneTable("a.csv", { v: { type: "float64" } }),
    );
  t.deepEqual((await read(["1234,5", "0.125", "-2,25"])).rows(), ["1234.5", "0.125", "-2.25"]);
  await t.throwsAsync(read(["1.234"]), { message: /decimals or for thousands/ });
});

for (const [value, column, message] of [
  ["04/05/2016", { type: "timestamp" }, /neither a Unix time nor an ISO 8601 date/],
  [20160423, { type: "timestamp" }, /unit of 20160423 cannot be told/],
  ["1.462E+12", { type: "timestamp" }, /spreadsheet has rounded/],
  ["2300-01-01", { type: "timestamp", to: "ns" }, /overflows int64/],
  [-2147483649, { type: "int32" }, /overflows int32/],
  [1.5, { type: "int32" }, /not a whole number/],
  ["1.000", { type: "int32" }, /thousands separators/],
  ["1,5", { type: "float64" }, /"decimal"/],
  [1e39, { type: "float32" }, /overflows float32/],
  [null, { type: "int32" }, /the value is empty/],
  [{ a: 1 }, token, /an object or an array/],
]) {
  test(`${JSON.stringify(value)} is refused as ${column.type ?? "a key"}`, async (t) => {
    t.like(await t.throwsAsync(cells(t, [value], column), { code: "DAMAGED_INPUT", message }), {
      position: "line 1",
    });
  });
}

test("URLs come apart", async (t) => {
  const urls = [
    "HTTPS://me:pw@Shop.Example:8443/a%20b//c%2Fd?q=x+y%26&&flag&r=%FF#top",
    "example.org:80/p",
    "/only?",
    "http://[::1]",
  ];
  const part = (url) => cells(t, urls, { url, ...string });
  t.deepEqual(await part("scheme"), ["https", "", "", "http"]);
  t.deepEqual(await part("host"), ["shop.example", "example.org", "", "[::1]"]);
  t.deepEqual(await cells(t, urls, { url: "port", type: "int32", default: 0 }), ["8443", "80", "0", "0"]);
  t.deepEqual(await part("segments"), ["a b", "c/d", "p", "only"]);
  t.deepEqual(await part("fragment"), ["top", "", "", ""]);
  t.deepEqual(await cells(t, urls, { parameter: "q", dropMissing: true, ...string }), ["x y&"]);
  const pairs = {
    k: { from: "v", url: "parameterNames", ...string },
    v: { url: "parameterValues", ...string },
  };
  const { rows } = await encodeFiles(t, { "a.jsonl": jsonl({ v: urls[0] }) }, oneTable("a.jsonl", pairs));
  t.deepEqual(rows(), ["q|x y&", "flag|", "r|%FF"]);
});

const words = (text, dictionary, options) => (t) =>
  encodeFiles(
    t,
    { "a.csv": `w\n${text.replaceAll(" ", "\n")}\n` },
    { ...oneTable("a.csv", { w: token }, { dictionary }), ...options },
  );

test("a dictionary numbers its keys in the order asked for", async (t) => {
  const keys = async (dictionary) =>
    (await words("pear fig é apple fig apple Zoo fig", dictionary, { taskSize: 8 })(t)).keys("d").join();
  t.is(await keys({}), ",pear,fig,é,apple,Zoo");
  t.is(await keys({ order: "sorted", reserveZero: false }), "Zoo,apple,fig,pear,é");
  t.is(await keys({ order: "frequency" }), ",fig,apple,Zoo,pear,é");
});

test("a value that equals its column's name is kept", async (t) => {
  t.deepEqual((await words("a w", {})(t)).keys("d"), ["", "a", "w"]);
});

test("rare keys get id 0, or -1 where 0 is a key's", async (t) => {
  const reserved = await words("a b b c", { minCount: 2 })(t);
  t.deepEqual(reserved.rows(), ["0", "1", "1", "0"]);
  t.like(reserved.report.dictionaries.d, { size: 2, leftOutKeys: 2, leftOutValues: 2 });
  t.deepEqual((await words("a b b c", { minCount: 2, reserveZero: false })(t)).rows(), [
    "-1",
    "0",
    "0",
    "-1",
  ]);
});

test("tomorrow's log gets today's ids", async (t) => {
  const sorted = { order: "sorted" };
  const today = await words("m x m", sorted)(t);
  const extended = await words("x b a m", sorted, { dictionaries: today.output, taskSize: 4 })(t);
  t.deepEqual(extended.rows(), ["2", "4", "3", "1"]);
  t.deepEqual(extended.entries("d"), ["0||0", "1|m|3", "2|x|2", "3|a|1", "4|b|1"]);
  const frozen = await words("b new m", sorted, { dictionaries: extended.output, frozen: true })(t);
  t.deepEqual(frozen.rows(), ["4", "0", "1"]);
  t.deepEqual(h.digests(`${frozen.output}/dictionaries`), h.digests(`${extended.output}/dictionaries`));
  await t.throwsAsync(words("a", { reserveZero: false }, { dictionaries: today.output })(t), {
    message: /saved with reserveZero = true/,
  });
});

const pairsConfig = {
  source: { s: { files: "p.csv" } },
  dictionary: { d: { reserveZero: false, groups: { source: "s", pair: ["a", "b"] } } },
};

test("new pairs join saved groups, and no id changes", async (t) => {
  const today = await encodeFiles(t, { "p.csv": "a,b\nk,l\nm,n\no,p\n" }, pairsConfig);
  const next = await encodeFiles(
    t,
    { "p.csv": "a,b\nq,p\nl,o\nr,s\n" },
    { ...pairsConfig, dictionaries: today.output },
  );
  const groups = next
    .entries("d")
    .map((row) => row.split("|"))
    .map(([, key, , group]) => key + group);
  t.deepEqual(groups, ["k0", "l0", "m2", "n2", "o0", "p0", "r6", "s6", "q0"]);
});

test("a huge group is warned of", async (t) => {
  const notices = [];
  const pairs = Array.from({ length: 1500 }, (_, index) => `u${index},unknown\n`).join("");
  await encodeFiles(
    t,
    { "p.csv": `a,b\n${pairs}` },
    { ...pairsConfig, onNotice: (notice) => notices.push(notice) },
  );
  t.regex(notices.join(), /one group of d has 1501 of the 1501/);
});

test("each file of a pattern has its own header, below any titles, at any cut", async (t) => {
  const files = {
    "log-10.csv": "Export of June;;\r\n\r\nextra;N;Name\r\nx;3;c\r\nextra;N;Name\r\nx;4; d \r\n",
    "log-9.csv": 'name,n\n"a, the first",1\nb,2\n',
    "more/deep/log-11.csv": "n\tname\n5\te\n",
  };
  for (const taskSize of [undefined, 5]) {
    const { rows, report } = await encodeFiles(t, files, {
      ...oneTable("**/log-*.csv", { n: { type: "int32" }, name: string }),
      taskSize,
    });
    t.deepEqual(rows(), ["1|a, the first", "2|b", "3|c", "4|d", "5|e"]);
    t.is(report.sources.s.records, 5);
  }
  await t.throwsAsync(encodeFiles(t, files, oneTable("log-9.csv", { m: string })), {
    message: /no header names the column "m"/,
  });
});

test("quotes can be ordinary text, and lines can be skipped", async (t) => {
  const source = { names: ["a", "b"], quotes: false, skipLines: 2, trim: "none" };
  const { tables } = await encodeFiles(
    t,
    { "a.tsv": '# one\n# two\n"x\t y\n' },
    oneTable("a.tsv", { a: string, b: string }, { source }),
  );
  t.is(tables["data.t"], 'index\ta\tb\n0\t"""x"\t y\n');
});

test("one source can come from standard input", async (t) => {
  const path = h.scratch(t);
  const config = path("c.json", JSON.stringify(oneTable("a.csv", { w: token })));
  await h.dumpmill(["encode", "-", "-o", path("out"), "--config", config, "--format", "tsv"], {
    input: "n;w\n1;a\n2;b\n3;a\n",
  });
  t.deepEqual(rowsOf(readTsvs(path("out"))["data.t"]), ["1", "2", "1"]);
});

h.pythonTest("HDF5 and Parquet keep every string whole, and every type", async (t) => {
  const path = h.scratch(t);
  const texts = ["", "é😀", "a\tb\n", "in\0side", `${"long ".repeat(3000)}😀 `];
  const records = texts.map((s, n) => ({ s, f: n / 4, b: n > 2, n: n - 2 ** 40 }));
  const columns = { s: string, f: { type: "float32" }, b: { type: "bool" }, n: { type: "int64" } };
  const config = oneTable("a.jsonl", columns);
  const never = { from: "absent", dropMissing: true, ...string };
  config.table.none = { source: "s", columns: { never } };
  config.table.nothing = { source: "s", columns: { index: never, value: { from: "n", type: "int64" } } };
  await encode(writeFolder(path, "in", { "a.jsonl": jsonl(...records) }), {
    ...config,
    output: path("out"),
    format: ["hdf5", "parquet"],
  });
  const read = `
import h5py, json, sys, pandas
path = sys.argv[1] + "/data.hdf5"
frame = pandas.read_hdf(path, "t")
print(json.dumps({
    "pandas": [{"s": s.decode(), "f": f, "b": bool(b), "n": n} for _, s, f, b, n in frame.itertuples()],
    "h5py": [s.decode() for s in h5py.File(path)["t/block0_values"][:, 0]],
    "parquet": pandas.read_parquet(sys.argv[1] + "/data.t.parquet").to_dict("records"),
    "empty": [len(read) for key in ["none", "nothing"]
              for read in [pandas.read_hdf(path, key), pandas.read_parquet(f"{sys.argv[1]}/data.{key}.parquet")]]}))`;
  t.deepEqual(await h.python(read, path("out")), {
    pandas: records,
    h5py: texts,
    parquet: records,
    empty: [0, 0, 0, 0],
  });
});

test("HDF5 refuses strings that it would cut, or pad beyond reason", async (t) => {
  const run = (file) =>
    encodeFiles(t, { "a.jsonl": file }, { ...oneTable("a.jsonl", { s: string }), format: "hdf5" });
  await t.throwsAsync(run(jsonl({ s: "end\0" })), { message: /would cut the NUL[^]*parquet/ });
  await t.throwsAsync(run(jsonl({ s: "x".repeat(1 << 20) }) + jsonl({ s: "y" }).repeat(2000)), {
    message: /pads every string of t\.s/,
  });
});

test("a failed write of HDF5 is an error, and leaves no output", async (t) => {
  const path = h.scratch(t);
  const input = writeFolder(path, "in", { "a.csv": `n\n${"1\n".repeat(100_000)}` });
  const config = path("c.json", JSON.stringify(oneTable("a.csv", { n: { type: "int32" } })));
  // The limit lets the columns through, and stops the file that also holds their index.
  const limited = ["-c", 'trap "" XFSZ; ulimit -f 800; exec "$@"', "-", process.execPath, h.bin];
  const { code, stderr } = await h.execute("bash", [
    ...limited,
    "encode",
    input,
    "-o",
    path("out"),
    "--config",
    config,
  ]);
  t.is(code, 1);
  t.regex(stderr, /data\.hdf5: file too large\nFree some space/);
  t.throws(() => readTsvs(path("out")), { code: "ENOENT" });
});

test("a config changes single settings of a preset", async (t) => {
  const { source } = await encodeConfig({ preset: "cikm2016", source: { train: { skipLines: 1 } } });
  t.deepEqual(source.train, { files: "train.csv", names: ["uid1", "uid2"], skipLines: 1 });
});

for (const [options, message] of [
  [{}, /nothing describes the input/],
  [oneTable("a.csv", { a: { typ: "int32" } }), /unknown option "typ" in table\.t\.columns\.a/],
  [oneTable("a.csv", { a: {} }), /table\.t\.columns\.a: "type" or "dictionary" is required/],
  [oneTable("a.csv", { a: { dictionary: "e" } }), /there is no dictionary\.e\nThe config has: d/],
  [oneTable("a.log", { a: string }), /"format" is required/],
  [oneTable("a.json", { a: { from: "x[].a", ...string }, b: { from: "y[]", ...string } }), /two arrays/],
  [oneTable("a.json", { a: { from: "x[0]", ...string } }), /not a path in JSON/],
  [oneTable("a.csv", { "../a": string }), /cannot be a name/],
  [{ preset: "cikm2016", frozen: true }, /--frozen needs --dictionaries/],
]) {
  test(`a config is refused with ${new RegExp(message).source}`, async (t) => {
    await t.throwsAsync(encode("unread", { output: "unwritten", ...options }), { code: "USAGE", message });
  });
}
