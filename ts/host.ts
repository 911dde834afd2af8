import { getEnvironmentData, setEnvironmentData } from "node:worker_threads";

const KEY = "dumpmill.ownsProcess";

/** Says, for this thread and those that it starts, that no other program runs in the process. */
export function claimProcess(): void {
  setEnvironmentData(KEY, true);
}

/** Whether dumpmill is the command line's whole program, and not a guest in another. */
export function ownsProcess(): boolean {
  return getEnvironmentData(KEY) === true;
}
