import { CATEGORIES, OLD_PRICE } from "../../rig/database";
import { anyOf, popularOf } from "../../rig/numbers";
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
export async function shopThroughNight(ways: Map<WayName, Readers>, night: Night): Promise<Map<WayName, Visits>> {
  const { startsAt, midnight, endsAt, rateBefore, rateAfter, products } = night;
  const logs = [...ways].map(([way, readers]) => ({ way, readers, visits: { listings: [], prices: [] } as Visits }));
  const moments = [...arrivals(rateBefore, startsAt, midnight), ...arrivals(rateAfter, midnight, endsAt)];

  await play(moments, (turn) => {
    const [listing, product] = [anyOf(CATEGORIES), popularOf(products)];
    const [at, startedAt] = [Date.now(), performance.now()];
    return Promise.all(
      logs.flatMap(({ readers, visits }) => [
        readers.listings.read([listing]).then(() => visits.listings.push([at, performance.now() - startedAt])),
        turn % LISTINGS_PER_PRICE === 0 &&
          readers.prices.read([product]).then(([price]) => visits.prices.push([at, price === OLD_PRICE])),
      ]),
    );
  });
  return new Map(logs.map(({ way, visits }) => [way, visits]));
}
