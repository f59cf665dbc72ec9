import type { Fields } from "./directives";
import { type Finding, finding } from "./findings";
import { hitFindings } from "./hits";
import { personalFindings } from "./personal";
import { priceFindings } from "./price";
import { type Answer, type Get, probe } from "./probe";
import { conditionOf, curlLine, type Report, reportOn } from "./report";

export interface Inspection extends Report {
  /** Null if the response has no validator. `status` is null if the second request got no answer. */
  conditional: { curl: string; status: number | null } | null;
}

export interface InspectOptions {
  timeoutMs?: number;
  /** Headers that should not change a shared response, such as a visitor's cookie. */
  personal?: Fields;
}

/** Asks for a URL as a stranger, and then follows that up. It throws if the first request gets no answer. */
export async function inspect(url: string, { timeoutMs, personal = {} }: InspectOptions = {}): Promise<Inspection> {
  const get: Get = (target, headers) => probe(target, { timeoutMs, headers });
  const inspection = await followUp(examine(url, await get(url)), get);
  const findings = [...inspection.findings, ...(await personalFindings(inspection, personal, get))];
  return { ...inspection, findings: dangersFirst(findings) };
}

/** What one answer shows, in its head and in its body. */
export function examine(url: string, answer: Answer): Report {
  const report = reportOn(url, answer);
  return { ...report, findings: [...report.findings, ...priceFindings(answer)] };
}

/** Asks whether the response has changed, and whether caches serve it. A request that fails here finds nothing. */
export async function followUp(report: Report, get: Get): Promise<Inspection> {
  const { url } = report;
  const headers = conditionOf(report);
  const second = headers && (await get(url, headers).catch(() => null));
  const unchanged = second?.status === 200 && conditionOf(reportOn(url, second));
  const ignored =
    JSON.stringify(unchanged) === JSON.stringify(headers)
      ? [finding("warning", "conditional-ignored", "It had not changed, yet was sent again in full.")]
      : [];
  return {
    ...report,
    findings: [...report.findings, ...ignored, ...(await hitFindings(report, get).catch(() => []))],
    conditional: headers && { curl: curlLine(url, headers), status: second?.status ?? null },
  };
}

export function dangersFirst<Found extends Finding>(findings: Found[]): Found[] {
  return findings.toSorted((a, b) => Number(b.level === "danger") - Number(a.level === "danger"));
}
