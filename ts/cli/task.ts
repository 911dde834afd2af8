import { type Command, Option } from "commander";
import { toDumpmillError } from "../errors.js";
import { task, type TaskOptions } from "../index.js";
import { taskOptions } from "../jobs/task.js";
import { addCommand } from "./options.js";
import { callJob, print } from "./session.js";

const help = {
  summary: "run one task of a planned job",
  examples: ["dumpmill task /shared/enwiki.dumpmill-work scan 17 --threads 4"],
};

export function addTask(program: Command): void {
  addCommand(program, "task <WORK_FOLDER> <STAGE> <NUMBER>", help, taskOptions)
    .addOption(new Option("--json", "also print a failure as JSON, on standard output"))
    .action(
      async (
        folder: string,
        stage: string,
        index: string,
        { json, ...options }: TaskOptions & { json?: boolean },
      ) => {
        await callJob(options, (all) => task(folder, stage, Number(index), all)).catch(
          async (error: unknown) => {
            const { code, reason, file, position, remedy } = toDumpmillError(error);
            if (json) await print(`${JSON.stringify({ code, reason, file, position, remedy })}\n`);
            throw error;
          },
        );
      },
    );
}
