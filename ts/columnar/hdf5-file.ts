// h5wasm's own classes copy every batch, and cut long strings. Its lower layer takes our bytes as they are.
import { setFlagsFromString } from "node:v8";
import type { File } from "h5wasm/node";
import { DumpmillError } from "../errors.js";
import { ownsProcess } from "../host.js";
import type { ColumnType } from "./table.js";

// V8 would spend longer on checking and optimising the library than it takes to write 100 MB. Its flags
// hold for the whole process, and set any earlier they would cost Node its own cached code.
if (ownsProcess()) {
  setFlagsFromString("--wasm-lazy-validation");
  setFlagsFromString("--wasm-tiering-budget=200000000");
}
const h5wasm = await import("h5wasm/node");
const library = await h5wasm.ready;
// Otherwise a failure is only printed.
library.activate_throwing_error_handler();

/** Each batch is one chunk of its dataset. */
const CHUNK_BYTES = 1 << 20;
const GZIP_LEVEL = 1;

/** Values of one type, which come a batch at a time. */
export interface Values {
  type: ColumnType;
  /** The bytes of one value. */
  width: number;
  /** The rows, and perhaps a second dimension of 1. */
  shape: [number] | [number, 1];
  /** Fills `into` with the next values, from row `start`. */
  fill(into: Uint8Array, start: number): void;
}

/** An HDF5 file that is being written. */
export class Hdf5File {
  constructor(
    private readonly file: File,
    readonly isCompressed: boolean,
  ) {}

  group(path: string): void {
    this.file.create_group(path);
  }

  /** Sets attributes of a group or dataset: text, 64-bit integers, and flags. */
  annotate(path: string, attributes: Record<string, string | number | true>): void {
    const target = this.file.get(path) as File;
    for (const [name, value] of Object.entries(attributes)) {
      if (typeof value === "string") target.create_attribute(name, value, [], `S${value.length}`);
      else target.create_attribute(name, Number(value), [], value === true ? "<B" : "<q");
    }
  }

  dataset(path: string, values: Values): void {
    const { width, shape } = values;
    const [rows, ...inner] = shape;
    const id = this.file.file_id;
    const sized = (first: number): bigint[] => [first, ...inner].map(BigInt);
    // Chunks are stored whole, so even ones waste least.
    const chunkRows = Math.ceil(rows / Math.ceil(rows / Math.ceil(CHUNK_BYTES / width))) || 0;
    const pointer = library._malloc(Math.max(1, chunkRows * width)) >>> 0;
    if (pointer === 0) throw new Error("h5wasm is out of memory");
    const layout = rows > 0 && {
      chunks: sized(chunkRows),
      ...(this.isCompressed && { compression: library.H5Z_FILTER_DEFLATE, compression_opts: [GZIP_LEVEL] }),
    };
    // The library writes all of a dataset as it creates it, so it begins empty.
    const description = { ...this.datatype(values), ...layout, shape: sized(0), maxshape: sized(rows) };
    library.create_dataset(id, path, BigInt(pointer), description);
    if (rows > 0) library.resize_dataset(id, path, sized(rows));
    for (let start = 0; start < rows; start += chunkRows) {
      const count = Math.min(chunkRows, rows - start);
      values.fill(library.HEAPU8.subarray(pointer, pointer + count * width), start);
      const offset = [start, ...inner.map(() => 0)].map(BigInt);
      library.set_dataset_data(id, path, sized(count), offset, sized(1), BigInt(pointer));
    }
    library._free(pointer);
  }

  private datatype({
    type,
    width,
  }: Values): Omit<Parameters<typeof library.create_dataset>[3], "shape" | "maxshape"> {
    const { H5T_STRING, H5T_FLOAT, H5T_INTEGER } = library.H5T_class_t;
    const { value } = type === "string" ? H5T_STRING : type.startsWith("float") ? H5T_FLOAT : H5T_INTEGER;
    return { type: value, size: width, signed: true, littleEndian: true, vlen: false, total_size: 0 };
  }
}

/** Creates a file, which `write` fills. */
export function writeHdf5File(path: string, compress: boolean, write: (file: Hdf5File) => void): void {
  try {
    const file = new h5wasm.File(path, "w");
    write(new Hdf5File(file, compress));
    file.close();
  } catch (error) {
    // The library's message is its whole stack of calls, with the system's own words at the bottom.
    const cause = /error message = '([^']*)'/.exec(String(error))?.[1];
    if (cause === undefined) throw error;
    const isFull = /space|quota|too large/i.test(cause);
    const remedy = isFull
      ? "Free some space and run the same command again, or choose another --work-dir."
      : undefined;
    throw new DumpmillError({
      code: isFull ? "DISK_FULL" : "IO",
      file: path,
      reason: cause.toLowerCase(),
      remedy,
    });
  }
}
