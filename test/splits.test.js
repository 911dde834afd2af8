// However a file is cut into tasks, no page is lost or doubled.
import { readFileSync } from "node:fs";
import test from "ava";
import { text } from "dumpmill";
import * as h from "./helpers.js";

const bzip2Test = h.testIf(h.hasProgram("bzip2"));

async function checkTaskSizes(t, pages, bytes, taskSizes) {
  const path = h.scratch(t);
  const run = async (input, options) => {
    const report = await text(input, { output: path("out.jsonl"), force: true, ...options });
    return { report, output: readFileSync(path("out.jsonl"), "utf8") };
  };
  const expected = await run(path("plain.xml", h.dumpXml(pages)));
  t.is(h.parseLines(expected.output).length, pages.length);
  for (const taskSize of taskSizes) {
    const { report, output } = await run(path("input", bytes), { taskSize });
    t.is(report.stages[0].tasks, Math.ceil(bytes.length / taskSize));
    t.true(output === expected.output, `task size ${taskSize}`);
    t.deepEqual(report.dump, expected.report.dump);
  }
}

test("plain XML, cut at every byte", (t) => {
  const pages = h.randomPages(1, 4, 5);
  return checkTaskSizes(t, pages, Buffer.from(`\ufeff${h.dumpXml(pages)}`), [1, 5, 64, 333, 1000]);
});

bzip2Test("bzip2 streams that end inside tags and characters, cut at every byte", (t) => {
  const pages = h.randomPages(2, 3, 5);
  const xml = Buffer.from(h.dumpXml(pages));
  const inTag = xml.lastIndexOf("<page>") + 3;
  const ends = [
    ...new Set([2, 300, xml.indexOf("<page>"), 700, inTag, inTag + 1, xml.length - 4, xml.length]),
  ].sort((a, b) => a - b);
  const streams = ends.map((end, index) => h.pack("bzip2", xml.subarray(ends[index - 1] ?? 0, end)));
  streams.splice(3, 0, h.pack("bzip2", ""));
  return checkTaskSizes(t, pages, Buffer.concat(streams), [1, 7, 90, 400]);
});

bzip2Test("one bzip2 stream with a page over several blocks, cut at every byte", (t) => {
  const pages = [40, 2, 50_000, 9000, 9000, 3, 9000].map((words, index) => ({
    title: `P${index}`,
    text: "weir ".repeat(words),
  }));
  return checkTaskSizes(t, pages, h.pack("bzip2 -1", h.dumpXml(pages)), [1, 50, 300]);
});

h.testIf(h.hasProgram("zstd"))("every codec, from a file or a pipe, at any thread count", async (t) => {
  const path = h.scratch(t);
  const xml = h.dumpXml(h.randomPages(3, 300, 500));
  const expected = h.digest((await h.dumpmill(["text", path("plain.xml", xml)])).bytes);
  for (const [index, command] of ["bzip2 -1", "gzip", "zstd -q"].entries()) {
    const input = h.pack(command, xml);
    t.is(
      h.digest((await h.dumpmill(["text", "-", "--threads", index + 1], { input })).bytes),
      expected,
      command,
    );
    await h.dumpmill([
      "text",
      path("named-wrongly.xml", input),
      "-o",
      path("out"),
      "--force",
      "--threads",
      7,
      "--task-size",
      "40KB",
    ]);
    t.is(h.digest(readFileSync(path("out"))), expected, command);
  }
});
