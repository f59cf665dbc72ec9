import { count, duration, figure } from "../../model/format";
import type { Findings, Lines } from "../../model/result";
import { CATEGORIES } from "../../rig/database";
import { keysOf } from "../../rig/numbers";
import { CONNECTIONS, type Measured, NAMES, NIGHT, type Parameters, SERVERS, TTL_MINUTES, type Way } from "./run";
import type { Totals } from "./tally";

const TONES = {
  plain: "red",
  jitter: "ochre",
  singleFlight: "grey",
  lease: "blue",
  earlyRefresh: "violet",
  shop: "green",
} as const;
const MARKERS = [
  { x: NIGHT.deploy, label: "deploy" },
  { x: 0, label: "sale" },
];

export function report(measured: Measured, parameters: Parameters): Findings & { ways: Record<Way, Totals> } {
  const { speed, rate, jump, loadMs, products } = parameters;
  const names = keysOf(NAMES);
  const ways = Object.fromEntries(names.map((way) => [way, measured[way].totals])) as Record<Way, Totals>;
  const { plain, jitter, singleFlight, lease, earlyRefresh, shop } = ways;
  const lasted = ({ stalePrices, lastStaleMs }: Totals): string =>
    stalePrices > 0 ? `, the last ${duration(lastStaleMs)} after the commit` : "";

  /** One small chart for each way of caching, all on one scale. */
  function charts(what: "loads" | "latency", unit?: string): Lines[] {
    const max = Math.max(...names.flatMap((way) => measured[way][what].map(([, value]) => value)));
    return names.map((way) => ({
      kind: "lines",
      title: NAMES[way],
      x: { clock: true },
      y: { unit, max },
      markers: MARKERS,
      series: [{ name: NAMES[way], tone: TONES[way], points: measured[way][what] }],
    }));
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
        title: "Stale prices",
        note: `${figure(products)} prices change by plain SQL at midnight. A slow read took over ${duration(loadMs / 2)}. Peak loads and slow reads leave out the deploy itself.`,
        charts: [
          {
            kind: "lines",
            title: "Price reads that got the old price",
            x: { clock: true },
            y: { unit: "%" },
            markers: MARKERS,
            series: names.map((way) => ({ name: NAMES[way], tone: TONES[way], points: measured[way].stale })),
          },
        ],
        table: {
          columns: ["Way", "Listing loads", "Peak loads", "Slow reads", "Price loads", "Old prices"],
          rows: names.map((way) => {
            const { listingLoads, peakLoads, slowReads, priceLoads, stalePrices } = ways[way];
            return [NAMES[way], listingLoads, peakLoads, slowReads, priceLoads, stalePrices];
          }),
        },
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
