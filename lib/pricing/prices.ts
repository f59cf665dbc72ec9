import type { Family, Read } from "@cho-pho/cache";
import { jsonAt, type Price, type Timeline } from "./timeline";

export type { Price };

/** What prices are read from. `now` is PostgreSQL's time, by which sales start and end. */
export interface PriceSource {
  timelines: Family<number, Timeline>;
  now(): number;
}

/** The current prices, in the order asked, without the unknown ids. Future steps stay on the server. */
export async function getPrices(
  { timelines, now }: PriceSource,
  ids: number[],
): Promise<{ prices: Price[]; source: Read<never>["source"] }> {
  const { values, source } = await timelines.getMany(ids);
  const prices: Price[] = JSON.parse(`[${joinPrices(values, now())}]`);
  return {
    prices: source === "unconfirmed" ? prices.map((price) => ({ ...price, unconfirmed: true })) : prices,
    source,
  };
}

/** The prices at a moment as JSON, with commas between them. */
export function joinPrices(timelines: (Timeline | null)[], moment: number): string {
  let joined = "";
  for (const timeline of timelines) if (timeline) joined += (joined && ",") + jsonAt(timeline, moment);
  return joined;
}
