// Against a mock of the dump site on loopback. No test here opens any other connection.
import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { setTimeout as delay } from "node:timers/promises";
import test from "ava";
import { fetchDump, info } from "dumpmill";
import * as h from "./helpers.js";

const hash = (algorithm, bytes) => createHash(algorithm).update(bytes).digest("hex");
const contentOf = (name) => Buffer.from(h.dumpXml([{ title: name, text: "word ".repeat(2000) }]));
const PARTS = ["p1p9", "p10p19", "p20p29"].map((range) => `xwiki-20260801-pages-articles1.xml-${range}.bz2`);

function job(names, status = "done") {
  const entry = (name) => [
    name,
    { size: contentOf(name).length, url: `/elsewhere/${name}`, sha1: hash("sha1", contentOf(name)) },
  ];
  return { status, files: Object.fromEntries(names.map(entry)) };
}

const listing = (...dates) =>
  ["../", ...dates, "latest/"].map((name) => `<a href="${name}">${name}</a>`).join("\n");

const SITE = {
  "xwiki/": listing("20260701/", "20260801/", "20260901/"),
  "xwiki/20260901/dumpstatus.json": {
    jobs: { articlesdump: job(["xwiki-20260901-pages-articles.xml.bz2"], "in-progress") },
  },
  "xwiki/20260801/dumpstatus.json": {
    jobs: { articlesdump: job(PARTS), pagepropstable: job([], "waiting") },
  },
  "xwiki/20260701/dumpstatus.json": {
    jobs: {
      articlesmultistreamdump: job([
        "xwiki-20260701-pages-articles-multistream.xml.bz2",
        "xwiki-20260701-pages-articles-multistream-index.txt.bz2",
      ]),
      pagepropstable: job(["xwiki-20260701-page_props.sql.gz"]),
    },
  },
};

/** Serves `pages` and any dump file. `misbehave` may answer a dump file's request instead. */
async function mock(t, pages = SITE, misbehave = () => {}) {
  const seen = { requests: [], open: 0, mostOpen: 0 };
  const server = createServer(async (request, response) => {
    const path = request.url.replace("/mirror/", "");
    const name = path.split("/").at(-1);
    if (!/\.(bz2|gz)$/.test(name)) {
      const page = pages[path];
      return response.writeHead(page ? 200 : 404).end(typeof page === "object" ? JSON.stringify(page) : page);
    }
    const start = Number(/\d+/.exec(request.headers.range ?? "0"));
    const earlier = seen.requests.filter((other) => other.name === name).length;
    seen.requests.push({ name, start, agent: request.headers["user-agent"], time: Date.now() });
    seen.mostOpen = Math.max(seen.mostOpen, ++seen.open);
    await delay(5);
    seen.open--;
    const content = contentOf(name);
    const begin = () => {
      const range = start > 0 && {
        "Content-Range": `bytes ${start}-${content.length - 1}/${content.length}`,
      };
      return response.writeHead(range ? 206 : 200, { "Content-Length": content.length - start, ...range });
    };
    misbehave({ name, start, earlier, content, response, begin });
    if (response.headersSent) return;
    return start >= content.length ? response.writeHead(416).end() : begin().end(content.subarray(start));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.teardown(() => server.close().closeAllConnections());
  const path = h.scratch(t);
  const options = { mirror: `http://127.0.0.1:${server.address().port}/mirror/`, output: path("dumps") };
  return {
    seen,
    path,
    options,
    fetch: (more) => fetchDump("xwiki", { ...options, ...more }),
    names: () => readdirSync(path("dumps")).sort(),
  };
}

test("the newest complete dump is downloaded over two connections, and can be read", async (t) => {
  const { seen, options, fetch, names } = await mock(t);
  const { stdout } = await h.dumpmill([
    "fetch",
    "xwiki",
    "--mirror",
    options.mirror,
    "-o",
    options.output,
    "--contact",
    "me@example.org",
  ]);
  t.deepEqual(names(), PARTS.toSorted());
  t.is((await info(stdout.trim().split("\n"))).pages, 3);
  t.true(seen.mostOpen <= 2);
  t.regex(seen.requests[0].agent, /^dumpmill\/[\d.]+ \(me@example\.org\) node\/[\d.]+$/);
  t.like(await fetch(), { date: "20260801", files: [{ downloaded: false }] });
  t.is(seen.requests.length, 3);
});

test("--with takes the newest dump that has the table, --date takes its own, and --list takes nothing", async (t) => {
  const { path, fetch, names } = await mock(t);
  t.is((await fetch({ date: "2026-07-01", list: true })).dumps.length, 1);
  t.deepEqual(readdirSync(path()), []);
  await fetch({ with: ["page_props"] });
  t.deepEqual(names(), [
    "xwiki-20260701-page_props.sql.gz",
    "xwiki-20260701-pages-articles-multistream.xml.bz2",
  ]);
  await t.throwsAsync(fetch({ date: "20260901" }), {
    code: "NOT_FOUND",
    message: /no complete dump of xwiki for 20260901/,
  });
});

test("a newer Content File Export wins, once its checksums are there", async (t) => {
  const [folder, name] = ["other/mediawiki_content_current/xwiki/", "xwiki-2026-09-01-p1p9.xml.bz2"];
  const { fetch, names } = await mock(t, {
    ...SITE,
    [folder]: listing("2026-09-01/", "2026-10-01/"),
    [`${folder}2026-09-01/xml/bzip2/SHA256SUMS`]: `${hash("sha256", contentOf(name))}  ${name}\n`,
  });
  t.like(await fetch(), { date: "20260901", source: "export", files: [{ bytes: contentOf(name).length }] });
  t.deepEqual(names(), [name]);
  t.like(await fetch({ source: "legacy", list: true }), { date: "20260801" });
});

h.sharedTest("a real status lists its parts, and its checksums are enforced", async (t) => {
  const status = h.readJson(h.sharedDump("meta/enwiki-20240801-dumpstatus.json"));
  const { options, names } = await mock(t, {
    "enwiki/": listing("20240801/"),
    "enwiki/20240801/dumpstatus.json": status,
  });
  const args = ["fetch", "enwiki", "--mirror", options.mirror, "-o", options.output, "--with", "page_props"];
  const lines = (await h.dumpmill([...args, "--list"])).stdout.trim().split("\n");
  t.is(lines.length, 67 + 1);
  t.regex(lines.at(-1), /^enwiki-20240801-page_props\.sql\.gz\t4\d{8}\thttp:/);
  const { code, stderr } = await h.cli(args);
  t.is(code, 1);
  t.regex(stderr, /does not match its sha1 checksum/);
  t.deepEqual(
    names().filter((name) => !name.endsWith(".part")),
    [],
  );
});

test("cut connections are resumed where they broke", async (t) => {
  const cut = ({ start, content, response, begin }) =>
    start + 3000 < content.length &&
    begin().write(content.subarray(start, start + 3000), () => setTimeout(() => response.destroy(), 50));
  const { seen, path, fetch } = await mock(t, SITE, cut);
  await fetch({ retries: 3 });
  t.deepEqual(readFileSync(path(`dumps/${PARTS[0]}`)), contentOf(PARTS[0]));
  t.deepEqual(
    [...new Set(seen.requests.filter(({ name }) => name === PARTS[0]).map(({ start }) => start))],
    [0, 3000, 6000, 9000],
  );
});

test("an earlier run's part is continued, or begun again if it is damaged or the server cannot resume", async (t) => {
  const ignoreRange = ({ name, content, response }) => name === PARTS[2] && response.end(content);
  const { seen, path, fetch, names } = await mock(t, SITE, ignoreRange);
  mkdirSync(path("dumps"));
  PARTS.forEach((name, index) =>
    path(`dumps/${name}.part`, index === 1 ? "damaged" : contentOf(name).subarray(0, 500)),
  );
  await fetch();
  t.deepEqual(
    PARTS.map((part) => seen.requests.filter(({ name }) => name === part).map(({ start }) => start)),
    [[500], [7, 0], [500]],
  );
  t.deepEqual(
    names().map((name) => readFileSync(path(`dumps/${name}`))),
    PARTS.toSorted().map(contentOf),
  );
});

test("429 and Retry-After are honoured, and a server that keeps failing ends the run", async (t) => {
  const busy = ({ name, earlier, response }) =>
    name === PARTS[0] && earlier === 0 && response.writeHead(429, { "Retry-After": 1 }).end();
  const { seen, fetch } = await mock(t, SITE, busy);
  const notices = [];
  await fetch({ onNotice: (notice) => notices.push(notice) });
  const [refused, retried] = seen.requests.filter(({ name }) => name === PARTS[0]);
  t.true(retried.time - refused.time >= 1000);
  t.regex(notices[0], /429.*pause of 1 s/);

  const broken = await mock(t, SITE, ({ response }) => response.writeHead(503).end());
  await t.throwsAsync(broken.fetch({ retries: 1 }), {
    code: "DOWNLOAD",
    message: /gave up after 2 tries.*503/,
  });
});

test("a file never gets its name with a wrong checksum, nor replaces another without --force", async (t) => {
  const corrupt = await mock(t, SITE, ({ content, begin }) => begin().end(Buffer.alloc(content.length)));
  await t.throwsAsync(corrupt.fetch({ date: "20260701" }), { code: "DOWNLOAD", message: /checksum/ });
  t.deepEqual(corrupt.names(), []);

  const { path, fetch } = await mock(t);
  mkdirSync(path("dumps"));
  const mine = path(`dumps/${PARTS[0]}`, "mine");
  await t.throwsAsync(fetch(), { code: "OUTPUT_EXISTS" });
  t.is(readFileSync(mine, "utf8"), "mine");
  await fetch({ force: true });
  t.deepEqual(readFileSync(mine), contentOf(PARTS[0]));
});

test("names from the server never leave the output folder", async (t) => {
  for (const name of ["../x.bz2", "/tmp/x.bz2", "a\\..\\..\\x.bz2", "C:x.bz2", ".bashrc"]) {
    const { path, fetch } = await mock(t, {
      "xwiki/20260801/dumpstatus.json": { jobs: { articlesdump: job([name]) } },
    });
    await t.throwsAsync(fetch({ date: "20260801" }), { code: "DOWNLOAD", message: /not a plain name/ });
    t.deepEqual(readdirSync(path()), []);
  }
});

test("a signal stops the download, and keeps the part", async (t) => {
  const { fetch, names } = await mock(t, SITE, ({ content, begin }) =>
    begin().write(content.subarray(0, 99)),
  );
  const controller = new AbortController();
  const onProgress = ({ done }) => done > 0 && controller.abort();
  await t.throwsAsync(fetch({ date: "20260701", signal: controller.signal, onProgress }), {
    code: "ABORTED",
  });
  t.deepEqual(names(), ["xwiki-20260701-pages-articles-multistream.xml.bz2.part"]);
});
