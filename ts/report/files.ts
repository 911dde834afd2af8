import type { RunReport } from "./report.js";

export function isReportFile(name: string): boolean {
  return name === "report.json" || name === "report.html";
}

/** The report as it stands in an output folder: for programs, and for people. */
export async function reportFiles(report: RunReport): Promise<Record<string, string>> {
  const { reportPage } = await import("./page.js");
  return { "report.json": `${JSON.stringify(report, null, 2)}\n`, "report.html": await reportPage(report) };
}
