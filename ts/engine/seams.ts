import type { Fault } from "../errors.js";
import type { Outcome, Split } from "./plan.js";

/**
 * Checks the bzip2 streams that span splits. Each split sums the checksums of its own blocks, and the one
 * that meets the stream's end reads what the sum over all of them should be.
 */
export function checkSeams(tasks: Split[][], outcomes: Outcome[]): Fault[] {
  // Where blocks were skipped the sums cannot match, and the damage is already listed.
  const damaged = new Set(outcomes.flatMap(({ skipped }) => skipped.map(({ file }) => file)));
  const faults: Fault[] = [];
  let sum = 0;
  for (const [index, splits] of tasks.entries()) {
    for (const { path, start } of splits.filter((split) => !damaged.has(split.path))) {
      if (start === 0) sum = 0;
      for (const [file, seamStart, { blocks, crc, end }] of outcomes[index]?.seams ?? []) {
        if (file !== path || seamStart !== start) continue;
        sum = (((sum << (blocks % 32)) | (sum >>> (32 - (blocks % 32)))) ^ crc) >>> 0;
        if (!end) continue;
        if (sum !== end[1]) faults.push(mismatch(file, end[0]));
        sum = 0;
      }
    }
  }
  return faults;
}

function mismatch(file: string, byte: number): Fault {
  return {
    code: "DAMAGED_INPUT",
    file,
    position: `byte ${byte}`,
    reason: "a bzip2 stream's checksum does not match its blocks",
    remedy: "Get the file again, or pass --on-error skip to keep what is intact.",
  };
}
