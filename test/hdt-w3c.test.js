import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import * as h from "./helpers.js";
import * as rdf from "./rdf.js";

/** Each suite's syntax, and how many tests its manifest lists. */
const SUITES = {
  "rdf-n-triples": ["ntriples", 70],
  "rdf-n-quads": ["nquads", 87],
  "rdf-turtle": ["turtle", 313],
  "rdf-trig": ["trig", 356],
  "rdf-xml": ["rdfxml", 166],
};

/** Exceptions: these hold U+0000, which HDT cannot store, and must be refused for just that. */
const HOLDS_NUL = /all_controls|ascii_boundaries/;
/** The only others: the parser declares every namespace in scope in an XML literal, used or not. */
const KEEPS_NAMESPACES = ["xml-canon/test001.rdf", "xml-canon/test002.rdf"];

/** A form that does not depend on the labels of blank nodes: each is named by what surrounds it. */
function canonical(triples) {
  const distinct = [...new Map(triples.map((triple) => [triple.join(" "), triple])).values()];
  let names = new Map(
    distinct
      .flat()
      .filter((term) => term.startsWith("_:"))
      .map((node) => [node, "_"]),
  );
  const show = (triple, self) =>
    triple.map((term) => (term === self ? "self" : (names.get(term) ?? term))).join(" ");
  const around = (node) =>
    distinct.filter((triple) => triple.includes(node)).map((triple) => show(triple, node));
  for (let round = Math.min(names.size, 8); round > 0; round--)
    names = new Map([...names.keys()].map((node) => [node, h.digest(around(node).sort().join("\n"))]));
  return distinct.map((triple) => show(triple)).sort();
}

async function listTests(path, manifest) {
  const { triples } = await rdf.roundTrip(path, manifest, { strict: true });
  const valueOf = (subject, name) =>
    triples.find((it) => it[0] === subject && it[1].endsWith(`#${name}`))?.[2];
  const assumedBase =
    triples.find(([, predicate]) => predicate.endsWith("#assumedTestBase"))?.[2] ?? "http://example.org/";
  const entries = triples.filter(
    ([, predicate]) => predicate === "http://www.w3.org/1999/02/22-rdf-syntax-ns#first",
  );
  return entries.map(([, , entry]) => {
    const [action, result] = ["action", "result"]
      .map((name) => valueOf(entry, name))
      .map((url) => url && fileURLToPath(url));
    const name = action.slice(dirname(manifest).length + 1);
    return {
      name,
      action,
      result,
      base: assumedBase + name,
      isNegative: valueOf(entry, "type").includes("Negative"),
    };
  });
}

for (const [suite, [rdfType, count]] of Object.entries(SUITES)) {
  h.sharedTest(`a strict build and a dump pass the W3C suite ${suite}`, async (t) => {
    const path = h.scratch(t);
    execFileSync("tar", [
      "-xf",
      rdf.sharedRdf("w3c-rdf11-tests.tar.xz"),
      "-C",
      path(),
      "--wildcards",
      `*${suite}/*`,
    ]);
    const manifest = readdirSync(path(), { recursive: true }).find((name) =>
      name.endsWith(join(suite, "manifest.ttl")),
    );
    const tests = await listTests(path, path(manifest));
    t.is(tests.length, count);
    const failures = [];
    for (const { name, action, result, base, isNegative } of tests) {
      const options = { strict: true, rdfType, base, threads: 1 };
      const { triples, error } = await rdf.roundTrip(path, action, options).catch((error) => ({ error }));
      const passes = () => {
        if (isNegative) return error?.code === "DAMAGED_INPUT";
        if (HOLDS_NUL.test(name)) return error?.reason.includes("U+0000");
        if (error || !result) return !error;
        if (KEEPS_NAMESPACES.includes(name))
          for (const triple of triples) triple[2] = triple[2].replaceAll(/ xmlns:\w+="[^"]*"/g, "");
        return (
          canonical(triples).join("\n") ===
          canonical(rdf.parseTriples(readFileSync(result, "utf8"))).join("\n")
        );
      };
      if (!passes()) failures.push(`${name}: ${error?.message ?? "wrong result"}`);
    }
    t.deepEqual(failures, []);
  });
}
