// What each command costs on next to no input.
import { dumpmill, judge, output, race } from "../measure.js";
import { shared } from "../peers.js";

const onePage = shared("dumps/wiki/originals/v0.9-svwiki-wikiforia.xml");

const figures = race(
  "Start-up",
  {
    node: { label: "node, doing nothing", command: [process.execPath, "--eval", "0"] },
    help: dumpmill("--help", "--help"),
    text: dumpmill("text, one page", "text", onePage),
    file: dumpmill("text, one page, to a file", "text", onePage, "-o", output("text.jsonl")),
    build: dumpmill("build, the example wiki", "build", "examples/wiki.xml", "-o", output("built")),
  },
  21,
);
for (const [name, atMost] of [
  ["help", 60],
  ["text", 150],
  ["file", 150],
] as const) {
  judge(`${figures[name].label}, beyond bare node`, 1000 * (figures[name].wall - figures.node.wall), " ms", {
    atMost,
  });
}
