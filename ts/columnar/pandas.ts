// The "fixed" layout that `pandas.read_hdf` reads, with one block for each column.
import { usageError } from "../errors.js";
import type { NativeTable } from "../native.js";
import type { Hdf5File, Values } from "./hdf5-file.js";
import { INDEX, type Table } from "./table.js";

/** Strings are padded to the longest of their column. Past both of these, one stray string would fill a disk. */
const MOST_PADDING = { bytes: 2 ** 30, times: 50 };

/** Writes a table as a DataFrame or, if its only column is `value`, as a Series. */
export function writePandasTable(file: Hdf5File, table: Table, source: NativeTable): void {
  const { rows } = source;
  const columns = table.columns.map(({ name, type }, number): Values & { name: string } => {
    const width = source.width(number);
    checkPadding(`${table.key}.${name}`, width, rows, source.unpaddedBytes(number), file.isCompressed);
    return { name, type, width, shape: [rows], fill: (into) => source.fill(number, into) };
  });
  const index = columns.find(({ name }) => name === INDEX) ?? rowNumbers(rows);
  const data = columns.filter((column) => column !== index);
  const group = `/${table.key}`;
  const writeAxis = (name: string, values: Values): void => {
    file.dataset(`${group}/${name}`, values);
    const kind = values.type === "string" ? "string" : values.type.startsWith("float") ? "float" : "integer";
    file.annotate(`${group}/${name}`, { kind });
    file.annotate(group, { [`${name}_variety`]: "regular" });
  };

  file.group(group);
  file.annotate(group, { pandas_version: "0.15.2", encoding: "UTF-8", errors: "strict" });
  if (data.length === 1 && data[0]?.name === "value") {
    file.annotate(group, { pandas_type: "series" });
    writeAxis("index", index);
    file.dataset(`${group}/values`, data[0]);
    return;
  }
  file.annotate(group, { pandas_type: "frame", ndim: 2, nblocks: data.length });
  writeAxis("axis0", labels(data.map(({ name }) => name)));
  writeAxis("axis1", index);
  for (const [block, column] of data.entries()) {
    writeAxis(`block${block}_items`, labels([column.name]));
    file.dataset(`${group}/block${block}_values`, { ...column, shape: [rows, 1] });
    file.annotate(`${group}/block${block}_values`, { transposed: true });
  }
}

function checkPadding(
  column: string,
  width: number,
  rows: number,
  unpadded: number,
  isCompressed: boolean,
): void {
  if (isCompressed || width * rows < Math.max(MOST_PADDING.bytes, MOST_PADDING.times * unpadded)) return;
  throw usageError(
    `HDF5 pads every string of ${column} to the longest, of ${width} bytes, which makes ${Math.round((width * rows) / 2 ** 30)} GB`,
    "Pass --format parquet, or --compress.",
  );
}

function rowNumbers(rows: number): Values {
  const fill = (into: Uint8Array, start: number): void => {
    // A BigInt for each row would take far longer than its two halves do.
    const halves = new Uint32Array(into.buffer, into.byteOffset, into.length / 4);
    let [low, high] = [start | 0, Math.floor(start / 2 ** 32)];
    for (let at = 0; at < halves.length; at += 2) {
      halves[at] = low;
      halves[at + 1] = high;
      low = (low + 1) | 0;
      if (low === 0) high++;
    }
  };
  return { type: "int64", width: 8, shape: [rows], fill };
}

function labels(names: string[]): Values {
  const encoded = names.map((name) => Buffer.from(name));
  const width = Math.max(...encoded.map(({ length }) => length));
  const padded = Buffer.concat(encoded.map((name) => Buffer.concat([name], width)));
  const fill = (into: Uint8Array, start: number): void => void padded.copy(into, 0, start * width);
  return { type: "string", width, shape: [names.length], fill };
}
