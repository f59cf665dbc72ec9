import { CATEGORIES, OLD_PRICE } from "../../rig/database";
import { anyOf, keysOf, mapKeys } from "../../rig/numbers";
import { arrivals, play } from "../../rig/time";
import type { Readers, WayName } from "../../ways";

/** Moments are in epoch milliseconds. Rates are one server's listing reads a second. */
export interface Night {
  startsAt: number;
  midnight: number;
  endsAt: number;
  rateBefore: number;
  rateAfter: number;
  products: number;
}

/** Each read, by the moment that it began. */
export interface Visits {
  listings: [at: number, tookMs: number][];
  prices: [at: number, old: boolean][];
}

const LISTINGS_PER_PRICE = 8;

/** Sends the very same visits through every way at once. */
export async function shopThroughNight(ways: Record<WayName, Readers>, night: Night): Promise<Record<WayName, Visits>> {
  const { startsAt, midnight, endsAt, rateBefore, rateAfter, products } = night;
  const logs = mapKeys(ways, (): Visits => ({ listings: [], prices: [] }));
  const moments = [...arrivals(rateBefore, startsAt, midnight), ...arrivals(rateAfter, midnight, endsAt)];

  await play(moments, (turn) => {
    // The nth product is about n times rarer than the first, as with goods in a shop.
    const [listing, product] = [anyOf(CATEGORIES), Math.floor((products + 1) ** Math.random())];
    const [at, startedAt] = [Date.now(), performance.now()];
    return Promise.all(
      keysOf(ways).flatMap((way) => [
        ways[way].listings.read([listing]).then(() => logs[way].listings.push([at, performance.now() - startedAt])),
        turn % LISTINGS_PER_PRICE === 0 &&
          ways[way].prices.read([product]).then(([price]) => logs[way].prices.push([at, price === OLD_PRICE])),
      ]),
    );
  });
  return logs;
}
