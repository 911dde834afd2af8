// The first run spends several minutes on making 5 GB of input.
import { cikm, duckdb, encode } from "../encode-inputs.js";
import { compare, judge, race } from "../measure.js";

const [small, large, real] = [cikm(1), cikm(10), cikm(38)];

const figures = race(
  "`encode --preset cikm2016` to HDF5, at ten times the size",
  {
    small: encode("encode, 100 MB", small.path),
    large: encode("encode, 1 GB", large.path),
    peer: duckdb(large.path),
  },
  3,
);
judge("CPU time for ten times the input", figures.large.cpu / figures.small.cpu, "×", { atMost: 11 });
compare(figures.large, figures.peer, "cpu", 2.5);

const { capped } = race(
  `The size of the real data set, ${(real.megabytes / 1000).toFixed(1)} GB`,
  { capped: encode("encode --memory 2GB", real.path, "--memory", "2GB") },
  1,
);
judge("peak memory", capped.memory, " MB", { atMost: 2048 + 150 });
