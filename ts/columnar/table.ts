import type { Stage } from "../engine/plan.js";

export type ColumnType = "bool" | "int32" | "int64" | "float32" | "float64" | "string";

/** The column that is a table's index. A table without one is indexed by row. */
export const INDEX = "index";

/** A table to write. Its values stay in Rust, and reach a writer a batch at a time. */
export interface Table {
  /** Which of its origin's tables it is. */
  number: number;
  /** Tables of one file share an HDF5 file, and otherwise the start of their names. */
  file: string;
  key: string;
  columns: { name: string; type: ColumnType }[];
}

/** Tables, and what `TableReader` in Rust needs to find their values in the work folder. */
export interface TableSet {
  tables: Table[];
  origin: unknown;
}

/** One way to store tables. */
export interface TableFormat {
  /** The file that holds a table. */
  fileOf(table: Table): string;
  /** The stage that writes the tables' files, once their values are committed. */
  stage(set: TableSet, options: { compress: boolean }): Stage;
}
