// The headline: everything from a dump, against only unpacking it.
import { dumpmill, judge, output, race } from "../measure.js";
import { lbzip2, multistream, tenTimes } from "../wiki-inputs.js";

function against(title: string, dump: string, rounds: number, atMost: number): void {
  const contenders = {
    ours: dumpmill("build", "build", dump, "-o", output("built")),
    peer: { label: "lbzip2 -dc", command: [lbzip2, "-dc", dump] },
  };
  const { ours, peer } = race(`\`build\` (text, datapack and terms) on ${title}`, contenders, rounds);
  judge(
    `build's wall time over lbzip2's (CPU ${(ours.cpu / peer.cpu).toFixed(2)}×)`,
    ours.wall / peer.wall,
    "×",
    { atMost },
  );
}

against("109 MB of English XML, as bzip2", multistream, 5, 1.15);
against("the same pages ten times over, 1.1 GB", tenTimes(), 3, 1);
