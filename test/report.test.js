import { pathToFileURL } from "node:url";
import { build, datapack, terms } from "dumpmill";
import { browserTest, openPage } from "./browser.js";
import { dumpXml, escapeXml, scratch, seeded } from "./helpers.js";
import { jsonLines, randomDocuments } from "./terms-helpers.js";

const MARKUP = "</title><script>document.title='ran'</script><img src=x>";

const pages = randomDocuments(seeded(5), 80).map(({ title, text }, index) => ({
  title,
  text: `${text} [[Document ${index % 7}|mercury]] [[Nowhere]]`,
}));

/** Opens a report, which must need no other file and raise no error. */
async function openReport(t, file) {
  const url = pathToFileURL(file).href;
  const { page, errors, requests } = await openPage(t, url);
  const cardText = (title) =>
    page.locator("article", { has: page.getByRole("heading", { name: title }) }).innerText();
  const headings = await page.locator("h2").allInnerTexts();
  t.deepEqual([errors, requests], [[], [url]]);
  return { page, cardText, headings };
}

/** How many pixels of a canvas have the colour of the data. */
function countDataPixels(canvas) {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return data.filter((red, at) => at % 4 === 0 && red < 80 && data[at + 2] > 200).length;
}

browserTest.serial("the report of build draws its charts, and shows users' markup as text", async (t) => {
  const path = scratch(t);
  const all = [...pages, { title: MARKUP, text: "always" }, { title: "Old", redirect: "Document 1" }];
  const dump = path("<b>dump.xml", dumpXml(all).replace(">Wikipedia<", `>${escapeXml(MARKUP)}<`));
  await build(dump, { output: path("out"), lemmas: path("lemmas.tsv", `always\t${MARKUP}\n`) });
  const { page, cardText, headings } = await openReport(t, path("out/report.html"));

  t.deepEqual(headings, ["Terms", "Datapack", "What was dropped, and why", "The run"]);
  const canvases = await page.locator("canvas").all();
  t.is(canvases.length, 4);
  for (const canvas of canvases) t.true((await canvas.evaluate(countDataPixels)) > 200);
  t.regex(await cardText("The most ambiguous aliases"), /mercury\s+7\s+\d+/);
  t.regex(await cardText("Text: pages"), /redirect\s+1\s/);
  t.regex(await cardText("Time per stage"), /scan.*terms-weigh/s);

  t.is(await page.title(), `dumpmill build: ${MARKUP}, enwiki`);
  t.true((await cardText("Top terms")).includes(MARKUP));
  t.true((await cardText("Input")).includes("<b>dump.xml"));
  t.is(await page.locator("script, img, b").count(), 1);
});

browserTest.serial("datapack and terms have reports of their own, even with nothing to draw", async (t) => {
  const path = scratch(t);
  await datapack(path("dump.xml", dumpXml(pages)), { output: path("pack") });
  const pack = await openReport(t, path("pack/report.html"));
  t.deepEqual(pack.headings, ["Datapack", "What was dropped, and why", "The run"]);

  const input = path("in.jsonl", `${jsonLines(["the"])}${MARKUP}\n`);
  await terms(input, { output: path("terms"), analyzeOnly: true, onError: "skip" });
  const { page, cardText } = await openReport(t, path("terms/report.html"));
  t.regex(await page.locator(".warning").innerText(), /The vocabulary is empty: no word/);
  t.regex(await cardText("Damaged input that was skipped"), /line 2/);
});
