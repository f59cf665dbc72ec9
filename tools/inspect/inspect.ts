import { curlLine } from "./curl";
import type { Finding } from "./findings";
import { type ProbeOptions, probe } from "./probe";
import { conditionOf, type Report, reportOn } from "./report";

export interface Inspection extends Report {
  /** Null if the response has no validator. `status` is null if the second request got no answer. */
  conditional: { curl: string; status: number | null } | null;
}

/** Asks for a URL, then asks whether it has changed. It throws if the first request gets no answer. */
export async function inspect(url: string, options: ProbeOptions = {}): Promise<Inspection> {
  const report = reportOn(url, await probe(url, options));
  const headers = conditionOf(report);
  if (!headers) return { ...report, conditional: null };

  const second = await probe(url, { ...options, headers }).catch(() => null);
  const unchanged = second?.status === 200 && conditionOf(reportOn(url, second));
  const ignored: Finding[] =
    JSON.stringify(unchanged) === JSON.stringify(headers)
      ? [{ level: "warning", code: "conditional-ignored", message: "It had not changed, yet was sent again in full." }]
      : [];
  return {
    ...report,
    findings: [...report.findings, ...ignored],
    conditional: { curl: curlLine(url, headers), status: second?.status ?? null },
  };
}
