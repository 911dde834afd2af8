import { type Contender, dumpmill, judge, output, race } from "../measure.js";
import { triplesInput } from "../rdf-inputs.js";

const build = (millions: number): Contender => {
  const args = ["hdt", "build", triplesInput(millions), "-o", output("a.hdt"), "--memory", "512MB"];
  return dumpmill(`${millions} million triples`, ...args);
};

const { small, large } = race("hdt build at ten times the size", { small: build(5), large: build(50) }, 1);
judge("growth of the CPU time per triple", large.cpu / 10 / small.cpu, "×", { atMost: 1.25 });
judge("peak memory", large.memory, " MB", { atMost: 512 + 150 });
