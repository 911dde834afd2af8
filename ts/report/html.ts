import { formatCount } from "./format.js";

/** Markup. Any plain string that joins it is escaped, so users' text stays text. */
export class Html {
  constructor(readonly source: string) {}
}

export type Content = Html | string | number | false | undefined | readonly Content[];

function render(content: Content): string {
  if (content === false || content === undefined) return "";
  if (content instanceof Html) return content.source;
  if (typeof content === "number") return formatCount(content);
  if (typeof content === "string") return content.replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
  return content.map(render).join("");
}

export function markup(parts: TemplateStringsArray, ...contents: Content[]): Html {
  return new Html(parts.map((part, index) => part + render(contents[index])).join(""));
}

export function section(title: string, ...contents: Content[]): Html {
  return markup`<section><h2>${title}</h2>${contents}</section>\n`;
}

/** Cards side by side, as far as the width allows. */
export function grid(...cards: Content[]): Html {
  return markup`<div class="grid">${cards}</div>`;
}

export function card(title: string, note: string, ...contents: Content[]): Html {
  return markup`<article><h3>${title}</h3>${note !== "" && markup`<p>${note}</p>`}${contents}</article>\n`;
}

/** A row of headline numbers, by label. */
export function figures(values: Record<string, Content>): Html {
  const shown = Object.entries(values).filter(([, value]) => value !== undefined);
  return markup`<dl>${shown.map(([label, value]) => markup`<div><dt>${label}</dt><dd>${value}</dd></div>`)}</dl>`;
}

/** The first column is text, and the others are numbers. `bars` draws one length for each row. */
export function table(head: string[], rows: Content[][], bars?: number[]): Html {
  if (rows.length === 0) return markup`<p>None.</p>`;
  const longest = Math.max(...(bars ?? []), Number.MIN_VALUE);
  const bar = (length: number): Html =>
    markup`<td class="bar"><i style="width:${((100 * length) / longest).toFixed(1)}%"></i></td>`;
  const row = ([label, ...cells]: Content[], index: number): Html =>
    markup`<tr><td><bdi>${label}</bdi></td>${cells.map((cell) => markup`<td>${cell}</td>`)}${bars && bar(bars[index] ?? 0)}</tr>`;
  const header = markup`<tr>${head.map((name) => markup`<th>${name}</th>`)}${bars && markup`<th></th>`}</tr>`;
  return markup`<table><thead>${header}</thead><tbody>${rows.map(row)}</tbody></table>`;
}
