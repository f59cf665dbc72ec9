import type { ParametersOf } from "../../model/catalogue";
import { clock } from "../../model/format";
import { CATEGORIES, labelled, NEW_PRICE, setEveryPrice, takeLoads } from "../../rig/database";
import type { Lab } from "../../rig/lab";
import { forEachKey, keysOf, range } from "../../rig/numbers";
import { play, sleepUntil } from "../../rig/time";
import { type Outcome, tally } from "./tally";

export type Parameters = ParametersOf<"midnight">;
export const NAMES = {
  plain: "Plain",
  jitter: "+ jitter",
  singleFlight: "+ single flight",
  lease: "+ leases",
  earlyRefresh: "+ early refresh",
  shop: "+ invalidation: the shop",
};
export type Way = keyof typeof NAMES;
export type Measured = Record<Way, Outcome>;

/** In minutes from midnight. */
export const NIGHT = { start: -12, deploy: -10, end: 25 };
export const TTL_MINUTES = 10;
export const SERVERS = 2;
export const CONNECTIONS = 16;

export async function run(lab: Lab, { speed, rate, jump, loadMs, products }: Parameters): Promise<Measured> {
  const minuteMs = 60_000 / speed;
  const setup = { ttlMs: TTL_MINUTES * minuteMs, loadMs, connections: CONNECTIONS };
  lab.progress(0.03, "Starting two servers and warming their caches");
  await lab.stock(products);
  const servers = await lab.startServers(SERVERS);
  const everywhere = servers.flatMap((server) => keysOf(NAMES).map((way) => ({ server, way })));
  await Promise.all(everywhere.map(({ server, way }) => server("open", way, setup)));
  const warmUp = everywhere.flatMap(({ server, way }) => range(CATEGORIES).map((id) => server("readListing", way, id)));
  await Promise.all(warmUp);
  await takeLoads(lab.sql);

  const startsAt = Date.now();
  const at = (minute: number): number => startsAt + (minute - NIGHT.start) * minuteMs;
  const rates = { rateBefore: rate / SERVERS, rateAfter: (rate * jump) / SERVERS };
  const night = { startsAt, midnight: at(0), endsAt: at(NIGHT.end), products, ...rates };
  const minutes = range(NIGHT.end - NIGHT.start, NIGHT.start);

  const [logs, committedAt] = await Promise.all([
    Promise.all(servers.map((server) => server("shopThrough", night))),
    reprice(lab, at(0)),
    sleepUntil(at(NIGHT.deploy)).then(() => lab.redis.flushall()),
    play(minutes.map(at), async (index) =>
      lab.progress(0.1 + (0.9 * index) / minutes.length, `It is ${clock(NIGHT.start + index)}`),
    ),
  ]);

  const loads = await takeLoads(lab.sql);
  const minuteOf = (moment: number): number => (moment - at(0)) / minuteMs;
  return forEachKey(NAMES, (way) => {
    const visits = logs.flatMap((log) => log.get(way) ?? []);
    return tally(visits, labelled(loads, way), { ...NIGHT, loadMs, committedAt, minuteOf });
  });
}

/** Plain SQL, as from a cron job that knows of no cache. Returns when it committed. */
async function reprice(lab: Lab, moment: number): Promise<number> {
  await sleepUntil(moment);
  await setEveryPrice(lab.sql, NEW_PRICE);
  return Date.now();
}
