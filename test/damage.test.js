// Damaged input stops the run and leaves nothing, or with --on-error skip gives every intact page.
import { readdirSync } from "node:fs";
import { gzipSync } from "node:zlib";
import test from "ava";
import { info, text } from "dumpmill";
import * as h from "./helpers.js";

const bzip2Test = h.testIf(h.hasProgram("bzip2"));
const pages = h.randomPages(4, 60, 600);
const titles = pages.map(({ title }) => title);
const xml = h.dumpXml(pages);

function flipped(bytes, bit) {
  const copy = Buffer.from(bytes);
  copy[bit >> 3] ^= 0x80 >> (bit & 7);
  return copy;
}

/** Wikimedia's layout: the header, streams of ten pages, and the footer. */
function multistream() {
  const pieces = xml.split(/(?= {2}<page>|<\/mediawiki>)/);
  const groups = [
    pieces.slice(0, 1),
    ...[1, 11, 21, 31, 41, 51].map((start) => pieces.slice(start, start + 10)),
    pieces.slice(61),
  ];
  return groups.map((group) => h.pack("bzip2", group.join("")));
}

async function checkStops(t, bytes, code, options) {
  const path = h.scratch(t);
  const error = await t.throwsAsync(text(path("in", bytes), { output: path("out.jsonl"), ...options }), {
    code,
  });
  t.is(error.file, path("in"));
  t.regex(error.position, /byte \d+/);
  t.truthy(error.remedy);
  t.deepEqual(readdirSync(path()), ["in"]);
}

async function salvage(t, bytes, options) {
  const path = h.scratch(t);
  const { skipped } = await text(path("in", bytes), {
    output: path("out.jsonl"),
    onError: "skip",
    ...options,
  });
  t.true(skipped.count > 0 && skipped.faults.length > 0);
  return h.readLines(path("out.jsonl")).map(({ title }) => title);
}

bzip2Test("a flipped bit costs only its own stream", async (t) => {
  const random = h.seeded(5);
  const streams = multistream();
  for (const [index, stream] of streams.entries()) {
    const lost = titles.slice(Math.max(0, 10 * index - 10), 10 * index);
    // In a block's marker, its checksum and its last symbols. A flip in an unused table harms nothing.
    for (const bit of [
      32 + random.below(48),
      80 + random.below(32),
      8 * stream.length - 90 - random.below(30),
    ]) {
      const bytes = Buffer.concat(streams.with(index, flipped(stream, bit)));
      for (const taskSize of [undefined, 4000]) {
        await checkStops(t, bytes, "DAMAGED_INPUT", { taskSize });
        t.deepEqual(
          await salvage(t, bytes, { taskSize }),
          titles.filter((title) => !lost.includes(title)),
        );
      }
    }
  }
});

bzip2Test("a flipped bit in one stream costs the pages of its block, whatever the tasks", async (t) => {
  const stream = h.pack("bzip2 -1", xml);
  const bytes = flipped(stream, 4 * stream.length);
  await checkStops(t, bytes, "DAMAGED_INPUT");
  const kept = await salvage(t, bytes);
  const lost = pages.filter(({ title }) => !kept.includes(title));
  t.deepEqual(lost, pages.slice(pages.indexOf(lost[0]), pages.indexOf(lost.at(-1)) + 1));
  t.true(
    lost.slice(1, -1).reduce((sum, page) => sum + Buffer.byteLength(h.escapeXml(page.text)), 0) < 100_000,
  );
  for (const taskSize of [500, 9000, 30_000]) t.deepEqual(await salvage(t, bytes, { taskSize }), kept);
});

bzip2Test("a wrong stream checksum is found, also when the stream spans tasks", async (t) => {
  const stream = h.pack("bzip2 -1", xml);
  for (const taskSize of [undefined, 9000]) {
    await checkStops(t, flipped(stream, 8 * stream.length - 20), "DAMAGED_INPUT", { taskSize });
    t.deepEqual(await salvage(t, flipped(stream, 8 * stream.length - 20), { taskSize }), titles);
  }
});

bzip2Test("a cut file is found, inside a stream or between two", async (t) => {
  const streams = multistream();
  const whole = Buffer.concat(streams.slice(0, 4));
  for (const extra of [0, 2, 7, 3000]) {
    const bytes = Buffer.concat([whole, streams[4].subarray(0, extra)]);
    for (const taskSize of [undefined, 4000]) {
      await checkStops(t, bytes, "TRUNCATED_INPUT", { taskSize });
      t.deepEqual(await salvage(t, bytes, { taskSize }), titles.slice(0, 30));
    }
  }
});

bzip2Test("zeros may follow the last stream, and nothing else", async (t) => {
  const stream = h.pack("bzip2", xml);
  t.is((await info(h.scratch(t)("padded", Buffer.concat([stream, Buffer.alloc(999)])))).pages, 60);
  await checkStops(t, Buffer.concat([stream, Buffer.from("garbage")]), "DAMAGED_INPUT");
});

test("cut XML is found wherever the cut is", async (t) => {
  const small = Buffer.from(h.dumpXml(h.randomPages(6, 2, 3)));
  const path = h.scratch(t);
  for (let length = 2; length < small.length - 1; length += 3) {
    const cut = path("in", small.subarray(0, length));
    await t.throwsAsync(info(cut, { threads: 1 }), { code: "TRUNCATED_INPUT" }, `at ${length}`);
    if (length < small.indexOf("<page>")) continue;
    const complete = small.subarray(0, length).toString().split("</page>").length - 1;
    t.is((await info(cut, { threads: 1, onError: "skip" })).pages, complete, `at ${length}`);
  }
});

test("cut or damaged gzip is found", async (t) => {
  const packed = gzipSync(xml);
  await checkStops(t, packed.subarray(0, packed.length / 2), "TRUNCATED_INPUT");
  const kept = await salvage(t, packed.subarray(0, packed.length / 2));
  t.true(kept.length > 20);
  t.deepEqual(kept, titles.slice(0, kept.length));
  await checkStops(t, flipped(packed, 8 * packed.length - 50), "DAMAGED_INPUT");
});

test("damaged XML costs only its own page", async (t) => {
  const damages = [
    ["</page>", "</pagd>"],
    ["</page>", ""],
    ["<page>", "|page>"],
    ["</text>", ""],
    ["<id>", "<id>x"],
    ["Start", "&bogus;"],
    ["Start", "a & b"],
    ["Start", "\xff"],
    ["<title>Page 7</title>", ""],
  ];
  const bytes = Buffer.from(xml).toString("latin1");
  const start = bytes.lastIndexOf("<page>", bytes.indexOf("<title>Page 7<"));
  for (const [from, to] of damages) {
    const damaged = Buffer.from(bytes.slice(0, start) + bytes.slice(start).replace(from, to), "latin1");
    await checkStops(t, damaged, "DAMAGED_INPUT");
    for (const taskSize of [undefined, 5000])
      t.deepEqual(await salvage(t, damaged, { taskSize }), titles.toSpliced(7, 1), to);
  }
});

test("what is no dump is refused by name", async (t) => {
  const path = h.scratch(t);
  const files = [
    ["", /is empty/],
    [gzipSync(""), /is empty/],
    ["617:10:AccessibleComputing\n", /multistream index/],
    ["<!DOCTYPE html><html><body>404</body></html>", /web page/],
    ["-- MySQL dump 10.19\n", /SQL table/],
    [Buffer.alloc(70 << 20, "no markup at all "), /not a MediaWiki XML dump/],
  ];
  for (const [bytes, reason] of files) {
    const { code, stdout, stderr } = await h.cli(["text", path("in", bytes), "--format", "xml"]);
    t.deepEqual([code, stdout], [1, ""]);
    t.regex(stderr, reason);
    t.true(stderr.includes(path("in")));
  }
  t.regex((await h.cli(["text", "-"], { input: "" })).stderr, /standard input: .*is empty/);
});

test("a revision over 64 MiB is refused, but not a history of that size", async (t) => {
  const revision = (megabytes) => `<revision><text>${"a b ".repeat(megabytes << 18)}</text></revision>`;
  const dump = (...revisions) =>
    h.dumpXml([pages[0], `<page><title>Big</title>${revisions.join("")}</page>`, pages[1]]);
  await checkStops(t, dump(revision(65)), "RECORD_TOO_LARGE");
  t.deepEqual(await salvage(t, dump(revision(65))), titles.slice(0, 2));
  t.like(await info(h.scratch(t)("in", dump(revision(40), revision(40)))), { pages: 3, revisions: 4 });
});

test("skipped input is listed on standard error, even under --quiet", async (t) => {
  const { stdout, stderr } = await h.dumpmill(["text", "-", "--on-error", "skip", "--quiet"], {
    input: xml.slice(0, -100),
  });
  t.is(h.parseLines(stdout).length, 59);
  t.regex(stderr, /^skipped standard input: byte \d+: .*"Page 59"/);
});
