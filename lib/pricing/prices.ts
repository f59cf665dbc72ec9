import type { Family, Read } from "@cho-pho/cache";
import { type GroupTimeline, groupPriceAt, type VariantFilter } from "./group-prices";
import { jsonAt, type Price, type Timeline } from "./timeline";

export type { Price };

/** What prices are read from. `now` is PostgreSQL's time, by which sales start and end. */
export interface PriceSource {
  timelines: Family<number, Timeline>;
  groups: Family<number, GroupTimeline>;
  now(): number;
}

type Source = Read<never>["source"];

/** Where a read was answered. A hit that is not `isFromMemory` needed Redis. */
export interface Provenance {
  source: Source;
  isFromMemory?: true;
}

async function read<Value>(family: Family<number, Value>, ids: number[]): Promise<Read<Value> & Provenance> {
  const values = family.fromMemory(ids);
  return values ? { values, source: "hit", isFromMemory: true } : family.getMany(ids);
}

/** The current prices, in the order asked, without the unknown ids. Future steps stay on the server. */
export async function getPrices(from: PriceSource, ids: number[]): Promise<{ prices: Price[]; source: Source }> {
  const { joined, source } = await getJoinedPrices(from, ids);
  return { prices: JSON.parse(`[${joined}]`), source };
}

/** The same prices, ready to send. Only unconfirmed ones have to be parsed, so as to mark them. */
export async function getJoinedPrices(
  { timelines, now }: PriceSource,
  ids: number[],
): Promise<{ joined: string } & Provenance> {
  const { values, source, isFromMemory } = await read(timelines, ids);
  const joined = joinPrices(values, now());
  if (source !== "unconfirmed") return { joined, source, isFromMemory };
  const prices: Price[] = JSON.parse(`[${joined}]`);
  return { joined: prices.map((price) => JSON.stringify({ ...price, unconfirmed: true })).join(), source };
}

/** The price on each group's card, in the order asked, without the groups that are unknown or wholly archived. */
export async function getGroupPrices(
  { groups, now }: PriceSource,
  ids: number[],
  filter: VariantFilter,
): Promise<{ prices: Price[] } & Provenance> {
  const { values, source, isFromMemory } = await read(groups, ids);
  const moment = now();
  const prices = ids.flatMap((id, at) => (values[at] ? groupPriceAt(id, values[at], filter, moment) : []));
  if (source === "unconfirmed") for (const price of prices) price.unconfirmed = true;
  return { prices, source, isFromMemory };
}

/** The prices at a moment as JSON, with commas between them. */
export function joinPrices(timelines: (Timeline | null)[], moment: number): string {
  let joined = "";
  for (const timeline of timelines) if (timeline) joined += (joined && ",") + jsonAt(timeline, moment);
  return joined;
}
