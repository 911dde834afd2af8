import * as z from "zod/mini";

const UNITS = ["B", "KB", "MB", "GB", "TB"];
const SIZE = /^\s*(\d+(?:\.\d+)?)\s*(?:([KMGT])i?)?B?\s*$/i;
const error = "expected a size such as 512MB or 8GB";

function toBytes(size: number | string): number {
  if (typeof size === "number") return Math.floor(size);
  const [, amount, unit = ""] = SIZE.exec(size) ?? [];
  return Math.floor(Number(amount) * 1024 ** UNITS.indexOf(`${unit.toUpperCase()}B`));
}

/** A count of bytes, or text such as `512MB`. A kilobyte is 1,024 bytes. */
export const size = z.pipe(
  z.pipe(z.union([z.number(), z.string()], error), z.transform(toBytes)),
  z.number(error).check(z.gte(1, error)),
);

export function formatSize(bytes: number): string {
  const unit = Math.min(UNITS.length - 1, Math.floor(Math.log2(Math.max(bytes, 1)) / 10));
  const amount = bytes / 1024 ** unit;
  return `${amount.toFixed(unit > 0 && amount < 10 ? 1 : 0)} ${UNITS[unit]}`;
}
