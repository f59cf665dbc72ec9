import { OVERFLOW_TAG } from "../http/tags.ts";
import type { Edge } from "./edges.ts";

/** A backlog that needs more requests than this is purged whole, or the next change would wait behind it. */
const MAX_BATCHES = 50;
/** Each tag is sent twice: at once, and again for the pages that were on their way. */
const SENDS_A_TAG = 2;

export interface PlanLimits {
  allPagesTag: string;
  pageLifetime: number;
}

/** The requests that purge these tags. A backlog that would outlast the pages themselves becomes one purge of all. */
export function planBatches(edge: Edge, wanted: readonly string[], limits: PlanLimits): string[][] {
  const { tagsPerRequest, tagsPerSecond, bytesPerRequest = Number.POSITIVE_INFINITY } = edge;
  const tags = new Set(wanted);
  if (tags.size === 0) return [];
  const batches: string[][] = [];
  let bytes = 0;
  // The overflow tag goes first, so that it has been sent whenever any other has.
  for (const tag of new Set([OVERFLOW_TAG, ...tags])) {
    const last = batches.at(-1);
    bytes += tag.length + 1;
    if (last && last.length < tagsPerRequest && bytes <= bytesPerRequest) last.push(tag);
    else {
      batches.push([tag]);
      bytes = tag.length;
    }
  }
  const seconds = (tags.size * SENDS_A_TAG) / tagsPerSecond;
  const tooLong = batches.length > MAX_BATCHES || (batches.length > 1 && seconds > limits.pageLifetime);
  return tooLong || tags.has(limits.allPagesTag) ? [[limits.allPagesTag]] : batches;
}

/** Doubles from 100 ms, with jitter so that processes do not try in step. */
export function backoffMs({ maxBackoffMs }: Edge, failures: number): number {
  return Math.min(maxBackoffMs, 100 * 2 ** failures) * (1 - Math.random() / 4);
}
