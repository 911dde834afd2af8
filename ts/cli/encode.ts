import type { Command } from "commander";
import { usageError } from "../errors.js";
import { encode, encodeConfig, type EncodeOptions, type EncodeReport } from "../index.js";
import { encodeOptions } from "../jobs/encode/encode.js";
import { addCommand } from "./options.js";
import { callJob, print } from "./session.js";
import { describeDropped, formatCount, printSummary } from "./summary.js";

const help = {
  summary: "turn event logs into tables of dense integers, in HDF5, Parquet or TSV",
  examples: [
    "dumpmill encode cikm/ -o tables --preset cikm2016",
    "dumpmill encode --preset cikm2016 --print-config > my-logs.json",
    "dumpmill encode tuesday/ -o tuesday-tables --config shop.toml --dictionaries monday-tables",
  ],
};

export function addEncode(program: Command): void {
  addCommand(program, "encode [INPUT_DIR...]", help, encodeOptions)
    .option("--print-config", "print the config as JSON, with any preset spelled out, and stop")
    .action(
      async (inputs: string[], { printConfig, ...options }: EncodeOptions & { printConfig?: boolean }) => {
        if (printConfig) return print(`${JSON.stringify(await encodeConfig(options), null, 2)}\n`);
        if (inputs.length === 0)
          throw usageError("the input folder is missing", "Add --help to see the options.");
        const report = await callJob(options, (all) => encode(inputs, all));
        printSummary(report, options, describe(report));
      },
    );
}

function describe({ tables, dictionaries }: EncodeReport): string[] {
  const rows = Object.entries(tables).filter(
    ([name]) => !(name in dictionaries && tables[name]?.rows === dictionaries[name]?.size),
  );
  return [
    ...rows.map(
      ([name, table]) =>
        `${name}: ${formatCount(table.rows)} rows${describeDropped({ withNoValue: table.dropped })}`,
    ),
    ...Object.entries(dictionaries).map(
      ([name, { size, added, leftOutKeys }]) =>
        `dictionary ${name}: ${formatCount(size)} ids, ${formatCount(added)} new${describeDropped({ rareOrUnknown: leftOutKeys })}`,
    ),
  ];
}
