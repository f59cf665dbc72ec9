import { setTimeout as sleep } from "node:timers/promises";
import { TRUST_MS } from "@cho-pho/cache";
import type { ParametersOf } from "../../model/catalogue";
import type { Timeline } from "../../model/result";
import { labelled, NEW_PRICE, takeLoads } from "../../rig/database";
import type { Lab } from "../../rig/lab";
import { forEachKey, range } from "../../rig/numbers";
import { Recorder } from "../../rig/recorder";
import type { Remote } from "../../rig/remote";
import { timed } from "../../rig/time";
import { LONG_TTL_MS, type WayName } from "../../ways";

export type Parameters = ParametersOf<"tiers">;
export const CACHES = { inProcess: "In each process", redis: "Redis alone", shop: "Memory and Redis (the shop)" };
export const NAMES = { ...CACHES, uncached: "No cache" };
type CacheName = keyof typeof CACHES;

interface Agreement {
  /** The most prices that the two servers gave at one time. */
  prices: number;
  staleMs: number;
  loads: number;
  timeline: Timeline;
}

/** What a server pays to read the listings that another server has already read. */
interface ColdStart {
  loads: number;
  ms: number;
}

export interface Measured {
  agreement: Record<CacheName, Agreement>;
  readMicroseconds: Record<keyof typeof NAMES, number>;
  coldStart: Record<CacheName, ColdStart>;
}

interface Subject {
  way: WayName;
  servers: [Remote, Remote];
}

export const LISTINGS = 20;
export const LISTING_LOAD_MS = 20;
const TIMED_PRODUCT = 4;

export async function run(lab: Lab, { ttlMs, reads }: Parameters): Promise<Measured> {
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
  await sleep(TRUST_MS);

  const agreement = await forEachKey(CACHES, async (name, index) => {
    lab.progress(0.2 + index * 0.2, `Changing a price: ${CACHES[name]}`);
    return watch(lab, await open(name, ttlMs), CACHES[name], index + 1, ttlMs);
  });

  lab.progress(0.8, "Timing reads");
  const readMicroseconds = await forEachKey(NAMES, async (name) => {
    const { way, servers } = await open(name, LONG_TTL_MS);
    // The first round fills the cache and warms the compiler.
    await servers[0]("timeReads", way, TIMED_PRODUCT, reads);
    return 1000 * (await servers[0]("timeReads", way, TIMED_PRODUCT, reads));
  });

  lab.progress(0.9, "Reading listings on a cold server");
  // Two of the caches share one Redis, so each gets listings of its own.
  const coldStart = await forEachKey(CACHES, (name, index) =>
    startCold(lab, subjects[name], range(LISTINGS, index * LISTINGS + 1)),
  );
  return { agreement, readMicroseconds, coldStart };
}

async function startCold({ sql }: Lab, { way, servers: [warm, cold] }: Subject, ids: number[]): Promise<ColdStart> {
  async function readAll(server: Remote): Promise<void> {
    for (const id of ids) await server("readListing", way, id);
  }
  await readAll(warm);
  await takeLoads(sql);
  const ms = await timed(() => readAll(cold));
  return { loads: (await takeLoads(sql)).length, ms };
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
    for (let stale = true; stale || recorder.nowMs < ms; await sleep(20)) {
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
