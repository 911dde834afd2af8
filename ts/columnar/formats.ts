import type { Table, TableFormat } from "./table.js";

/** A format with one file for each table, whose rows a task in Rust encodes on the pool. */
function filePerTable(extension: string): TableFormat {
  const fileOf = ({ file, key }: Table): string => `${file}.${key}.${extension}`;
  return {
    fileOf,
    stage: ({ tables, origin }) => ({
      name: extension,
      kind: `encode.${extension}`,
      params: { origin, files: tables.map((table) => ({ table: table.number, name: fileOf(table) })) },
      tasks: tables.length,
      taskMemory: 32 << 20,
    }),
  };
}

/** What the HDF5 stage tells its tasks, one for each file. */
export interface Hdf5Params {
  origin: unknown;
  compress: boolean;
  files: { name: string; tables: Table[] }[];
}

const hdf5: TableFormat = {
  fileOf: ({ file }) => `${file}.hdf5`,
  stage({ tables, origin }, { compress }) {
    const names = [...new Set(tables.map((table) => this.fileOf(table)))];
    const files = names.map((name) => ({
      name,
      tables: tables.filter((table) => this.fileOf(table) === name),
    }));
    const params: Hdf5Params = { origin, compress, files };
    return { name: "hdf5", kind: "columnar.hdf5", params, tasks: files.length };
  },
};

export const FORMAT_NAMES = ["hdf5", "parquet", "tsv"] as const;

export const tableFormats: Record<(typeof FORMAT_NAMES)[number], TableFormat> = {
  hdf5,
  parquet: filePerTable("parquet"),
  tsv: filePerTable("tsv"),
};
