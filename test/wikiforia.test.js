import { existsSync, readdirSync, readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import test from "ava";
import * as h from "./helpers.js";

const xml = h.dumpXml([
  { title: 'Harn & "Eld" <1>', text: 'The Harn is a river &amp; "stream" &lt; 9 > 2.\n\nIt floods.' },
  { title: "Old name", redirect: "Harn" },
  { title: "Template:Qx", ns: 10, text: "Box text" },
  h.pageXml({ id: 4, title: "Module:Qy", ns: 828, text: "return 1" }).replace("text/x-wiki", "text/plain"),
]);

function setUp(t) {
  const path = h.scratch(t);
  const run = (...args) => h.dumpmill(["wikiforia", "-pages", path("simplewiki-1.xml", xml), ...args]);
  return { path, run, read: (name) => readFileSync(path(name), "utf8") };
}

test("the XML layout, with every namespace and the totals", async (t) => {
  const { path, run, read } = setUp(t);
  const { stdout } = await run(
    "-output",
    path("new/out.xml"),
    "-t",
    1,
    "-batchsize",
    1,
    "-index",
    "unused",
    "-lang",
    "en",
  );
  const attributes = 'revision="1577934245000" type="text/x-wiki"';
  t.is(
    read("new/out.xml"),
    `<?xml version='1.0' encoding='utf-8'?>
<pages>
<page id="1" title="Harn &amp; &quot;Eld&quot; &lt;1>" ${attributes} ns-id="0" ns-name="">The Harn is a river &amp; "stream" &lt; 9 > 2.
It floods.</page>
<page id="3" title="Template:Qx" ${attributes} ns-id="10" ns-name="Template">Box text</page>
</pages>
`,
  );
  t.regex(stdout, /^read 4, ignored 2, added 2, failed 0/);
});

test("the plain layout, by long names and with a filter", async (t) => {
  const { path, run, read } = setUp(t);
  await run("-o", path("out"), "--output-format", "PLAIN-TEXT", "-fns", "10,14");
  t.is(read("out"), "Box text\n\n");
});

test("the Hadoop layout, split and compressed", async (t) => {
  const { path, run, read } = setUp(t);
  await run("-output", path("out"), "-hadoop", "-gzip", "-splitsize", 50, "-test");
  t.deepEqual(readdirSync(path("out")).sort(), ["_count", "part-00001.gz", "part-00002.gz"]);
  t.is(read("out/_count"), "2\n");
  t.is(
    gunzipSync(readFileSync(path("out/part-00001.gz"))).toString(),
    'Harn & "Eld" <1>\tThe Harn is a river & "stream" < 9 > 2. \tIt floods.\n',
  );
  t.is(
    (await h.cli(["wikiforia", "-pages", path("simplewiki-1.xml"), "-output", path("out"), "-hadoop"])).code,
    1,
  );
});

test("-test counts, and writes nothing", async (t) => {
  const { path, run } = setUp(t);
  t.regex((await run("-o", path("out"), "-test")).stdout, /^read 4,/);
  t.false(existsSync(path("out")));
});

test("mistakes do not exit with 0", async (t) => {
  const { path } = setUp(t);
  t.is((await h.cli(["wikiforia", "-pages", path("absent"), "-o", path("out")])).code, 1);
  for (const args of [
    ["-page", "x"],
    ["-pages"],
    ["-pages", h.exampleWiki],
    ["-pages", h.exampleWiki, "-o", path("out"), "-t", "x"],
  ]) {
    t.is((await h.cli(["wikiforia", ...args])).code, 2, args.join(" "));
  }
});
