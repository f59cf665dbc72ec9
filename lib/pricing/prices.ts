import type { Family, Read } from "@cho-pho/cache";
import { stepAt, type Timeline } from "./timeline";

/** A product's price at this moment, as the price API gives it. */
export interface Price {
  id: number;
  price: number;
  listPrice: number;
  currency: "VND";
  stock: number;
  saleEndsAt: string | null;
  /** PostgreSQL could not be reached, so this is the last price that Redis saw. */
  unconfirmed?: true;
}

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
  const moment = now();
  const prices = values.flatMap((timeline, i): Price[] => {
    if (!timeline) return [];
    const [, price, saleEndsAt] = stepAt(timeline, moment);
    const found: Price = {
      id: ids[i] as number,
      price,
      listPrice: timeline[0],
      currency: "VND",
      stock: timeline[1],
      saleEndsAt,
    };
    return [source === "unconfirmed" ? { ...found, unconfirmed: true } : found];
  });
  return { prices, source };
}
