import type { RunReport } from "./report.js";

export function isReportFile(name: string): boolean {
  return name === "report.json" || name === "report.html";
}

/** The report for programs alone. */
export async function reportData(report: RunReport): Promise<Record<string, string>> {
  return { "report.json": `${JSON.stringify(report, null, 2)}\n` };
}

/** The report as it stands in an output folder: for programs, and for people. */
export async function reportFiles(report: RunReport): Promise<Record<string, string>> {
  const { reportPage } = await import("./page.js");
  return { ...(await reportData(report)), "report.html": await reportPage(report) };
}
