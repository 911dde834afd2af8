// The rules that every command keeps: options, existing output, exit codes, cancelling and progress.
import { once } from "node:events";
import { existsSync, linkSync, lstatSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import test from "ava";
import { build, DumpmillError, readPages, text } from "dumpmill";
import * as h from "./helpers.js";

const linuxTest = process.platform === "linux" ? test : test.skip;
const large = h.dumpXml(h.randomPages(7, 1500, 600));

test("wrong usage exits with 2, and names the option", async (t) => {
  const mistakes = [
    [["text", h.exampleWiki, "--treads", "2"], /--treads.*\n.*--threads/],
    [["text", h.exampleWiki, "--threads", "two"], /--threads: expected a whole number.*"two"/],
    [["text", h.exampleWiki, "--memory", "512"], /--memory: expected at least 16MB/],
    [["text", h.exampleWiki, "--fields", "link"], /--fields: expected one of "links"/],
    [["text", h.exampleWiki, "--format", "parquet"], /needs a regular file/],
    [["text", h.exampleWiki, "-o", "never.jsonl.bz2"], /\.bz2 files are not written/],
    [["text", h.exampleWiki, "-o", "never.csv"], /no csv format/],
    [["text", h.exampleWiki, "-o", "never/"], /not a folder/],
    [["build", h.exampleWiki], /--output is required/],
    [["text"], /missing required argument/],
    [["txet"], /Did you mean text/],
    [[], /Usage: dumpmill/],
  ];
  for (const [args, message] of mistakes) {
    const { code, stdout, stderr } = await h.cli(args);
    t.deepEqual([code, stdout], [2, ""], args.join(" "));
    t.regex(stderr, message);
  }
});

test("every command's help has an example", async (t) => {
  const visit = async (...command) => {
    const { stdout } = await h.dumpmill([...command, "--help"]);
    t.regex(stdout, /Examples?:\n.*dumpmill /, command.join(" "));
    const listed = [
      ...(stdout.split("\nCommands:\n")[1]?.split("\n\n")[0] ?? "").matchAll(/^ {2}([\w-]+)/gm),
    ];
    for (const [, name] of listed.filter((match) => match[1] !== "help")) await visit(...command, name);
  };
  await visit();
});

test("one schema checks the API and a config file, and the command line wins", async (t) => {
  const path = h.scratch(t);
  const error = await t.throwsAsync(text(h.exampleWiki, { minChar: 3 }), {
    instanceOf: DumpmillError,
    code: "USAGE",
  });
  t.regex(error.message, /unknown option "minChar"/);
  const lines = async (...args) =>
    h.parseLines((await h.dumpmill(["text", h.exampleWiki, ...args])).stdout).length;
  t.is(await lines("--config", path("a.json", '\ufeff{"limit": 2}')), 2);
  t.is(await lines("--config", path("a.toml", "limit = 2\r\nkeep-empty = true\r\n"), "--limit", 3), 3);
  for (const [content, message] of [
    ['{"limt": 2}', /b\.json: unknown option "limt"/],
    ['{"limit": -1}', /b\.json: --limit/],
    ["{", /not valid JSON/],
  ]) {
    const { code, stderr } = await h.cli(["text", h.exampleWiki, "--config", path("b.json", content)]);
    t.is(code, 2);
    t.regex(stderr, message);
  }
});

test("a missing input exits with 1, and leaves nothing", async (t) => {
  const path = h.scratch(t);
  const { code, stderr } = await h.cli(["build", path("absent.xml"), "-o", path("deep/out")]);
  t.is(code, 1);
  t.regex(stderr, /absent\.xml: no such file/);
  t.deepEqual(readdirSync(path()), []);
});

test("existing output needs --force, which replaces only what dumpmill writes", async (t) => {
  const path = h.scratch(t);
  mkdirSync(path("out"));
  path("out/notes.txt", "mine");
  mkdirSync(path("out/datapack"));
  path("out/datapack/notes.txt", "mine");
  await build(h.exampleWiki, { output: path("out") });
  const first = h.digests(path("out"));
  path("out/text.jsonl", "old");
  await t.throwsAsync(build(h.exampleWiki, { output: path("out") }), { code: "OUTPUT_EXISTS" });
  t.is(readFileSync(path("out/text.jsonl"), "utf8"), "old");
  await build(h.exampleWiki, { output: path("out"), force: true });
  t.deepEqual(h.digests(path("out")), first);
  t.deepEqual(readdirSync(path()), ["out"]);
});

test("a failed run under --force keeps the old output", async (t) => {
  const path = h.scratch(t);
  await t.throwsAsync(
    text(path("cut.xml", large.slice(0, -50)), { output: path("out", "old"), force: true }),
  );
  t.is(readFileSync(path("out"), "utf8"), "old");
});

test("--force never replaces an input or a folder", async (t) => {
  const path = h.scratch(t);
  const dump = path("dump.xml", readFileSync(h.exampleWiki));
  linkSync(dump, path("alias.xml"));
  for (const output of [dump, path("alias.xml")])
    await t.throwsAsync(text(dump, { output, force: true }), { message: /both an input/ });
  await t.throwsAsync(text(dump, { output: path("t", "River"), titles: path("t"), force: true }), {
    message: /both an input/,
  });
  await t.throwsAsync(text(dump, { output: path(), force: true }), { code: "OUTPUT_EXISTS" });
  await t.throwsAsync(build(dump, { output: dump, force: true }), { code: "OUTPUT_EXISTS" });
  t.deepEqual(readFileSync(dump), readFileSync(h.exampleWiki));
});

test("a --work-dir keeps its own files, and nothing of ours", async (t) => {
  const path = h.scratch(t);
  mkdirSync(path("work"));
  path("work/mine", "");
  await text(h.exampleWiki, { output: path("out.jsonl"), workDir: path("work") });
  t.deepEqual(
    readdirSync(path(), { recursive: true }).sort(),
    ["out.jsonl", "work", "work/mine"].map((name) => path(name).slice(path().length + 1)),
  );
});

linuxTest("a named pipe is written into, not replaced", async (t) => {
  const path = h.scratch(t);
  await h.execute("mkfifo", [path("pipe")]);
  const [{ stdout }] = await Promise.all([
    h.execute("cat", [path("pipe")]),
    h.dumpmill(["text", h.exampleWiki, "-o", path("pipe"), "--force"]),
  ]);
  t.is(h.parseLines(stdout).length, 11);
  t.true(lstatSync(path("pipe")).isFIFO());
});

linuxTest("a full disk is an error like any other", async (t) => {
  const { code, stderr } = await h.execute("sh", [
    "-c",
    '"$@" > /dev/full',
    "sh",
    process.execPath,
    h.bin,
    "text",
    h.exampleWiki,
  ]);
  t.is(code, 1);
  t.regex(stderr, /no space left on device\nFree some space/);
});

test("a closed pipe ends quietly", async (t) => {
  const run = h.cli(["text", h.scratch(t)("in.xml", large)]);
  await once(run.child.stdout, "data");
  run.child.stdout.destroy();
  t.like(await run, { code: 0, stderr: "" });
});

test("a program that wraps its standard output may keep the chunks", async (t) => {
  const dump = h.scratch(t)("in.xml", large);
  const program = `import { text } from "dumpmill";
    const chunks = [];
    process.stdout.write = (chunk, done) => (chunks.push(chunk), done());
    await text(process.argv[1]);
    delete process.stdout.write;
    process.stdout.write(Buffer.concat(chunks));`;
  const { stdout } = await h.execute(process.execPath, ["--input-type=module", "-e", program, dump], {
    cwd: h.root,
  });
  t.true(stdout === (await h.dumpmill(["text", dump])).stdout);
});

test("--limit stops the reading", async (t) => {
  const run = h.cli(["text", "-", "--limit", 2], { input: null });
  run.child.stdin.write(large.slice(0, -50));
  const { code, stdout } = await run;
  t.deepEqual([code, h.parseLines(stdout).length], [0, 2]);
});

linuxTest(
  "Ctrl-C exits with 130 and leaves nothing, even on a silent pipe; a second run is refused",
  async (t) => {
    const path = h.scratch(t);
    const run = h.cli(["text", "-", "-o", path("out.jsonl")], { input: null });
    while (!existsSync(path("out.jsonl.dumpmill-work/plan.json"))) await delay(10);
    await t.throwsAsync(text(h.exampleWiki, { output: path("out.jsonl"), force: true, workDir: path() }), {
      code: "OUTPUT_LOCKED",
    });
    run.child.kill("SIGINT");
    t.like(await run, { code: 130, stderr: "dumpmill: interrupted\n" });
    t.deepEqual(readdirSync(path()), []);
  },
);

test("a job reports progress, and a signal stops it", async (t) => {
  const path = h.scratch(t);
  const dump = path("in.xml", large);
  const seen = [];
  await build(dump, { output: path("out"), only: ["text"], onProgress: (progress) => seen.push(progress) });
  const size = Buffer.byteLength(large);
  t.deepEqual(
    seen.findLast(({ stage }) => stage === "scan"),
    { stage: "scan", stageNumber: 1, stages: 2, unit: "bytes", done: size, total: size },
  );

  await t.throwsAsync(build(dump, { output: path("never"), signal: AbortSignal.abort() }), {
    code: "ABORTED",
  });
  const controller = new AbortController();
  const onProgress = () => controller.abort();
  await t.throwsAsync(build(dump, { output: path("never"), signal: controller.signal, onProgress }), {
    code: "ABORTED",
  });
  t.deepEqual(readdirSync(path()), ["in.xml", "out"]);
});

test("readPages can be left, aborted or abandoned", async (t) => {
  const dump = h.scratch(t)("in.xml", large);
  for await (const page of readPages(dump)) {
    t.is(page.title, "Page 0");
    break;
  }
  const controller = new AbortController();
  const pages = readPages(dump, { signal: controller.signal });
  await pages.next();
  controller.abort();
  await t.throwsAsync(pages.next(), { code: "ABORTED" });

  const program =
    'import { readPages } from "dumpmill"; console.log((await readPages(process.argv[1]).next()).value.title)';
  t.like(await h.execute(process.execPath, ["--input-type=module", "-e", program, dump], { cwd: h.root }), {
    code: 0,
    stdout: "Page 0\n",
  });
});

test("an abandoned readPages stops watching the memory", async (t) => {
  const program = `import { setTimeout as delay } from "node:timers/promises";
    import { readPages } from "dumpmill";
    let checks = 0;
    process.memoryUsage.rss = () => (checks++, 0);
    await (async (pages) => {
      await pages.next();
      while (checks === 0) await delay(10);
      await pages.next();
    })(readPages(process.argv[1]));
    for (let round = 0, seen = -1; seen < checks; round++) {
      if (round === 50) process.exit(1);
      seen = checks;
      await delay(100);
      gc();
      await delay(100);
    }`;
  const args = ["--expose-gc", "--input-type=module", "-e", program, h.scratch(t)("in.xml", large)];
  t.like(await h.execute(process.execPath, args, { cwd: h.root }), { code: 0, stderr: "" });
});

linuxTest("a terminal gets a progress bar with rate and time left", async (t) => {
  const path = h.scratch(t);
  const command = `"${process.execPath}" "${h.bin}" text "${path("in.xml", large)}" -o "${path("out")}" --task-size 30KB`;
  const { stdout } = await h.execute("script", ["-qec", `stty cols 120; ${command}`, "/dev/null"]);
  t.regex(stdout, /scan \[[=-]+\] .* of [\d.]+ MB, .*B\/s, .* left/);
});
