import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import test from "ava";
import { openEncoded } from "dumpmill";
import { encodeFiles, oneTable, randomCikm, rowsOf } from "./encode-helpers.js";
import * as h from "./helpers.js";

const KEYS = ["9d5ed678fe57bcc", "415290769594460", "1", "02", "two\nlines"];
const sample = (t) =>
  encodeFiles(
    t,
    { "a.jsonl": KEYS.map((k) => JSON.stringify({ k })).join("\n") },
    oneTable("a.jsonl", { k: { dictionary: "d" } }),
  );

test("lookup answers in both directions, in the order asked", async (t) => {
  const { output } = await sample(t);
  const lookup = async (...args) => (await h.dumpmill(["lookup", output, "d", ...args])).stdout;
  t.is(
    await lookup("2", "9d5ed678fe57bcc", "415290769594460", "02", "5"),
    '2 => 415290769594460\n9d5ed678fe57bcc => 1\n415290769594460 => 2\n02 => 4\n5 => "two\\nlines"\n',
  );
  t.is(await lookup("1"), "1 => 3\n1 => 9d5ed678fe57bcc\n");
  t.is(await lookup("--keys", "1"), "1 => 3\n");
  t.is(await lookup("--ids", "1", "0"), "1 => 9d5ed678fe57bcc\n0 => \n");
});

test("an unknown key is reported, and the others are still answered", async (t) => {
  const { output } = await sample(t);
  t.like(await h.cli(["lookup", output, "d", "nothing", "2", "4294967297"]), {
    code: 1,
    stdout: "2 => 415290769594460\n",
    stderr: 'dumpmill: d has no key or id "nothing"\ndumpmill: d has no key or id "4294967297"\n',
  });
  const { code, stderr } = await h.cli(["lookup", output, "e", "1"]);
  t.is(code, 2);
  t.regex(stderr, /no dictionary "e"\nIts dictionaries are: d\./);
});

test("openEncoded knows every key of the tables", async (t) => {
  const { output, tables, rows } = await encodeFiles(t, randomCikm(1, 300), { preset: "cikm2016" });
  const encoded = await openEncoded(output);
  t.deepEqual(encoded.dictionaries, ["tokens", "users"]);
  for (const [name, table] of [
    ["tokens", "hashes.tohash"],
    ["users", "hashes.touserhash"],
  ]) {
    const [dictionary, keys] = [encoded.dictionary(name), rowsOf(tables[table])];
    t.is(dictionary.size, keys.length);
    t.deepEqual(
      keys.map((key) => dictionary.idOf(key)),
      [...keys.keys()],
    );
    t.deepEqual(
      keys.map((_, id) => dictionary.keyOf(id)),
      keys,
    );
  }
  const users = encoded.dictionary("users");
  t.deepEqual(
    rows("groups").map((_, id) => users.entry(id).group),
    rows("groups").map((row) => parseInt(row)),
  );
  t.deepEqual(
    [users.idOf("nobody"), users.keyOf(-1), users.keyOf(0.5), users.keyOf(users.size)],
    Array(4).fill(undefined),
  );
  encoded.close();
  t.throws(() => users.idOf("a"), { code: "USAGE" });
  await t.throwsAsync(openEncoded(`${output}/absent`), { code: "NOT_FOUND" });
});

/** The pairs a,b and b,c, as the first release saved them. */
const FORMAT_1 =
  "RE1JTERJQ1QBAAAAAwAAAAQAAAAAAAAACQAAAAAAAAADAAAAAAAAAAAAAAAAAAAAAQAAAAAAAAAC" +
  "AAAAAAAAAAMAAAAAAAAAAAAAAAAAAAABAAAAAAAAAAIAAAAAAAAAAQAAAAAAAAAAAAAAAQAAAAAA" +
  "AAADAAAABAAAAAAAAAAAAAAAAAAAAAIAAAAAAAAAAQAAAAEAAAABAAAAAAEBAWFiYw==";

test("a dictionary of format 1 opens", async (t) => {
  const path = h.scratch(t);
  mkdirSync(path("dictionaries"));
  path("dictionaries/d.dict", Buffer.from(FORMAT_1, "base64"));
  const dictionary = (await openEncoded(path())).dictionary("d");
  t.deepEqual(
    ["a", "b", "c"].map((key) => dictionary.entry(dictionary.idOf(key))),
    [
      { id: 1, key: "a", count: 1, group: 1 },
      { id: 2, key: "b", count: 2, group: 1 },
      { id: 3, key: "c", count: 1, group: 1 },
    ],
  );
});

test("a newer or damaged dictionary is refused", async (t) => {
  const { output } = await sample(t);
  const file = `${output}/dictionaries/d.dict`;
  const bytes = readFileSync(file);
  writeFileSync(file, bytes.subarray(0, -1));
  await t.throwsAsync(openEncoded(output), { code: "DAMAGED_INPUT" });
  bytes.writeUInt32LE(2, 8);
  writeFileSync(file, bytes);
  await t.throwsAsync(openEncoded(output), { code: "NEWER_FORMAT", message: /format version 2/ });
});
