import { compare, type Contender, dumpmill, race } from "../measure.js";
import { cargoProgram } from "../peers.js";
import { lbzip2, multistream, multistreamIndex, plainXml, singleStream } from "../wiki-inputs.js";

const program = cargoProgram("wikrs", "^0.4");
const wikrs = (label: string, ...input: string[]): Contender => ({
  label,
  command: [program, "--format", "jsonl", "--input", ...input],
});

const figures = race("`text` on 109 MB of English XML, as JSON Lines to /dev/null", {
  multi: dumpmill("text, multistream", "text", multistream),
  peerMulti: wikrs("wikrs 0.4, multistream with its index", multistream, "--index", multistreamIndex),
  single: dumpmill("text, one stream", "text", singleStream()),
  peerSingle: wikrs("wikrs 0.4, one stream", singleStream()),
  plain: dumpmill("text, plain XML", "text", plainXml()),
  peerPlain: wikrs("wikrs 0.4, plain XML", plainXml()),
  unpack: { label: "lbzip2 -dc", command: [lbzip2, "-dc", multistream] },
  one: dumpmill("text, 1 thread", "text", multistream, "--threads", "1"),
  two: dumpmill("text, 2 threads", "text", multistream, "--threads", "2"),
});
compare(figures.multi, figures.peerMulti, "wall", 2);
compare(figures.single, figures.peerSingle, "wall", 3);
compare(figures.plain, figures.peerPlain, "wall", 2);
compare(figures.multi, figures.unpack, "wall", 1.4);
compare(figures.two, figures.one, "wall", 1.8);
