import { setTimeout as sleep } from "node:timers/promises";
import { TRUST_MS } from "@cho-pho/cache";
import type { ParametersOf } from "../../model/catalogue";
import type { Timeline } from "../../model/result";
import { labelled, NEW_PRICE, takeLoads } from "../../rig/database";
import type { Lab } from "../../rig/lab";
import { forEachKey } from "../../rig/numbers";
import { Recorder } from "../../rig/recorder";
import type { Remote } from "../../rig/remote";
import { LONG_TTL_MS } from "../../ways";

export type Parameters = ParametersOf<"tiers">;
export const CACHES = { inProcess: "In each process", shop: "Shared in Redis (the shop)" };
export const NAMES = { ...CACHES, uncached: "No cache" };
type CacheName = keyof typeof CACHES;

export interface Agreement {
  /** The most prices that the two servers gave at one time. */
  prices: number;
  staleMs: number;
  loads: number;
  timeline: Timeline;
}

export interface Measured {
  agreement: Record<CacheName, Agreement>;
  readMicroseconds: Record<keyof typeof NAMES, number>;
}

const TIMED_PRODUCT = 3;

export async function run(lab: Lab, { ttlMs, reads }: Parameters): Promise<Measured> {
  await lab.stock(TIMED_PRODUCT);
  const servers = (await lab.startServers(2)) as [Remote, Remote];
  const [first] = servers;
  // A shop that has just started holds its writes for up to this long.
  await sleep(TRUST_MS);

  const agreement = await forEachKey(CACHES, async (way, index) => {
    lab.progress(0.2 + index * 0.3, `Changing a price: ${CACHES[way]}`);
    await Promise.all(servers.map((server) => server("open", way, { ttlMs, loadMs: 0, connections: 1 })));
    return watch(lab, servers, way, index + 1, ttlMs);
  });

  lab.progress(0.8, "Timing reads");
  const readMicroseconds = await forEachKey(NAMES, async (way) => {
    await first("open", way, { ttlMs: LONG_TTL_MS, loadMs: 0, connections: 1 });
    // The first round fills the cache and warms the compiler.
    await first("timeReads", way, TIMED_PRODUCT, Math.ceil(reads / 5));
    return 1000 * (await first("timeReads", way, TIMED_PRODUCT, reads));
  });
  return { agreement, readMicroseconds };
}

/** Asks both servers for one price again and again, before and after the first of them changes it. */
async function watch(
  lab: Lab,
  servers: [Remote, Remote],
  way: CacheName,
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
  recorder.event("A changes it, and clears what it can reach");
  await servers[0]("reprice", way, id, NEW_PRICE);
  recorder.committed(NEW_PRICE);
  await askUntil(ttlMs * 1.25);
  const loads = labelled(await takeLoads(lab.sql), way).length;
  return { prices, staleMs: recorder.staleMs, loads, timeline: recorder.timeline(CACHES[way]) };
}
