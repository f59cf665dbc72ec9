import type { Edge } from "./edges.ts";

const TIMEOUT_MS = 3000;
const MAX_WAIT_MS = 300_000;

export class PurgeRefused extends Error {
  constructor(
    message: string,
    /** How long the edge asked to be left alone. */
    readonly waitMs: number,
  ) {
    super(message);
  }
}

/** Purges one batch, or throws. `coversInFlight` says that it also reached pages that were being fetched. */
export async function sendPurge(edge: Edge, tags: readonly string[]): Promise<{ coversInFlight: boolean }> {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  // A redirect would carry the token elsewhere, or turn the purge into a GET that succeeds.
  const response = await fetch(edge.url, { ...edge.request(tags), redirect: "manual", signal });
  const text = await response.text();
  // A page in place of a receipt means that the request reached the app. Cloudflare can report a failure with a 200.
  const receipt = response.ok && parseReceipt(text);
  if (receipt && receipt.success !== false) return { coversInFlight: receipt.fenced === true };
  const lack = response.ok && !receipt ? " without a receipt in JSON" : "";
  throw new PurgeRefused(`The edge answered ${response.status}${lack}: ${text.slice(0, 200)}`, askedWaitMs(response));
}

function parseReceipt(text: string): { success?: unknown; fenced?: unknown } | null {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

function askedWaitMs({ status, headers }: Response): number {
  const seconds = Number(headers.get("Retry-After"));
  const resetsAt = status === 429 ? Number(headers.get("Fastly-RateLimit-Reset")) : 0;
  return Math.min(MAX_WAIT_MS, Math.max(0, seconds * 1000 || resetsAt * 1000 - Date.now() || 0));
}
