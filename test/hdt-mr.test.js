import { existsSync, mkdirSync, readFileSync } from "node:fs";
import test from "ava";
import { buildHdt, openHdt, verifyHdt } from "dumpmill";
import * as h from "./helpers.js";
import * as rdf from "./rdf.js";

const configuration = (properties) =>
  `<?xml version="1.0"?>\n<configuration>\n<!-- <property><name>hdt.file</name><value>no</value></property> -->\n${Object.entries(
    properties,
  )
    .map(
      ([name, value]) => `<property><name>${name}</name><value> ${value} </value><description/></property>\n`,
    )
    .join("")}</configuration>\n`;

const COMMON = {
  "global.path.base": ".",
  "job.dictionary.reducers": 10,
  "job.triples.reducers": 10,
  "job.dictionary.sample.probability": "0.000001",
  "job.dictionary.path.output.delete": true,
  "job.triples.path.output.delete": true,
  "mapreduce.job.queuename": "default",
};

const switches = (dictionary) => ({
  "global.path.input": "lubm",
  "job.dictionary.sample.run": dictionary,
  "job.dictionary.run": dictionary,
  "hdt.dictionary.build": dictionary,
  "job.triples.sample.run": !dictionary,
  "job.triples.run": !dictionary,
  "hdt.build": !dictionary,
});

/** A folder as HDT-MR's users have it: three inputs, and configurations with the settings of its own three. */
function project(t) {
  const path = h.scratch(t);
  for (const [seed, folder] of ["input", "mashup", "lubm"].entries()) {
    mkdirSync(path(folder));
    path(`${folder}/first`, rdf.toNTriples(rdf.randomStatements(seed, 400)));
    path(`${folder}/second.nt`, rdf.toNTriples(rdf.randomStatements(seed + 10, 400)));
    path(`${folder}/_SUCCESS`, "");
  }
  const folders = {
    "job.dictionary.path.sample": "s",
    "job.dictionary.path.output": "d",
    "job.triples.path.output": "t",
  };
  path("HDTMRBuilder.xml", configuration({ ...COMMON, ...folders }));
  path("lubm-dictionary.xml", configuration({ ...COMMON, ...switches(true) }));
  path("lubm-triples.xml", configuration({ ...COMMON, ...switches(false) }));
  const expected = async (folder) => {
    const options = {
      output: path(`${folder}.hdt`),
      rdfType: "ntriples",
      dataset: "http://rdfhdt.org/HDTMR",
    };
    await buildHdt(path(folder), options);
    return h.digest(readFileSync(options.output));
  };
  const run = (line) => h.cli(["hdt-mr", ...line.split(" ").filter(Boolean)], { cwd: path() });
  return { path, run, expected, written: () => h.digest(readFileSync(path("output.hdt"))) };
}

test("with no arguments, and then with another input", async (t) => {
  const { path, run, expected, written } = project(t);
  t.like(await run(""), { code: 0 });
  t.is(written(), await expected("input"));
  t.true(existsSync(path("d/dictionary.hdt")));
  t.like(await run("-i mashup"), { code: 0 });
  t.is(written(), await expected("mashup"));
  t.is(readFileSync(path("triples.info"), "utf8"), "800\n");
});

test("a dictionary alone, and then a run that finishes from it", async (t) => {
  const { path, run, expected, written } = project(t);
  t.regex((await run("-c lubm-triples.xml")).stderr, /dictionary\.hdt: no earlier run.*-rd true/s);
  t.like(await run("-c lubm-dictionary.xml -p 0.01"), { code: 0 });
  t.false(existsSync(path("output.hdt")));
  t.like(await run("-c lubm-triples.xml -Rt 1 -Rts 1"), { code: 0 });
  t.is(written(), await expected("lubm"));
  t.true(readFileSync(path("output.hdt")).includes(readFileSync(path("dictionary/dictionary.hdt"))));
  const { shared, subjects, predicates, objects } = (await openHdt(path("output.hdt"))).info.sections;
  t.is(
    readFileSync(path("dictionary.info"), "utf8"),
    `shared=${shared}\nsubjects=${subjects}\npredicates=${predicates}\nobjects=${objects}\n`,
  );
  for (const input of ["mashup", "lubm/first"])
    t.regex((await run(`-c lubm-triples.xml -i ${input}`)).stderr, /built from other input/);
  t.is(written(), h.digest(readFileSync(path("lubm.hdt"))));
});

test("the command line wins, and the syntax, index and library settings apply", async (t) => {
  const path = h.scratch(t);
  path("mills", readFileSync(rdf.exampleRdf));
  path("hdt.properties", "# sizes\npfc.blocksize = 4\n");
  const args = [
    "hdt-mr",
    "-b",
    path(),
    "-i",
    "mills",
    "-t",
    "turtle",
    "-q",
    "-nt",
    "job",
    "-hc",
    "hdt.properties",
  ];
  t.is((await h.dumpmill([...args, "-bh", "false", "-o", "pfc.blocksize=8"])).stderr, "");
  t.regex((await h.cli(args)).stderr, /already exists\nPass -dd/);
  await h.dumpmill([
    ...args,
    "-rd",
    "false",
    "-rt",
    "false",
    "-fh",
    "mills.hdt",
    "-x",
    "--baseURI",
    "urn:mills",
    "--threads",
    1,
  ]);
  const info = await verifyHdt(path("mills.hdt"));
  t.like(info, { triples: 36, blockSize: 8, indexed: true });
  t.regex(info.header, /^<urn:mills> /);
  for (const wrong of [["-zz"], ["-rd", "maybe"], ["-a", "bucket"], ["-dd", "-dt", "-o", "triplesOrder=OPS"]])
    t.is((await h.cli([...args, ...wrong])).code, 2, wrong.join(" "));
});
