// `dumpmill/wasm` gives what the addon gives, in Node and in a browser.
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { join } from "node:path";
import test from "ava";
import * as addon from "dumpmill";
import { browserTest, openPage } from "../browser.js";
import * as h from "../helpers.js";

const require = createRequire(import.meta.url);
const { parseWikitext } = require("dumpmill/wasm");

/** Each case as the arguments of a call, in every mode. */
function calls() {
  const reference = existsSync(h.shared())
    ? ["text/wikitext-cases.jsonl", "datapack/link-cases.jsonl"].map(h.shared)
    : [];
  const cases = [join(h.root, "test/fixtures/wikitext-corners.jsonl"), ...reference].flatMap(h.readLines);
  cases.push(
    { wikitext: "🌾 [[é]]s {{convert|3|km}} \ud800" },
    { wikitext: "" },
    { wikitext: "{{#if:1|".repeat(50_000) + "}}".repeat(50_000) },
  );
  const modes = [{}, { verbatim: true }, { markdown: true }];
  return cases.flatMap(({ wikitext, lang }) =>
    modes.map((mode) => [wikitext, { lang, title: "Sample page", ...mode }]),
  );
}

const expected = () => calls().map((call) => addon.parseWikitext(...call));

test("in Node", (t) => {
  t.deepEqual(
    calls().map((call) => parseWikitext(...call)),
    expected(),
  );
  t.throws(() => parseWikitext("a", { lang: "klingon" }), { code: "USAGE" });
});

h.sharedTest("the reference cases come out as MediaWiki has them", (t) => {
  for (const { id, wikitext, lang, text } of h.readLines(h.shared("text/wikitext-cases.jsonl"))) {
    t.is(parseWikitext(wikitext, { lang, title: "Sample page", verbatim: true }).text, text, id);
  }
});

browserTest("in Chromium", async (t) => {
  const server = createServer((request, response) => {
    if (request.url !== "/parser.js")
      return response.setHeader("Content-Type", "text/html").end("<!doctype html>");
    response.setHeader("Content-Type", "text/javascript").end(readFileSync(require.resolve("dumpmill/wasm")));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.teardown(() => server.close().closeAllConnections());
  const { page, errors } = await openPage(t, `http://127.0.0.1:${server.address().port}/`);
  const parseAll = async (json) => {
    const parser = await import("/parser.js");
    return JSON.stringify(JSON.parse(json).map((call) => parser.parseWikitext(...call)));
  };
  t.deepEqual(JSON.parse(await page.evaluate(parseAll, JSON.stringify(calls()))), expected());
  t.deepEqual(errors, []);
});
