import { datapackOf, generatedPack, judgeThroughput, linkAll, megabytesOf } from "../datapack-inputs.js";
import { generatedQueries, generatedWiki } from "../generated-wiki.js";
import { dumpmill, judge, race } from "../measure.js";

const [SMALL, LARGE] = [200, 2000];
const [small, large] = [generatedWiki(SMALL), generatedWiki(LARGE)];
const figures = race(
  "`datapack --memory 512MB` on generated wikis",
  {
    small: datapackOf(`datapack, ${SMALL} MB`, small, "--memory", "512MB"),
    large: datapackOf(`datapack, ${LARGE} MB`, large, "--memory", "512MB"),
  },
  1,
);
judgeThroughput(figures.large, large);
judge("peak memory, mapped files included", figures.large.memory, " MB", { atMost: 512 + 150 });
const growth = figures.large.cpu / megabytesOf(large) / (figures.small.cpu / megabytesOf(small));
judge("CPU time for each MB, large against small", growth, "×", { atMost: 1.25 });

const QUERIES = 500_000;
const linking = race("`link` on their datapacks", {
  small: dumpmill(`one query, ${SMALL} MB wiki`, "link", generatedPack(SMALL), "ca da"),
  large: dumpmill(`one query, ${LARGE} MB wiki`, "link", generatedPack(LARGE), "ca da"),
  batch: linkAll(
    `${QUERIES} queries, ${LARGE} MB wiki`,
    generatedPack(LARGE),
    generatedQueries(LARGE, QUERIES),
  ),
});
judge("time for one query, large against small", linking.large.wall / linking.small.wall, "×", {
  atMost: 1.1,
});
judge("queries for each CPU second", QUERIES / linking.batch.cpu, "", { atLeast: 200_000 });
