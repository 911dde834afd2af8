import { chmodSync, cpSync, existsSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import test from "ava";
import * as h from "../helpers.js";
import { prepare, SAMPLE_JOBS } from "../sample-jobs.js";
import { startCluster } from "./cluster.js";

let cluster;
test.before(async () => (cluster = await startCluster()));
test.after.always(() => cluster?.stop());

const onSpark = (args, ...more) => h.cli([...args, ...cluster.options, ...more], { env: cluster.env });

for (const [name, job] of Object.entries(SAMPLE_JOBS)) {
  test(`${name} gives the local executor's bytes`, async (t) => {
    const path = h.scratch(t);
    const args = prepare(job, path);
    await h.dumpmill(args("local"));
    const { code, stderr } = await onSpark(args("spark"), "--work-dir", path("work"), "--memory", "256MB");
    t.is(code, 0, stderr);
    t.deepEqual(h.digests(path("spark")), h.digests(path("local")));
    t.deepEqual(readdirSync(path("work")), []);
  });
}

test("a failed task's own error reaches the terminal", async (t) => {
  const path = h.scratch(t);
  const dump = path("cut.xml", h.dumpXml(h.randomPages(1, 20, 50)).slice(0, -99));
  const { code, stderr } = await onSpark(["text", dump, "-o", path("out"), "--task-size", "8KB"]);
  t.is(code, 1);
  t.regex(stderr, /^dumpmill: .*cut\.xml: byte \d+: the file is cut short: .*"Page 19"\nGet the whole file/m);
});

/** Runs a small job with `script` as the workers' dumpmill. */
function withWorkerCommand(path, script) {
  chmodSync(path("worker", `#!/bin/sh\n${script}\n`), 0o755);
  return onSpark(
    ["text", h.exampleWiki, "-o", path("out")],
    "--spark-conf",
    `spark.dumpmill.command=${path("worker")}`,
  );
}

test("a worker with another version is named", async (t) => {
  const path = h.scratch(t);
  for (const name of ["bin", "dist"]) cpSync(join(h.root, name), path(`old/${name}`), { recursive: true });
  for (const name of ["native", "node_modules"]) symlinkSync(join(h.root, name), path(`old/${name}`));
  path("old/package.json", '{"type": "module", "version": "0.0.1"}');
  const { code, stderr } = await withWorkerCommand(
    path,
    `exec "${process.execPath}" "${path("old/bin/dumpmill.js")}" "$@"`,
  );
  t.is(code, 1);
  t.regex(stderr, /has dumpmill 0\.0\.1, but version .* planned the job\nInstall the same version/);
});

test("a worker that cannot see the work folder is named", async (t) => {
  const path = h.scratch(t);
  // The worker finds its own empty disk where the work folder should be.
  const { code, stderr } = await withWorkerCommand(
    path,
    `shift 2; exec "${process.execPath}" "${h.bin}" task "${path("unshared")}" "$@"`,
  );
  t.is(code, 1);
  t.regex(stderr, /the work folder is not shared.*\nGive a --work-dir that every worker sees/);
});

test("one bzip2 stream is split among tasks, which outlive the loss of a worker", async (t) => {
  const path = h.scratch(t);
  const input = () => path("wiki.bz2", h.pack("bzip2 -1", h.dumpXml(h.randomPages(2, 900, 300))));
  const args = prepare({ ...SAMPLE_JOBS.build, input }, path, "16KB");
  await h.dumpmill(args("local"));
  const run = onSpark(args("spark"));
  const scans = path("spark/built.dumpmill-work/scan");
  const committed = () => (existsSync(scans) ? readdirSync(scans).length : 0);
  while (committed() < 8 && run.child.exitCode === null) await delay(20);
  cluster.killWorker();
  const committedAtKill = committed();
  const { code, stderr } = await run;
  t.is(code, 0, stderr);
  t.true(
    committedAtKill >= 8 && committedAtKill < h.readJson(path("spark/built/report.json")).stages[0].tasks,
  );
  t.deepEqual(h.digests(path("spark")), h.digests(path("local")));
});
