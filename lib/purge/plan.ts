import { tags as named } from "@/lib/catalog/tags";
import type { Edge } from "./edges";

/** More would keep the next rename waiting, however fast the edge. */
const MAX_BATCHES = 50;

/** The requests that purge these tags. A backlog that would outlast the pages themselves becomes one purge of all. */
export function planBatches(edge: Edge, wanted: readonly string[], pageLifetime: number): string[][] {
  const { tagsPerRequest, tagsPerSecond } = edge;
  const tags = [...new Set(wanted)];
  const batches = Math.ceil(tags.length / tagsPerRequest);
  const tooLong = batches > MAX_BATCHES || (batches > 1 && tags.length / tagsPerSecond > pageLifetime);
  if (tooLong || tags.includes(named.everything)) return [[named.everything]];
  return Array.from({ length: batches }, (_, at) => tags.slice(at * tagsPerRequest, (at + 1) * tagsPerRequest));
}

/** Doubles from 100 ms, with jitter so that origins do not try in step. */
export function backoffMs({ maxBackoffMs }: Edge, failures: number): number {
  return Math.min(maxBackoffMs, 100 * 2 ** failures) * (1 - Math.random() / 4);
}
