import type { RunReport } from "./report.js";

export function isReportFile(name: string): boolean {
  return name === "report.json";
}

/** The report as it stands in an output folder. */
export async function reportFiles(report: RunReport): Promise<Record<string, string>> {
  return { "report.json": `${JSON.stringify(report, null, 2)}\n` };
}
