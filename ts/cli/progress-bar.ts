import { SingleBar } from "cli-progress";
import type { Progress } from "../index.js";
import { formatSize } from "../options/size.js";
import { formatSeconds } from "./summary.js";

/** One line on standard error for the running stage, with its rate and the time left. */
export class ProgressBar {
  private bar?: SingleBar;
  private stage?: { name: string; started: number; doneAtStart: number };

  show({ stage, stageNumber, stages, unit, done, total }: Progress): void {
    const now = performance.now();
    if (this.stage?.name !== stage) this.stage = { name: stage, started: now, doneAtStart: done };
    const rate = ((done - this.stage.doneAtStart) * 1000) / (now - this.stage.started);
    const amount = (count: number): string => (unit === "bytes" ? formatSize(count) : String(count));
    const details = [
      total === undefined
        ? amount(done)
        : `${amount(done)} of ${amount(total)}${unit === "tasks" ? " tasks" : ""}`,
      unit === "bytes" && rate > 0 && `${formatSize(rate)}/s`,
      total !== undefined && rate > 0 && `${formatSeconds((total - done) / rate)} left`,
    ];
    const payload = {
      stage: stages > 1 ? `${stageNumber}/${stages} ${stage}` : stage,
      details: details.filter(Boolean).join(", "),
    };
    const share = total ? done / total : 0;
    if (this.bar) return this.bar.update(share, payload);
    this.bar = new SingleBar({
      format: "{stage} [{bar}] {details}",
      barsize: 20,
      clearOnComplete: true,
      linewrap: true,
    });
    this.bar.start(1, share, payload);
  }

  clear(): void {
    this.bar?.stop();
    this.bar = undefined;
  }
}
