import { shellQuote } from "@/lib/platform/shell-quote";
import { type Hop, hopsOf, type Outcome } from "./cache-status";
import { type Fields, parseSeconds } from "./directives";
import { explain, type Note } from "./explain";
import { type Finding, findingsOf } from "./findings";
import type { Answer } from "./probe";
import { type Storage, storageOf } from "./storage";

/** All that one request shows about caching. The command prints it, and `/inspect` draws it. */
export interface Report {
  url: string;
  curl: string;
  status: number;
  ms: number;
  /** Null if the body was too long or too slow to read to its end. */
  bytes: number | null;
  headers: Fields;
  storage: Storage;
  age: number | null;
  /** From the origin outward. */
  caches: Hop[];
  /** What the cache nearest the visitor did. */
  outcome: Outcome;
  notes: Note[];
  findings: Finding[];
}

export function reportOn(url: string, { status, fields, body, complete, ms }: Answer, sent?: Fields): Report {
  const storage = storageOf(status, fields);
  const caches = hopsOf(fields);
  const age = parseSeconds(fields.age?.split(",")[0]);
  return {
    url,
    curl: curlLine(url, sent),
    status,
    ms,
    bytes: complete ? body.length : null,
    headers: fields,
    storage,
    age,
    caches,
    // Only a cache sends Age, so one that names no status has still given itself away.
    outcome: caches.at(-1)?.outcome ?? (age ? "hit" : "unknown"),
    notes: explain(fields),
    findings: findingsOf({ url: new URL(url), status, fields, storage }),
  };
}

/** The same GET from a terminal. `curl -I` would send HEAD, which some caches treat differently. */
export function curlLine(url: string, sent: Fields = {}): string {
  const headers = Object.entries(sent).flatMap(([name, value]) => ["-H", `${name}: ${value}`]);
  const literal = /[[\]{}]/.test(url) ? ["--globoff"] : [];
  return ["curl", "-sS", "-o", "/dev/null", "-D", "-", ...literal, ...headers, url].map(shellQuote).join(" ");
}

/** The header that asks "has it changed?", if the response gave the means. */
export function conditionOf({ status, headers: { etag, "last-modified": modified } }: Report): Fields | null {
  if (status >= 300) return null;
  if (etag) return { "If-None-Match": etag };
  return modified ? { "If-Modified-Since": modified } : null;
}

/** A hit on another copy than before: "replaced" has a new ETag, and "renewed" has the same one and is younger. */
export type Phase = Outcome | "renewed" | "replaced";

/**
 * A refresh in the background, or a miss that another request took, shows only as a hit on a younger copy. Nothing says
 * which it was. The same copy would have aged by the `seconds` that are known to lie between the two answers.
 */
export function phaseOf(report: Report, before?: Report, seconds = 0): Phase {
  if (!before || report.outcome !== "hit") return report.outcome;
  if (report.headers.etag !== before.headers.etag) return "replaced";
  const isYounger = report.age !== null && before.age !== null && report.age < before.age + Math.floor(seconds);
  return before.outcome === "stale" || isYounger ? "renewed" : "hit";
}
