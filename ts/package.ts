import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** A path in the installed package. The bundles lie one folder below its root. */
export function packagePath(name: string): string {
  return fileURLToPath(new URL(`../${name}`, import.meta.url));
}

/** The version of dumpmill. */
export const version = (JSON.parse(readFileSync(packagePath("package.json"), "utf8")) as { version: string })
  .version;

/** The command that runs this very copy of dumpmill. */
export const launcher = [process.execPath, packagePath("bin/dumpmill.js")];
