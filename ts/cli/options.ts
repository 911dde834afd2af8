import { type Command, Option } from "commander";
import * as z from "zod/mini";
import { jobOptions } from "../options/common.js";
import { flagName, flags } from "../options/flag.js";

/** What `--help` shows for a command. */
export interface Help {
  summary: string;
  /** Whole command lines. */
  examples: string[];
}

/**
 * Adds a command, such as `text <DUMP...>`, with an option for each flag of the job's schema. Commander only
 * splits the arguments: the job's own schema checks them and fills in the defaults.
 */
export function addCommand(
  parent: Command,
  usage: string,
  { summary, examples }: Help,
  shape: z.core.$ZodShape = {},
): Command {
  const command = parent.command(usage).description(summary);
  for (const [key, schema] of Object.entries(shape)) {
    const flag = flags.get(schema);
    if (!flag) continue;
    const names = [flag.short && `-${flag.short},`, flagName(key), flag.value && `<${flag.value}>`].filter(
      Boolean,
    );
    const option = new Option(names.join(" "), flag.help + describeDefault(schema));
    if (flag.read) option.argParser(flag.read);
    if (schema === (jobOptions as z.core.$ZodShape)[key]) option.helpGroup("Running:");
    command.addOption(option);
  }
  return command.addHelpText(
    "after",
    `\nExample${examples.length > 1 ? "s" : ""}:\n  ${examples.join("\n  ")}`,
  );
}

function describeDefault(schema: z.core.$ZodType): string {
  const fallback = schema instanceof z.ZodMiniDefault ? [schema.def.defaultValue].flat().join(",") : "";
  return fallback === "" || fallback === "false" ? "" : ` (default: ${fallback})`;
}
