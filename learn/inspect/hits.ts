import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Outcome } from "./cache-status";
import { type Finding, finding, isHtml } from "./findings";
import type { Get } from "./probe";
import { type Report, reportOn } from "./report";
import { edgeRule } from "./storage";

const REPEATS = 3;
/** A copy with fewer seconds of life could expire between two requests. */
const MIN_FRESH = 5;
const CAMPAIGN = ["utm_source", "utm_campaign", "gclid", "fbclid"];

export const isFromCopy = (outcome: Outcome): boolean => ["hit", "stale", "revalidated"].includes(outcome);

export function withQuery(url: string, query: string): string {
  return `${url}${url.includes("?") ? "&" : "?"}${query}`;
}

/** Repeats a request until a cache answers it from a copy, and says whether one did. */
export async function comesToHit(url: string, first: Report, get: Get): Promise<boolean> {
  let last = first;
  for (let repeat = 0; repeat < REPEATS && !isFromCopy(last.outcome); repeat++) {
    // Where Age is the only sign of a cache, a hit looks like a miss until the copy is a second old.
    if (last.outcome === "unknown") await sleep(1100);
    last = reportOn(url, await get(url));
  }
  return isFromCopy(last.outcome);
}

/** Whether a cacheable page is served from a cache, also to a visitor who comes from an advertisement. */
export async function hitFindings(report: Report, get: Get): Promise<Finding[]> {
  const { url, status, headers, storage, outcome, age } = report;
  const cacheable = status === 200 && isHtml(headers) && (edgeRule(storage).fresh ?? 0) >= MIN_FRESH;
  if (!cacheable || (outcome === "unknown" && age === null)) return [];
  if (!(await comesToHit(url, report, get))) {
    const message = `Shared caches may store it, yet none of ${REPEATS + 1} requests in a row was a hit.`;
    return [finding("warning", "never-hits", message)];
  }
  // One miss could be a purge or another node of a CDN, so it takes two.
  for (let attempt = 0; attempt < 2; attempt++) {
    const advertised = withQuery(url, CAMPAIGN.map((name) => `${name}=cho-pho-${randomUUID().slice(0, 8)}`).join("&"));
    const answer = await get(advertised).catch(() => null);
    if (answer?.status !== 200 || isFromCopy(reportOn(advertised, answer).outcome)) return [];
  }
  const message =
    "It is a hit, but a miss with campaign parameters. Each click on an advertisement reaches the origin.";
  return [finding("warning", "campaign-splits-cache", message)];
}
