// The entry of the thread that writes HDF5. Each message is a task, and each answer its fault, if any.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { parentPort } from "node:worker_threads";
import type { TaskSpec } from "../engine/plan.js";
import { toDumpmillError } from "../errors.js";
import { native } from "../native.js";
import type { Hdf5Params } from "./formats.js";
import { writeHdf5File } from "./hdf5-file.js";
import { writePandasTable } from "./pandas.js";

// HDF5 stamps each dataset with the time, and h5wasm has no switch for that. This thread's clock is its own.
Date.now = () => 0;

function run(spec: Required<TaskSpec>): void {
  const { files, compress } = spec.params as Hdf5Params;
  const { name, tables } = files[spec.index] ?? { name: "", tables: [] };
  mkdirSync(join(spec.folder, "out"));
  writeHdf5File(join(spec.folder, "out", name), compress, (file) => {
    for (const table of tables) {
      const values = new (native().EncodedTable)(JSON.stringify(spec), table.number);
      writePandasTable(file, table, values);
      values.close();
    }
  });
}

parentPort?.on("message", (spec: Required<TaskSpec>) => {
  try {
    run(spec);
    parentPort?.postMessage(null);
  } catch (error) {
    const { code, reason, file, position, remedy } = toDumpmillError(error);
    parentPort?.postMessage({ code, reason, file, position, remedy });
  }
});
