// Finds each source's files, and cuts them into the splits of the first stage.
import { basename, relative, resolve, sep } from "node:path";
import type { InputFile, Split } from "../../engine/plan.js";
import type { Inputs, Planner, Probe, Probed } from "../../engine/planner.js";
import { DumpmillError, usageError } from "../../errors.js";
import { COMPRESSED, type Source } from "./sources.js";

const PROBES_AT_ONCE = 256;

/** `*` and `?` stay within a name, and `**` stands for any folders. */
function matcher(pattern: string): (path: string) => boolean {
  const wildcards: Record<string, string> = { "**/": "(?:.*/)?", "*": "[^/]*", "?": "[^/]" };
  const source = pattern
    .replace(/^\.\//, "")
    .replace(/\*\*\/|[*?.+^${}()|[\]\\]/g, (mark) => wildcards[mark] ?? `\\${mark}`);
  const expression = new RegExp(`^${source}$`, "s");
  return (path) => expression.test(path) || expression.test(path.replace(COMPRESSED, ""));
}

/** The splits of each task. Sources come in the config's order, and their files in the order of their names. */
export async function planSplits(
  planner: Planner,
  inputs: Inputs,
  sources: Source[],
  onError: "stop" | "skip",
): Promise<Split[][]> {
  const files = await planner.list(inputs);
  const roots = [inputs].flat().map((input) => (input === "-" ? input : resolve(input)));
  const nameOf = ({ path }: InputFile): string => {
    const folder = roots.find((root) => path.startsWith(root.endsWith(sep) ? root : root + sep));
    return folder ? relative(folder, path).replaceAll(sep, "/") : basename(path);
  };
  const probed: Probed[] = [];
  for (const [number, source] of sources.entries()) {
    // With one source there is no doubt where a file that is named outright belongs.
    const named = sources.length === 1 ? files.filter(({ path }) => roots.includes(path)) : [];
    const matched = source.patterns
      .map(matcher)
      .flatMap((matches) => files.filter((file) => matches(nameOf(file))));
    const own = [...new Set([...named, ...matched])];
    check(source, own, roots);
    const look = async (file: InputFile): Promise<Probed & { source: number }> => ({
      ...file,
      ...(file.bytes !== undefined &&
        (await planner.engine.ask<Probe>("encode.probe", { path: file.path, source }, onError === "skip"))),
      source: number,
    });
    while (own.length > 0) probed.push(...(await Promise.all(own.splice(0, PROBES_AT_ONCE).map(look))));
  }
  // Only a whole path tells whether a pattern matches, so the planner has listed every file.
  const read = new Set(probed.map(({ path }) => path));
  for (const file of planner.inputs.splice(0)) {
    if (read.has(file.path)) planner.inputs.push(file);
    else planner.ignored.push(file.path);
  }
  return planner.cut(probed);
}

function check(source: Source, files: InputFile[], roots: string[]): void {
  if (files.length === 0) {
    throw new DumpmillError({
      code: "NOT_FOUND",
      file: roots.join(", "),
      reason: `there is no ${source.patterns.join(" or ")}, which source.${source.name} reads`,
    });
  }
  const unpacked = new Set<string>();
  const twin = files.find(({ path }) => unpacked.size === unpacked.add(path.replace(COMPRESSED, "")).size);
  if (twin) {
    const reason = `${twin.path} is there twice, packed in different ways, which would count its records twice`;
    throw usageError(reason, "Move one of them away.");
  }
  if (!source.quotes && !source.names && files.some(({ bytes }) => bytes === undefined)) {
    throw usageError(
      `source.${source.name} cannot read a header from a pipe with "quotes" off`,
      "Save the input to a file first.",
    );
  }
}
