import { cikm, duckdb, encode } from "../encode-inputs.js";
import { compare, judge, race } from "../measure.js";

const { path, megabytes } = cikm(1);

const figures = race(`\`encode --preset cikm2016\` on ${megabytes.toFixed(0)} MB`, {
  hdf5: encode("encode, to HDF5", path),
  peer: duckdb(path),
  parquet: encode("encode, to Parquet", path, "--format", "parquet"),
  tsv: encode("encode, to TSV", path, "--format", "tsv"),
  compressed: encode("encode, to compressed HDF5", path, "--compress"),
});
compare(figures.hdf5, figures.peer, "cpu", 2.5);
compare(figures.parquet, figures.peer, "cpu", 2.5);
judge("peak memory, as a share of DuckDB's", figures.hdf5.memory / figures.peer.memory, "×", { atMost: 1 });
judge("input for each CPU second", megabytes / figures.hdf5.cpu, " MB", { atLeast: 100 });
