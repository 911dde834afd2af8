import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { BYTECODE_FILE, compile } from "./compiled.js";

const [bundle, bytecode] = [join(__dirname, "cli.cjs"), join(__dirname, BYTECODE_FILE)];
const cached = existsSync(bytecode) ? readFileSync(bytecode) : undefined;
compile(readFileSync(bundle, "utf8"), bundle, cached).runInThisContext()(require, bundle);
