import type { ParametersOf } from "../../model/catalogue";
import { compare } from "../../model/compare";
import { clock, count, duration, figure } from "../../model/format";
import type { Findings, Lines } from "../../model/result";
import { CATEGORIES, labelled, NEW_PRICE, setPrice, takeLoads } from "../../rig/database";
import type { Lab } from "../../rig/lab";
import { keysOf, mapKeys, range } from "../../rig/numbers";
import { play, sleepUntil } from "../../rig/time";
import { type Outcome, type Totals, tally } from "./tally";

type Parameters = ParametersOf<"midnight">;
const NAMES = {
  plain: "Plain cache-aside",
  jitter: "Jitter",
  singleFlight: "Single flight",
  lease: "Lease",
  earlyRefresh: "Early refresh",
  shop: "Outbox (the shop)",
};
type Way = keyof typeof NAMES;

/** In minutes from midnight. */
const NIGHT = { start: -12, deploy: -10, end: 25 };
const TTL_MINUTES = 10;
const SERVERS = 2;
const CONNECTIONS = 16;

export async function midnight(lab: Lab, parameters: Parameters): Promise<Findings> {
  const { speed, rate, jump, loadMs, products } = parameters;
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
    // Plain SQL, as from a cron job that knows of no cache.
    sleepUntil(at(0))
      .then(() => setPrice(lab.sql, "all", NEW_PRICE))
      .then(Date.now),
    sleepUntil(at(NIGHT.deploy)).then(() => lab.redis.flushall()),
    play(minutes.map(at), async (index) =>
      lab.progress(0.1 + (0.9 * index) / minutes.length, `It is ${clock(NIGHT.start + index)}`),
    ),
  ]);

  const loads = await takeLoads(lab.sql);
  const minuteOf = (moment: number): number => (moment - at(0)) / minuteMs;
  const outcomes = mapKeys(NAMES, (way) => {
    const visits = logs.map((log) => log[way]);
    return tally(visits, labelled(loads, way), { ...NIGHT, loadMs, committedAt, minuteOf });
  });
  return report(outcomes, parameters);
}

function report(outcomes: Record<Way, Outcome>, { speed, rate, jump, loadMs, products }: Parameters): Findings {
  const ways = mapKeys(NAMES, (way) => outcomes[way].totals);
  const { plain, jitter, singleFlight, lease, earlyRefresh, shop } = ways;
  const lasted = ({ stalePrices, lastStaleMs }: Totals): string =>
    stalePrices > 0 ? `, the last ${duration(lastStaleMs)} after the commit` : "";
  const { series } = compare(NAMES, outcomes);
  const markers = [
    { x: NIGHT.deploy, label: "deploy" },
    { x: 0, label: "sale" },
  ];
  const night = { kind: "lines", x: { clock: true }, markers } as const;

  /** One small chart for each way of caching, all on one scale. */
  function charts(what: "loads" | "latency", unit?: string): Lines[] {
    const max = Math.max(...series(what).flatMap(({ points }) => points.map(([, value]) => value)));
    return series(what).map((one) => ({ ...night, title: one.name, y: { unit, max }, series: [one] }));
  }

  return {
    ways,
    sections: [
      {
        title: "Database load",
        note:
          `Listing loads each half minute. ${CATEGORIES} listings take ${duration(loadMs)} each, on ${SERVERS} servers with ` +
          `${CONNECTIONS} connections each. Reads go from ${figure(rate)} to ${figure(rate * jump)} a second at midnight. ` +
          "Each way keeps the remedies of those before it.",
        charts: charts("loads"),
      },
      {
        title: "Latency",
        note: "The mean time of a listing read each half minute, in real time. It starts after the deploy, when every way had to wait.",
        charts: charts("latency", "ms"),
      },
      {
        title: "Old prices",
        note: `${figure(products)} prices change by plain SQL at midnight, and the last old price is timed from the commit. A slow read took over ${duration(loadMs / 2)}. Peak loads and slow reads leave out the deploy itself.`,
        charts: [{ ...night, title: "Price reads that got the old price", y: { unit: "%" }, series: series("stale") }],
        table: compare(NAMES, ways).table("Way", {
          "Listing loads": "listingLoads",
          "Peak loads": "peakLoads",
          "Slow reads": "slowReads",
          "Price loads": "priceLoads",
          "Old prices": "stalePrices",
          "Last one, ms": "lastStaleMs",
        }),
      },
    ],
    paragraph:
      `The deploy emptied the cache at 23:50, so a fixed TTL of ${TTL_MINUTES} minutes set all ${CATEGORIES} listings to ` +
      `expire together at midnight, and every ${TTL_MINUTES} minutes after. Under plain cache-aside the worst half minute ` +
      `brought ${count(plain.peakLoads, "load")}; with jitter, which spreads the expiries, ${figure(jitter.peakLoads)}. ` +
      `Over the night plain made ${count(plain.listingLoads, "listing load")}, single flight ${figure(singleFlight.listingLoads)} ` +
      `and leases ${figure(lease.listingLoads)}. Early refresh reloads a key while it is still served: it left ` +
      `${count(earlyRefresh.slowReads, "slow read")}, against ${figure(lease.slowReads)} for leases alone and ` +
      `${figure(plain.slowReads)} for plain. None of these remedies hears of a write. Plain served ` +
      `${count(plain.stalePrices, "old price")}${lasted(plain)}; the shop, whose triggers do, served ` +
      `${figure(shop.stalePrices)}${lasted(shop)}. Those are real times: the TTL lasted ${duration((TTL_MINUTES * 60_000) / speed)}.`,
  };
}
