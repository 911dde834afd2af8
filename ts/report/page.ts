import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { basename } from "node:path";
import { describeFault } from "../errors.js";
import type { DatapackSummary } from "../jobs/datapack/summary.js";
import type { TermsSummary } from "../jobs/terms/summary.js";
import type { TextSummary } from "../jobs/text/files.js";
import type { ScanSummary } from "../jobs/wiki/scan.js";
import { formatSize } from "../options/size.js";
import { DRAW_CHARTS } from "./charts.js";
import { formatReason, formatSeconds, formatShare } from "./format.js";
import { card, type Content, figures, grid, Html, markup, section, table } from "./html.js";
import type { RunReport } from "./report.js";
import { STYLE } from "./style.js";
import { termsSection } from "./terms-section.js";

type Report = RunReport & Partial<ScanSummary & TextSummary & DatapackSummary & TermsSummary>;

const FILES_SHOWN = 15;
const FAULTS_SHOWN = 50;
const TEMPLATES_SHOWN = 10;

function overview({ dump, text }: Report): Content {
  if (!dump) return undefined;
  const { pages, articles, redirects, site } = dump;
  return figures({ pages, articles, redirects, "text records": text?.written, language: site.language });
}

function datapackSection(datapack: DatapackSummary["datapack"]): Html {
  const { entities, aliases, candidates, redirects, links, mostAmbiguous } = datapack;
  const ambiguous = table(
    ["alias", "candidates", "links"],
    mostAmbiguous.map((alias) => [alias.alias, alias.candidates, alias.links]),
    mostAmbiguous.map((alias) => alias.candidates),
  );
  return section(
    "Datapack",
    figures({ entities, aliases, candidates, redirects, "links kept": links.kept }),
    grid(
      card(
        "The most ambiguous aliases",
        "By the number of entities that each has been linked to.",
        ambiguous,
      ),
    ),
  );
}

/** A card for each kind of thing of which some were dropped. */
function droppedCards({ text, datapack, terms }: Report): Html[] {
  const lostTokens = Object.values(terms?.dropped.tokens ?? {}).reduce((sum, count) => sum + count, 0);
  const kinds: Record<string, { kept: number; dropped: Record<string, number> } | undefined> = {
    "Text: pages": text && { kept: text.written, dropped: text.dropped },
    "Datapack: links": datapack?.links,
    ...Object.fromEntries(
      Object.entries(datapack?.fates ?? {}).map(([kind, fates]) => [`Datapack: ${kind}`, fates]),
    ),
    "Datapack: query log lines": datapack?.queryLog,
    "Terms: documents": terms && { kept: terms.documents, dropped: terms.dropped.documents },
    "Terms: tokens": terms && {
      kept: (terms.stages[0]?.tokens ?? 0) - lostTokens,
      dropped: terms.dropped.tokens,
    },
  };
  return Object.entries(kinds).flatMap(([title, fates]) => {
    const reasons = Object.entries(fates?.dropped ?? {}).filter(([, count]) => count > 0);
    if (!fates || reasons.length === 0) return [];
    reasons.sort(([, a], [, b]) => b - a);
    const counts = reasons.map(([, count]) => count);
    const seen = counts.reduce((sum, count) => sum + count, fates.kept);
    const rows = reasons.map(([reason, count]) => [formatReason(reason), count, formatShare(count / seen)]);
    return card(
      title,
      `${formatShare(fates.kept / seen)} kept.`,
      table(["reason", "dropped", "share"], rows, counts),
    );
  });
}

function droppedSection(report: Report): Html {
  const { skipped, ignoredInputs, unknownTemplates = [] } = report;
  const list = (title: string, lines: string[], count: number): Content =>
    count > 0 &&
    card(
      title,
      `${count} in all.`,
      table(
        [""],
        lines.map((line) => [line]),
      ),
    );
  const templates = unknownTemplates.slice(0, TEMPLATES_SHOWN).map(({ name, uses }) => [name, uses]);
  const cards = [
    list(
      "Damaged input that was skipped",
      skipped.faults.slice(0, FAULTS_SHOWN).map(describeFault),
      skipped.count,
    ),
    list("Files that were not read", ignoredInputs.slice(0, FILES_SHOWN), ignoredInputs.length),
    ...droppedCards(report),
    templates.length > 0 &&
      card(
        "Templates with no rule",
        "The commonest that were dropped from prose.",
        table(["template", "uses"], templates),
      ),
  ].filter(Boolean);
  return section("What was dropped, and why", cards.length > 0 ? grid(cards) : markup`<p>Nothing.</p>`);
}

function runSection({ stages, inputs, threads, memoryBudget }: Report): Html {
  const times = table(
    ["stage", "tasks", "resumed", "seconds"],
    stages.map(({ name, tasks, resumedTasks, seconds }) => [name, tasks, resumedTasks, seconds.toFixed(2)]),
    stages.map(({ seconds }) => seconds),
  );
  const files = inputs
    .slice(0, FILES_SHOWN)
    .map(({ path, bytes }) => [path, bytes === undefined ? "" : formatSize(bytes)]);
  return section(
    "The run",
    grid(
      card("Time per stage", `Threads: ${threads}. Memory budget: ${formatSize(memoryBudget)}.`, times),
      card("Input", `${inputs.length} in all.`, table(["file", "size"], files)),
    ),
  );
}

/** The whole report as one page, which needs no other file and no network. */
export async function reportPage(report: Report): Promise<string> {
  const { resolve } = createRequire(import.meta.url);
  const plotting = async (file: string): Promise<string> =>
    report.terms ? readFile(resolve(`uplot/dist/${file}`), "utf8") : "";
  const [library, libraryStyle] = await Promise.all([
    plotting("uPlot.iife.min.js"),
    plotting("uPlot.min.css"),
  ]);
  const script = library && library + DRAW_CHARTS;
  // Should anything ever slip past the escaping, the browser still runs no script but this one.
  const hash = createHash("sha256").update(script).digest("base64");
  const policy = `default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${hash}'`;

  const { dump, inputs, job, version, startedAt, seconds, terms, datapack } = report;
  const site = [dump?.site.name, dump?.site.dbname].filter(Boolean).join(", ");
  const first = basename(inputs[0]?.path ?? "");
  const title = `dumpmill ${job}: ${site || (first === "-" ? "standard input" : first)}`;
  return markup`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title>
<style>${new Html(libraryStyle + STYLE)}</style>
<h1>${title}</h1>
<p>Version ${version}, started ${startedAt.slice(0, 19).replace("T", " ")} UTC, ran for ${formatSeconds(seconds)}.</p>
${overview(report)}
${terms && termsSection(terms)}${datapack && datapackSection(datapack)}${droppedSection(report)}${runSection(report)}
${script !== "" && markup`<script>${new Html(script)}</script>`}
</html>
`.source;
}
