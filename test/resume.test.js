// However a run is stopped, the same command finishes it with the bytes of an unbroken run.
import { existsSync, readdirSync, readFileSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import test from "ava";
import { build, plan, task, text } from "dumpmill";
import * as h from "./helpers.js";
import { prepare, SAMPLE_JOBS } from "./sample-jobs.js";

const unixTest = process.platform === "win32" ? test.skip : test;
const RESUMING = /^resuming: (\d+) of (\d+) tasks done$/m;

function countCommitted(work) {
  try {
    const stages = readdirSync(work).filter((name) => !name.includes("."));
    return stages.flatMap((stage) => readdirSync(join(work, stage))).length;
  } catch {
    return 0;
  }
}

/** Runs the CLI, and signals it once `commits` tasks are committed. */
async function stopAfter(args, work, commits, signal) {
  const run = h.cli([...args, "--threads", 1]);
  while (run.child.exitCode === null && countCommitted(work) < commits) await delay(1);
  run.child.kill(signal);
  return run;
}

for (const [name, job] of Object.entries(SAMPLE_JOBS)) {
  unixTest(`${name} resumes after kills at seeded moments`, async (t) => {
    const path = h.scratch(t);
    const args = prepare(job, path, "100KB");
    const planned = JSON.parse((await h.dumpmill(["plan", "--json", ...args("whole")])).stdout);
    const tasks = planned.stages.reduce((sum, stage) => sum + stage.tasks, 0);
    await h.dumpmill(args("whole"));

    const random = h.seeded(tasks);
    const [output, work] = [path(`broken/${job.output}`), path(`broken/${job.output}.dumpmill-work`)];
    const moments = [
      1 + random.below(3),
      ...Array.from({ length: 3 }, () => 4 + random.below(tasks - 4)).sort((a, b) => a - b),
    ];
    const runs = [];
    for (const [index, commits] of moments.entries()) {
      if (!existsSync(output))
        runs.push(await stopAfter(args("broken"), work, commits, index === 1 ? "SIGINT" : "SIGKILL"));
    }
    // On a busy machine a signal can come after the output has.
    if (existsSync(work) || !existsSync(output))
      runs.push(await h.dumpmill([...args("broken"), "--force", "--memory", "200MB"]));
    t.regex(runs[1].stderr, RESUMING);
    t.is(Number(RESUMING.exec(runs[1].stderr)[2]), tasks);
    t.deepEqual(h.digests(path("broken")), h.digests(path("whole")));
  });

  unixTest(`${name} resumes after a write fails`, async (t) => {
    const path = h.scratch(t);
    const args = prepare(job, path, "100KB");
    await h.dumpmill(args("whole"));
    // The limit on a file's size rises until the run gets through, so writes fail in one stage after another.
    const failures = [];
    for (let blocks = 1; ; blocks *= 5) {
      const run = await h.execute("sh", [
        "-c",
        `ulimit -f ${blocks}; exec "$@"`,
        "sh",
        process.execPath,
        h.bin,
        ...args("broken"),
      ]);
      if (run.code === 0) break;
      failures.push(run);
      t.is(run.code, 1, run.stderr);
      t.regex(run.stderr, /too large[^]*Free some space/);
      const left = readdirSync(path("broken")).map((entry) => path(`broken/${entry}`));
      t.true(
        left.every((entry) => entry.endsWith(".dumpmill-work") && run.stderr.includes(entry)),
        String(left),
      );
    }
    t.true(failures.length > 1);
    t.deepEqual(h.digests(path("broken")), h.digests(path("whole")));
  });

  unixTest(`${name} runs from its printed plan, one process a task`, async (t) => {
    const path = h.scratch(t);
    const args = prepare(job, path, "1MB");
    await h.dumpmill(args("whole"));
    const { stdout: script } = await h.dumpmill(["plan", ...args("it's planned")]);
    const { code, stderr } = await h.execute("sh", ["-e", path("plan.sh", script)]);
    t.is(code, 0, stderr);
    const [, done, tasks] = RESUMING.exec(stderr);
    t.is(done, tasks);
    t.deepEqual(h.digests(path("it's planned")), h.digests(path("whole")));
  });
}

/** A text job with every task of its scan committed. */
async function halfDone(t) {
  const path = h.scratch(t);
  const dump = path("in.xml", h.dumpXml(h.randomPages(21, 40, 100)));
  const options = {
    output: path("out.jsonl"),
    taskSize: "12KB",
    titles: path("titles", "Page 1\nPage 20\nPage 39\n"),
  };
  const { workFolder, stages } = await plan(() => text(dump, options));
  for (const index of stages[0].pending) await task(workFolder, "scan", index);
  const finish = async (changes) => (await text(dump, { ...options, ...changes })).stages[0].resumedTasks;
  return { path, dump, workFolder, scans: stages[0].tasks, finish };
}

test("a task that a power cut damaged is run again", async (t) => {
  const { path, workFolder, scans, finish } = await halfDone(t);
  const records = join(workFolder, "scan/0/text.records");
  writeFileSync(records, Buffer.alloc(readFileSync(records).length));
  truncateSync(join(workFolder, "scan/1/task.json"), 10);
  t.is(await finish(), scans - 2);
  t.deepEqual(
    h.readLines(path("out.jsonl")).map(({ id }) => id),
    [2, 21, 40],
  );
});

test("a damaged task costs the stages that awaited it, and no others", async (t) => {
  const path = h.scratch(t);
  const run = () => build(h.exampleWiki, { output: path("out") });
  const { workFolder, stages } = await plan(run);
  for (const { name, pending } of stages) for (const index of pending) await task(workFolder, name, index);
  truncateSync(join(workFolder, "datapack-graph/0/usage"), 1);
  t.deepEqual(
    (await run()).stages.filter(({ tasks, resumedTasks }) => resumedTasks < tasks).map(({ name }) => name),
    ["graph", "prune", "tables", "format", "join"].map((name) => `datapack-${name}`),
  );
  await build(h.exampleWiki, { output: path("whole") });
  t.deepEqual(h.digests(path("out")), h.digests(path("whole")));
});

test("threads and memory may change, and nothing else", async (t) => {
  const same = await halfDone(t);
  t.is(await same.finish({ threads: 3, memory: "99MB" }), same.scans);
  t.is(await (await halfDone(t)).finish({ verbatim: true }), 0);
  t.is(await (await halfDone(t)).finish({ onError: "skip" }), 0);
  for (const name of ["in.xml", "titles"]) {
    const changed = await halfDone(t);
    utimesSync(changed.path(name), 1, 1);
    t.is(await changed.finish(), 0, name);
  }
});

test("a task refuses another version, a missing plan, a changed input and a stage out of turn", async (t) => {
  const path = h.scratch(t);
  const dump = path("in.xml", readFileSync(h.exampleWiki));
  const { workFolder } = await plan(() => text(dump, { output: path("out.jsonl") }));
  await t.throwsAsync(task(workFolder, "text", 0), { code: "CLUSTER", message: /earlier stage scan/ });
  await t.throwsAsync(task(workFolder, "scan", 1), { code: "USAGE" });
  await t.throwsAsync(task(path("elsewhere"), "scan", 0), { code: "CLUSTER", message: /not shared/ });
  path("in.xml", "changed");
  await t.throwsAsync(task(workFolder, "scan", 0), { code: "CLUSTER", message: /has changed/ });
  const file = join(workFolder, "plan.json");
  writeFileSync(file, JSON.stringify({ ...h.readJson(file), version: "0.0.1" }));
  await t.throwsAsync(task(workFolder, "scan", 0), { code: "CLUSTER", message: /version 0\.0\.1 planned/ });
});

test("a task that runs twice at once commits once", async (t) => {
  const path = h.scratch(t);
  const run = () => text(h.exampleWiki, { output: path("out.jsonl") });
  const { workFolder } = await plan(run);
  await Promise.all([1, 2, 3].map(() => task(workFolder, "scan", 0)));
  t.like(await run(), { text: { written: 11 }, stages: [{ resumedTasks: 1 }] });
});

test("a pipe, or a job that writes no file, has no plan and cannot go to Spark", async (t) => {
  const output = h.scratch(t)("out");
  for (const args of [
    ["plan", "text", "-", "-o", output],
    ["plan", "info", h.exampleWiki],
    ["text", "-", "-o", output, "--executor", "spark"],
  ]) {
    t.like(await h.cli(args), { code: 2, stdout: "" }, args.join(" "));
  }
});

test("without Spark the message says how to get it", async (t) => {
  const path = h.scratch(t);
  const env = { ...process.env, PATH: path(), SPARK_HOME: "" };
  const { code, stderr } = await h.cli(["text", h.exampleWiki, "-o", path("out"), "--executor", "spark"], {
    env,
  });
  t.is(code, 1);
  t.regex(stderr, /Spark was not found.*\nInstall Spark or PySpark/);
  t.deepEqual(readdirSync(path()), []);
});
