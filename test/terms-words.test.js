import test from "ava";
import { stopWords } from "dumpmill";
import { dumpmill, scratch } from "./helpers.js";
import { analyze } from "./terms-helpers.js";

/** The counts of one text's terms. */
const count = async (t, text, options) => (await analyze(t, [text], { minDf: 1, ...options })).counts[0];
const raw = { normalize: "none", stopWords: "none" };

test("by default words are folded and lemmatised, without stop words, numbers and single letters", async (t) => {
  const text = "The MICE weren’t running; a mouse's owner won 3.14 x B2B “mice”—in 1990, U.S. well-known.";
  t.deepEqual(await count(t, text), {
    mouse: 3,
    run: 1,
    owner: 1,
    win: 1,
    b2b: 1,
    "u.s": 1,
    well: 1,
    know: 1,
  });
});

test("every spelling of a word is one term", async (t) => {
  const text = "Straße STRASSE café cafe\u0301 CAFÉ ca\u00ADfé ΟΔΟΣ οδος";
  t.deepEqual(await count(t, text, raw), { strasse: 2, café: 4, οδοσ: 2 });
  t.deepEqual(await count(t, "IRMAK ırmak İzmir izmir", { ...raw, lang: "tr" }), { ırmak: 2, izmir: 2 });
});

test("words of any length are told apart, and blobs are dropped", async (t) => {
  const words = [15, 16, 17, 255].flatMap((length) => ["a", "b"].map((last) => last.padStart(length, "x")));
  const counts = await count(t, [...words, "x".repeat(256), ...words].join(" "), raw);
  t.deepEqual(counts, Object.fromEntries(words.map((word) => [word, 2])));
  t.deepEqual(await count(t, "owl emu ".repeat(70_000)), { owl: 70_000, emu: 70_000 });
});

test("Chinese, Japanese and Thai are split by dictionary", async (t) => {
  t.like(await count(t, "我们的猫喜欢学习历史，历史很有趣。", { lang: "zh" }), {
    猫: 1,
    历史: 2,
    的: undefined,
  });
  t.like(await count(t, "東京の大学で猫の研究をした。東京タワー", { lang: "ja" }), {
    東京: 2,
    大学: 1,
    猫: 1,
    の: undefined,
  });
  t.like(await count(t, "ภาษาไทยเป็นภาษาราชการ", { lang: "th" }), { ภาษา: 2, ไทย: 1, เป็น: undefined });
  t.like(await count(t, "猫の研究", { lang: "ja", minLength: 2 }), { 猫: undefined, 研究: 1 });
});

test("other languages get stems and their own stop words", async (t) => {
  t.deepEqual(await count(t, "Die Häuser und das Haus", { lang: "de" }), { haus: 2 });
  t.deepEqual(await count(t, "L’homme et les hommes qu'il aime\u202F!", { lang: "fr" }), { homm: 2, aim: 1 });
  t.deepEqual(await count(t, "книги и книга", { lang: "ru" }), { книг: 2 });
  const { report } = await analyze(t, ["koty kot"], { lang: "pl", minDf: 1 });
  t.like(report, { language: "pl", normalize: "none", vocabulary: { size: 2 } });
  await t.throwsAsync(analyze(t, ["owl"], { lang: "english" }), { code: "USAGE" });
});

test("--normalize, --min-length and --keep-numbers", async (t) => {
  const text = "the studies studying ox 1990";
  t.deepEqual(await count(t, text, { normalize: "stem" }), { studi: 2, ox: 1 });
  t.deepEqual(await count(t, text, { normalize: "none", minLength: 3 }), { studies: 1, studying: 1 });
  t.deepEqual(await count(t, text, { keepNumbers: true }), { study: 2, ox: 1, 1990: 1 });
});

test("stop words can be printed, edited and given back", async (t) => {
  const { stdout } = await dumpmill(["terms", "--print-stop-words"]);
  t.deepEqual(stdout.trimEnd().split("\n"), stopWords("en"));
  t.true(stopWords("pt-BR").includes("não"));
  const list = scratch(t)("stop.txt", `\uFEFF# mine\r\n${stdout.replace("\nthe\n", "\n")}Owl, fox \r\n`);
  t.deepEqual(await count(t, "the owls and a fox emu", { stopWords: list }), { the: 1, emu: 1 });
  t.deepEqual(await count(t, "the owl was", { stopWords: "none" }), { the: 1, owl: 1, be: 1 });
});

test("a user's lemmas come first, in either column order", async (t) => {
  const path = scratch(t);
  for (const table of ["Saw\tsaw\nkine\tcow\n", "lemma,form\r\nsaw,saw\r\ncow,kine\r\n"]) {
    const lemmas = path("lemmas.tsv", table);
    t.deepEqual(await count(t, "saw Kine cows", { lemmas }), { saw: 1, cow: 2 });
  }
  const german = { lang: "de", lemmas: path("de.tsv", "ging\tgehen\n") };
  t.deepEqual(await count(t, "ging gehen Katzen", german), { gehen: 2, katzen: 1 });
  const message = /bad\.tsv: line 2: expected a form and its lemma/;
  await t.throwsAsync(count(t, "owl", { lemmas: path("bad.tsv", "a\tb\nlonely\n") }), { message });
});
