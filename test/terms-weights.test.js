import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "ava";
import { terms } from "dumpmill";
import { python, pythonTest, readJson, scratch, seeded } from "./helpers.js";
import { analyze, jsonLines, randomDocuments } from "./terms-helpers.js";

const EXAMPLE = ["owl owl cat cat cat dog", "cat dog dog fox", "owl owl owl cat emu emu", "cat fox"];
const round = (value) => Number(value.toFixed(6));
const rounded = (row) => Object.fromEntries(Object.entries(row).map(([term, value]) => [term, round(value)]));
const idfs = ({ vocabulary }) => vocabulary.map(({ term, idf }) => `${term} ${round(idf)}`).join(", ");
const columns = ({ vocabulary }) => vocabulary.map(({ term }) => term).join(" ");

test("the worked example, by scikit-learn's formula", async (t) => {
  const run = await analyze(t, EXAMPLE, { minDf: 1 });
  t.is(idfs(run), "cat 1, owl 1.510826, dog 1.510826, emu 1.916291, fox 1.510826");
  t.deepEqual(run.tfidf.map(rounded), [
    { cat: 0.664, dog: 0.334396, owl: 0.668792 },
    { cat: 0.283833, dog: 0.857643, fox: 0.428821 },
    { cat: 0.166132, emu: 0.636715, owl: 0.75299 },
    { cat: 0.551939, fox: 0.833884 },
  ]);
});

test("the worked example, by gensim's", async (t) => {
  const run = await analyze(t, EXAMPLE, { minDf: 1, weighting: "gensim" });
  t.is(idfs(run), "cat 0, owl 1, dog 1, emu 2, fox 1");
  t.deepEqual(run.tfidf.map(rounded), [
    { dog: 0.447214, owl: 0.894427 },
    { dog: 0.894427, fox: 0.447214 },
    { owl: 0.6, emu: 0.8 },
    { fox: 1 },
  ]);
  t.deepEqual(run.counts[3], { cat: 1, fox: 1 });
});

test("the worked example, by Spark's", async (t) => {
  for (const options of [{ weighting: "spark", minTf: 2 }, { preset: "lsa" }]) {
    const run = await analyze(t, EXAMPLE, options);
    t.is(idfs(run), "cat 0.916291, owl 0.510826, dog 0.916291, fox 1.609438");
    t.deepEqual(run.tfidf.map(rounded), [
      { cat: 2.748872, owl: 1.021651 },
      { dog: 1.832581 },
      { owl: 1.532477 },
      {},
    ]);
    t.deepEqual(run.report.dropped.tokens, { outsideVocabulary: 2, belowMinTf: 6 });
  }
});

test("the lsa preset drops titles, compounds, short words and short documents", async (t) => {
  const text = "owls owl well-known well-known ox ox b2b b2b 中文 中文 owl's";
  const titles = ["Owl", "Listeria", "My Category", "Apollo 11", "Ω", "Barn owl"];
  const documents = [...titles.map((title) => ({ title, text })), { title: "Short", text: "the owl" }];
  const { counts, report, vocabulary } = await analyze(t, documents, { preset: "lsa" });
  t.deepEqual(counts, [{ owl: 3 }, { owl: 3 }]);
  t.deepEqual(vocabulary, [{ term: "owl", tf: 6, df: 2, idf: 0 }]);
  t.deepEqual(report.dropped.documents, { title: 4, tooFewTerms: 1 });
  t.is((await analyze(t, [...documents, ""])).counts.length, 8);
});

test("each limit of the vocabulary", async (t) => {
  const kept = async (options, documents = EXAMPLE) => columns(await analyze(t, documents, options));
  t.is(await kept({}), "cat owl dog fox");
  t.is(await kept({ vocab: 4, minDf: 1 }), "cat owl dog emu");
  t.is(await kept({ vocab: "all", minDf: 0.75 }), "cat");
  t.is(await kept({ maxDf: 0.5 }), "owl dog fox");
  t.is(await kept({ maxDf: 3, minTotal: 3 }), "owl dog");
  const many = ["owl emu ".repeat(48) + "fox ".repeat(300), "owl owl emu"];
  t.is(await kept({ vocab: "auto" }, many), "owl");
  t.is(await kept({ minDf: 1 }, many), "fox owl emu");
});

test("an empty vocabulary names its cause, and writes nothing", async (t) => {
  const causes = [
    [EXAMPLE, { minDf: 5 }, /--min-df 5 needs/],
    [EXAMPLE, { minDf: 1, maxDf: 0.1 }, /--max-df 0.1 allows/],
    [EXAMPLE, { minDf: 3, maxDf: 3 }, /both --min-df 3 and --max-df 3/],
    [EXAMPLE, { vocab: "auto" }, /--vocab auto needs/],
    [EXAMPLE, { minTf: 7 }, /--min-tf 7 needs/],
    [EXAMPLE, { minLength: 9 }, /--min-length/],
    [[], {}, /no documents/],
  ];
  for (const [documents, options, message] of causes) {
    const path = scratch(t);
    const run = terms(path("in.jsonl", jsonLines(documents)), { output: path("out"), ...options });
    await t.throwsAsync(run, { code: "EMPTY_RESULT", message });
    t.deepEqual(readdirSync(path()), ["in.jsonl"]);
  }
});

test("--vocabulary weighs new documents with the earlier columns, IDF and settings", async (t) => {
  const lemmas = scratch(t)("lemmas.tsv", "hound\tdog\n");
  const earlier = await analyze(t, EXAMPLE, { weighting: "spark", normalize: "none", lemmas });
  writeFileSync(lemmas, "");
  const vocabulary = earlier.output;
  const later = await analyze(t, ["hound dog dog owls yak", "yak"], { vocabulary });
  t.deepEqual(later.vocabulary, earlier.vocabulary);
  t.deepEqual(later.tfidf.map(rounded), [{ dog: round(3 * Math.log(5 / 3)) }, {}]);
  t.deepEqual(readJson(join(later.output, "settings.json")), readJson(join(vocabulary, "settings.json")));
  for (const clash of [{ weighting: "gensim" }, { minDf: 1 }]) {
    await t.throwsAsync(analyze(t, EXAMPLE, { vocabulary, ...clash }), { code: "USAGE" });
  }
  writeFileSync(join(vocabulary, "settings.json"), '{"version": 2}');
  await t.throwsAsync(analyze(t, EXAMPLE, { vocabulary }), { code: "NEWER_FORMAT" });
});

const COMPARE = `
import json, sys, numpy as np, pandas as pd, pyarrow.parquet as pq, scipy.io, scipy.sparse as sp
from gensim import corpora, matutils, models
from sklearn.datasets import load_svmlight_file
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

folder = sys.argv[1]
texts = [json.loads(line)["text"] for line in open(f"{folder}/in.jsonl")]
terms = list(pd.read_csv(f"{folder}/sklearn-npz/vocabulary.tsv", sep="\\t")["term"])
vectorizer = TfidfVectorizer(min_df=2)
expected = {"sklearn": vectorizer.fit_transform(texts)[:, [vectorizer.vocabulary_[term] for term in terms]]}
counts = CountVectorizer(vocabulary=terms).transform(texts)
dictionary = corpora.Dictionary.load_from_text(f"{folder}/gensim-npz/dictionary.txt")
bags = [dictionary.doc2bow(text.split()) for text in texts]
as_matrix = lambda corpus: matutils.corpus2csc(corpus, len(terms), num_docs=len(texts)).T
expected["gensim"] = as_matrix(models.TfidfModel(bags)[bags])

def from_parquet(path):
    table, shape = pd.read_parquet(path), json.loads(pq.read_metadata(path).metadata[b"shape"])
    return sp.csr_matrix((table["value"], (table["row"], table["column"])), shape)

readers = {
    "npz": [sp.load_npz],
    "mtx": [scipy.io.mmread, lambda path: as_matrix(corpora.MmCorpus(path))],
    "libsvm": [lambda path: load_svmlight_file(path, n_features=len(terms))[0], lambda path: as_matrix(corpora.SvmLightCorpus(path))],
    "parquet": [from_parquet],
}
gaps = {"gensim dictionary": abs(as_matrix(models.TfidfModel(dictionary=dictionary)[bags]) - expected["gensim"]).max()}
for weighting, weights in expected.items():
    for extension, loads in readers.items():
        for name, theirs in [("tfidf", weights), ("counts", counts)]:
            for number, load in enumerate(loads):
                ours = sp.csr_matrix(load(f"{folder}/{weighting}-{extension}/{name}.{extension}"))
                gaps[f"{weighting} {name}.{extension} {number}"] = float(abs(ours - theirs).max() + abs(ours.nnz - theirs.nnz))

stats = pd.read_parquet(f"{folder}/sklearn-npz/term-stats.parquet")
every = CountVectorizer(vocabulary=list(stats["term"])).transform(texts)
documents = pd.read_parquet(f"{folder}/sklearn-npz/documents.parquet")
print(json.dumps({
    "gaps": gaps,
    "columns": [len(terms), len(vectorizer.vocabulary_)],
    "isCanonical": bool(sp.load_npz(f"{folder}/sklearn-npz/tfidf.npz").has_canonical_format),
    "statsAgree": bool((every.sum(0).A1 == stats["tf"]).all() and (every.getnnz(0) == stats["df"]).all()),
    "documentsAgree": bool((every.sum(1).A1 == documents["terms"]).all() and (every.getnnz(1) == documents["distinct_terms"]).all()),
    "lastDocument": documents[["row", "id", "title"]].to_dict("records")[-1],
    "tf": {"count": len(stats), "mean": stats["tf"].mean(), "median": stats["tf"].median(), "max": int(stats["tf"].max())},
}))`;

pythonTest("every format loads in scipy, scikit-learn or gensim, and equals their own weights", async (t) => {
  const path = scratch(t);
  const input = path("in.jsonl", jsonLines(randomDocuments(seeded(1), 400)));
  let report;
  for (const weighting of ["sklearn", "gensim"]) {
    for (const matrixFormat of ["npz", "mtx", "libsvm", "parquet"]) {
      const output = path(`${weighting}-${matrixFormat}`);
      report = await terms(input, { output, weighting, matrixFormat, taskSize: "40KB" });
    }
  }
  const { gaps, columns, tf, ...checks } = await python(COMPARE, path());
  t.is(Object.keys(gaps).length, 25);
  t.deepEqual(
    Object.entries(gaps).filter(([, gap]) => !(gap < 1e-12)),
    [],
  );
  t.is(columns[0], columns[1]);
  t.like(report.terms.tf, tf);
  const lastDocument = { row: 399, id: 499, title: "Document 399" };
  t.deepEqual(checks, { isCanonical: true, statsAgree: true, documentsAgree: true, lastDocument });
});
