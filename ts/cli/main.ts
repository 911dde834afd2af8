import { Command, CommanderError } from "commander";
import { systemCode, toDumpmillError } from "../errors.js";
import { claimProcess } from "../host.js";
import { version } from "../package.js";
import { addBuild } from "./build.js";
import { addDatapack } from "./datapack.js";
import { addFetch } from "./fetch.js";
import { addEncode } from "./encode.js";
import { addHdtMr } from "./hdt-mr.js";
import { addHdt } from "./hdt.js";
import { addInfo } from "./info.js";
import { addLink } from "./link.js";
import { addLookup } from "./lookup.js";
import { addPlan } from "./plan.js";
import { addRepack } from "./repack.js";
import { interruption } from "./session.js";
import { addTask } from "./task.js";
import { addTerms } from "./terms.js";
import { addText } from "./text.js";
import { addWikiforia } from "./wikiforia.js";

const program = new Command("dumpmill")
  .description("Turns huge dumps into analysis-ready data on all the cores of a workstation.")
  .version(version)
  .showHelpAfterError("Add --help to see the options.")
  .addHelpText("after", "\nExample:\n  dumpmill build simplewiki-latest-pages-articles.xml.bz2 -o simplewiki")
  .enablePositionalOptions()
  .exitOverride();
addBuild(program);
addInfo(program);
addText(program);
addRepack(program);
addDatapack(program);
addLink(program);
addTerms(program);
addHdt(program);
addEncode(program);
addLookup(program);
addFetch(program);
addPlan(program);
addTask(program);
addWikiforia(program);
addHdtMr(program);

/** Prints a failure, and gives its exit code. */
function exitCodeOf(thrown: unknown): number {
  if (thrown instanceof CommanderError) return thrown.exitCode === 0 ? 0 : 2;
  const error = toDumpmillError(thrown);
  if (systemCode(error.cause) === "EPIPE") return 0;
  process.stderr.write(`dumpmill: ${error.message}\n`);
  if (error.code === "ABORTED") return interruption.reason === "SIGTERM" ? 143 : 130;
  return error.code === "USAGE" ? 2 : 1;
}

claimProcess();
// Each write hears of its own failure. Unheard, the event would end the process with a stack trace.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
void program
  .parseAsync()
  .then(() => process.exitCode, exitCodeOf)
  // A task that waits on a silent pipe would keep the process alive, so it is ended once all is printed.
  .then((code) => process.stdout.write("", () => process.stderr.write("", () => process.exit(code))));
