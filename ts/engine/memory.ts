import { totalmem } from "node:os";
import { native } from "../native.js";

const CHECK_EVERY_MS = 10;
/** About what Node and the addon take at rest. */
const RESTING_BYTES = 64 << 20;

/** Half of what the machine or its container has. */
export function defaultBudget(): number {
  return Math.floor(Math.min(totalmem(), process.constrainedMemory() || Infinity) / 2);
}

/**
 * Freed memory is fastest to use again, but counts against the budget while it is kept. So it is given back
 * whenever the process nears the run's budget, until the function returned is called or the run is abandoned.
 */
export function watchMemory(run: WeakRef<{ readonly budget: number }>): () => void {
  const timer = setInterval(() => {
    const budget = run.deref()?.budget;
    if (budget === undefined) clearInterval(timer);
    else if (process.memoryUsage.rss() > RESTING_BYTES + 0.75 * budget) native().releaseFreedMemory();
  }, CHECK_EVERY_MS).unref();
  return () => clearInterval(timer);
}
