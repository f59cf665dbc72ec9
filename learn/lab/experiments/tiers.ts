import { TRUST_MS } from "@cho-pho/cache";
import type { ParametersOf } from "../model/catalogue";
import { compare } from "../model/compare";
import { count, duration, figure } from "../model/format";
import type { Findings, Timeline } from "../model/result";
import { labelled, NEW_PRICE, takeLoads } from "../rig/database";
import type { Lab } from "../rig/lab";
import { forEachKey, mapKeys, range } from "../rig/numbers";
import { Recorder } from "../rig/recorder";
import type { Remote } from "../rig/remote";
import { pause, timed } from "../rig/time";
import { LONG_TTL_MS, type WayName } from "../ways";

const CACHES = { inProcess: "A plain map", redis: "Redis alone", shop: "Memory tier (the shop)" };
const NAMES = { ...CACHES, uncached: "No cache" };

interface Agreement {
  /** The most prices that the two servers gave at one time. */
  prices: number;
  staleMs: number;
  loads: number;
  timeline: Timeline;
}

interface Subject {
  way: WayName;
  servers: [Remote, Remote];
}

const LISTINGS = 20;
const LISTING_LOAD_MS = 20;
const TIMED_PRODUCT = 4;

export async function tiers(lab: Lab, { ttlMs, reads }: ParametersOf<"tiers">): Promise<Findings> {
  await lab.stock(TIMED_PRODUCT);
  const [servers, withoutMemory] = (await Promise.all([
    lab.startServers(2),
    lab.startServers(2, { CACHE_MEMORY_MB: "0" }),
  ])) as [Subject["servers"], Subject["servers"]];
  const subjects: Record<keyof typeof NAMES, Subject> = {
    inProcess: { way: "inProcess", servers },
    redis: { way: "shop", servers: withoutMemory },
    shop: { way: "shop", servers },
    uncached: { way: "uncached", servers },
  };
  async function open(name: keyof typeof NAMES, ttlMs: number): Promise<Subject> {
    const { way, servers } = subjects[name];
    await Promise.all(servers.map((server) => server("open", way, { ttlMs, loadMs: LISTING_LOAD_MS, connections: 1 })));
    return subjects[name];
  }
  // A shop that has just started holds its writes for up to this long.
  await pause(TRUST_MS);

  const agreement = await forEachKey(CACHES, async (name, index) => {
    lab.progress(0.2 + index * 0.2, `Changing a price: ${CACHES[name]}`);
    return watch(lab, await open(name, ttlMs), CACHES[name], index + 1, ttlMs);
  });

  lab.progress(0.8, "Timing reads");
  const costs = await forEachKey(NAMES, async (name) => {
    const { way, servers } = await open(name, LONG_TTL_MS);
    // The first round fills the cache and warms the compiler.
    await servers[0]("timeReads", way, TIMED_PRODUCT, reads);
    await takeLoads(lab.sql);
    const microseconds = 1000 * (await servers[0]("timeReads", way, TIMED_PRODUCT, reads));
    return { microseconds, reads, loads: (await takeLoads(lab.sql)).length };
  });

  lab.progress(0.9, "Reading listings on a cold server");
  // Two of the caches share one Redis, so each gets listings of its own.
  const coldStart = await forEachKey(CACHES, async (name, index) => {
    const { way, servers } = subjects[name];
    async function readAll(server: Remote): Promise<void> {
      for (const id of range(LISTINGS, index * LISTINGS + 1)) await server("readListing", way, id);
    }
    await readAll(servers[0]);
    await takeLoads(lab.sql);
    const ms = await timed(() => readAll(servers[1]));
    return { loads: (await takeLoads(lab.sql)).length, ms };
  });

  const { inProcess, redis, shop } = agreement;
  const readMicroseconds = mapKeys(NAMES, (name) => costs[name].microseconds);
  const cold = compare(CACHES, coldStart);
  return {
    prices: mapKeys(CACHES, (name) => agreement[name].prices),
    coldStart,
    readMicroseconds,
    sections: [
      {
        title: "Two servers, one price change",
        note: `What each server answers, with a TTL of ${duration(ttlMs)}. Redis alone is the shop with its memory tier turned off.`,
        charts: [inProcess.timeline, redis.timeline, shop.timeline],
        table: compare(CACHES, agreement).table("Cache", {
          "Prices at once": "prices",
          "Stale for, ms": "staleMs",
          Loads: "loads",
        }),
      },
      {
        title: "The cost of a read",
        note: `The median of ${figure(reads)} reads of one price, one at a time, with the stores on the same machine. The query is the cheapest there is: one row by its key.`,
        charts: [compare(NAMES, costs).bars("One read", "microseconds", "µs")],
        table: compare(NAMES, costs).table("Cache", { Reads: "reads", Loads: "loads" }),
      },
      {
        title: "A cold server",
        note: `Server A has read ${LISTINGS} listings, whose query takes ${duration(LISTING_LOAD_MS)}. Server B now reads each for the first time, as it would after a restart.`,
        charts: [cold.bars("Loads by server B", "loads")],
        table: cold.table("Cache", { Loads: "loads", "Time, ms": "ms" }),
      },
    ],
    paragraph:
      `With a plain map in each server, the two servers gave ${count(inProcess.prices, "price")} at once for one product, ` +
      `and an old one for ${duration(inProcess.staleMs)}: the server that takes a write can clear only its own memory. ` +
      `Redis alone gave ${count(redis.prices, "price")}, and the shop's memory tier ${figure(shop.prices)}, because every ` +
      `server follows one feed of invalidations and the writer waits for them. A read took ${figure(readMicroseconds.inProcess)} µs ` +
      `from the plain map, ${figure(readMicroseconds.shop)} µs from the memory tier, ${figure(readMicroseconds.redis)} µs from ` +
      `Redis and ${figure(readMicroseconds.uncached)} µs from PostgreSQL. So Redis is not there to beat PostgreSQL at one row. ` +
      `It carries the feed, and it lets servers share a load: a cold server made ${count(coldStart.inProcess.loads, "listing load")} ` +
      `with only its own memory, and ${figure(coldStart.shop.loads)} with Redis behind it.`,
  };
}

/** Asks both servers for one price again and again, before and after the first of them changes it. */
async function watch(
  lab: Lab,
  { way, servers }: Subject,
  title: string,
  id: number,
  ttlMs: number,
): Promise<Agreement> {
  const recorder = new Recorder();
  let prices = 0;
  async function askUntil(ms: number): Promise<void> {
    for (let stale = true; stale || recorder.nowMs < ms; await pause(20)) {
      const answers = await Promise.all(servers.map((server) => server("readPrice", way, id)));
      prices = Math.max(prices, new Set(answers).size);
      stale = answers.map((price, index) => recorder.saw(`Server ${"AB"[index]}`, price)).includes(true);
    }
  }

  recorder.event("Both servers read the price");
  await askUntil(ttlMs / 4);
  recorder.event("A changes it");
  await servers[0]("reprice", way, id, NEW_PRICE);
  recorder.committed(NEW_PRICE);
  await askUntil(ttlMs * 1.25);
  const loads = labelled(await takeLoads(lab.sql), way).length;
  return { prices, staleMs: recorder.staleMs, loads, timeline: recorder.timeline(title) };
}
