import type { TaskContext } from "../executors/executor.js";

/** The tasks that are written in TypeScript, by kind. All other kinds are in crates/tasks. */
export const scriptTasks: TaskContext["scriptTasks"] = {
  "columnar.hdf5": async () => (await import("../columnar/hdf5.js")).writeHdf5,
};
