import type { Read } from "@/lib/cache";
import { keys } from "@/lib/catalog/tags";
import { perShop, type Shop } from "@/lib/origin/services";
import { loadTimelines, stepAt, type Timeline } from "./timeline";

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

const timelines = perShop("timelines", ({ cache, sql }) =>
  cache.family<number, Timeline>({ version: 1, key: keys.price, load: (ids) => loadTimelines(sql, ids) }),
);

/** The current prices, in the order asked, without the unknown ids. Future steps stay on the server. */
export async function getPrices(
  shop: Shop,
  ids: number[],
): Promise<{ prices: Price[]; source: Read<never>["source"] }> {
  const { values, source } = await timelines(shop).getMany(ids);
  const now = Date.now();
  const prices: Price[] = [];
  values.forEach((timeline, i) => {
    if (!timeline) return;
    const [, price, saleEndsAt] = stepAt(timeline, now);
    const found: Price = {
      id: ids[i] as number,
      price,
      listPrice: timeline[0],
      currency: "VND",
      stock: timeline[1],
      saleEndsAt,
    };
    if (source === "unconfirmed") found.unconfirmed = true;
    prices.push(found);
  });
  return { prices, source };
}
