import type { Command } from "commander";
import { type JobPlan, plan } from "../index.js";
import { launcher } from "../package.js";
import { addCommand } from "./options.js";
import { print } from "./session.js";

const help = {
  summary: "print a job's stages and task commands, for any scheduler to run",
  examples: [
    "dumpmill plan build dump.xml.bz2 -o out --work-dir /shared > tasks.sh",
    "dumpmill plan --json text dump.xml.bz2 -o text.jsonl",
  ],
};

export function addPlan(program: Command): void {
  addCommand(program, "plan <COMMAND> [ARGUMENT...]", help)
    .option("--json", "print JSON")
    .passThroughOptions()
    .action(async (command: string, rest: string[], { json }: { json?: boolean }) => {
      const args = [command, ...rest.filter((argument) => argument !== "--json")];
      const described = describe(await plan(() => program.parseAsync(args, { from: "user" })), args);
      await print(
        `${json || rest.includes("--json") ? JSON.stringify(described, null, 2) : asScript(described)}\n`,
      );
    });
}

interface Described {
  job: string;
  workFolder: string;
  /** The commands are those of the tasks that are not yet done. */
  stages: { name: string; tasks: number; commands: string[][] }[];
  finish: { cwd: string; command: string[] };
}

function describe({ job, workFolder, stages }: JobPlan, args: string[]): Described {
  return {
    job,
    workFolder,
    stages: stages.map(({ name, tasks, pending }) => ({
      name,
      tasks,
      commands: pending.map((index) => [...launcher, "task", workFolder, name, String(index)]),
    })),
    finish: { cwd: process.cwd(), command: [...launcher, ...args] },
  };
}

function asScript({ stages, finish }: Described): string {
  const quote = (word: string): string =>
    /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
  const line = (command: string[]): string => command.map(quote).join(" ");
  return [
    "# The tasks of a stage may run at once, on any machines. Each stage waits for the one before.",
    ...stages.flatMap(({ name, tasks, commands }) => [
      `\n# stage ${name}: ${tasks} task${tasks === 1 ? "" : "s"}`,
      ...commands.map(line),
    ]),
    "\n# Last, the job's own command finds every task done, and puts the output in place.",
    `cd ${quote(finish.cwd)} && ${line(finish.command)}`,
  ].join("\n");
}
