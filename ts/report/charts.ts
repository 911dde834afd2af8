import { type Html, markup } from "./html.js";

/** What the page's script draws. */
export interface Chart {
  /** A line has a logarithmic x. Bars stand at 0, 1, 2 and so on, for counts from 1, 2, 4 and so on. */
  kind: "line" | "bars";
  x: { label: string; values: number[] };
  /** Logarithmic, unless it is a percentage. */
  y: { label: string; values: number[]; isPercent?: boolean };
}

/** The place for a chart, with its data. */
export function chart(spec: Chart): Html {
  return spec.x.values.length === 0
    ? markup`<p>None.</p>`
    : markup`<div class="chart" data-chart="${JSON.stringify(spec)}"></div>`;
}

interface Place {
  dataset: { chart: string };
  clientWidth: number;
}

/** The little that the script uses of a browser, and of uPlot. */
interface Browser {
  document: { querySelectorAll(selector: string): Iterable<Place> };
  addEventListener(event: string, listener: () => void): void;
  uPlot: {
    new (options: object, data: (number | null)[][], place: Place): { setSize(size: object): void };
    paths: { bars(options: object): unknown };
  };
}

/** Runs in the reader's browser, from its source text, so it can use nothing outside itself. */
function drawCharts(browser: Browser): void {
  const { uPlot } = browser;
  const compact = new Intl.NumberFormat("en", { notation: "compact" });
  const isPowerOfTen = (value: number): boolean => /^10*$/.test(String(value));
  const powers = (_: unknown, ticks: (number | null)[]): string[] =>
    ticks.map((tick) => (tick !== null && isPowerOfTen(tick) ? compact.format(tick) : ""));
  const lines = { stroke: "#8882", width: 1 };
  const axis = { stroke: "#80858c", grid: lines, ticks: lines, labelSize: 20, labelFont: "12px system-ui" };
  const whole = (_: unknown, value: number | null): string => value?.toLocaleString("en") ?? "–";
  const bin = (_: unknown, power: number | null): string =>
    power === null ? "–" : `${whole(_, 2 ** power)} to ${whole(_, 2 ** (power + 1) - 1)}`;

  for (const place of browser.document.querySelectorAll("[data-chart]")) {
    const { kind, x, y } = JSON.parse(place.dataset.chart) as Chart;
    const size = (): object => ({ width: place.clientWidth, height: 260 });
    const isBars = kind === "bars";
    const last = x.values.at(-1) ?? 1;
    const binStarts = (_: unknown, ticks: number[]): string[] =>
      ticks.map((tick) => compact.format(2 ** tick));
    const options = {
      ...size(),
      cursor: { drag: { x: false, y: false } },
      scales: {
        x: {
          time: false,
          ...(isBars ? { range: [-0.5, last + 0.5] } : { distr: 3, range: [1, Math.max(last, 10)] }),
        },
        y: y.isPercent ? { range: [0, 100] } : { distr: 3, range: [0.7, 1.5 * Math.max(...y.values, 7)] },
      },
      axes: [
        {
          ...axis,
          label: x.label,
          size: 32,
          ...(isBars ? { incrs: [1, 2, 4, 8], values: binStarts } : { values: powers }),
        },
        { ...axis, label: y.label, ...(!y.isPercent && { values: powers }) },
      ],
      series: [
        { label: x.label, value: isBars ? bin : whole },
        {
          label: y.label,
          value: whole,
          stroke: "#2f7ed8",
          width: isBars ? 0 : 2,
          points: { show: !isBars && x.values.length < 20 },
          ...(isBars && { fill: "#2f7ed8", paths: uPlot.paths.bars({ size: [0.85] }) }),
        },
      ],
    };
    // A logarithmic scale has no place for 0.
    const plot = new uPlot(options, [x.values, y.values.map((value) => value || null)], place);
    browser.addEventListener("resize", () => plot.setSize(size()));
  }
}

export const DRAW_CHARTS = `(${drawCharts.toString()})(window);`;
