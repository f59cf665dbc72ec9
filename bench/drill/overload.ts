import { randomInt } from "node:crypto";
import { readFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { percentile } from "@/learn/lab/rig/numbers";
import { withCleanUp } from "@/lib/system/clean-up";
import { readPage, readPrices, warmPrices } from "../answers";
import { buy } from "./clients";
import { type DrillOptions, pick } from "./drill";
import { Flood } from "./flood";
import type { Request } from "./history";
import { LOADS, type Load, type LoadScene } from "./loads";
import { startTarget } from "./target";
import { PAGES, Traffic } from "./traffic";

/** A shopper's request is normal if it succeeds in less than this. */
export const SLOW_MS = 250;
export const RECOVERY_MS = 2000;
export const SHOPPER_STEPS = ["price", "cart", "checkout"] as const;

export interface Overload {
  load: string;
  /** A shopper's requests that began under the load. */
  steps: Record<(typeof SHOPPER_STEPS)[number], { requests: number; p99Ms: number }>;
  /** Those that failed, under the load or after it. */
  failed: number;
  /** What the load's own requests got, and what it suffered that it must not. */
  answers: Flood["answers"];
  harm?: string;
  /** It is read from /proc, and so is NaN outside Linux. */
  peakBytes: number;
  /** From the end of the load to the end of the last request that was not normal. */
  recoveryMs: number;
}

export interface OverloadOptions extends DrillOptions {
  catalogSize: number;
  /** How long all must stay normal after a load before it counts as recovered. The drill gives up after five times this. */
  watchMs: number;
}

type Scene = Omit<LoadScene, "flood"> & OverloadOptions;

const isNormal = ({ ok, startedAt, endedAt }: Request): boolean => ok && endedAt - startedAt < SLOW_MS;

/** From outside the process, because an origin that is stalled cannot report its own memory. */
async function residentBytes(pid: number | undefined): Promise<number> {
  const status = await readFile(`/proc/${pid}/status`, "utf8").catch(() => "");
  return 1024 * Number(/VmRSS:\s*(\d+)/.exec(status)?.[1]);
}

function addShoppers(traffic: Traffic, { stack: { edgeUrl }, catalogSize }: Scene): void {
  const ids = (): number[] => Array.from({ length: 24 }, () => randomInt(1, catalogSize + 1));
  traffic.repeat(20, () => traffic.record("price", (signal) => readPrices(edgeUrl, ids(), signal)));
  for (const _ of [1, 2]) traffic.repeat(100, () => buy(traffic, edgeUrl));
}

/** Opens pages that the edge is unlikely to hold, so the origin has to render them. */
function addBrowser(traffic: Traffic, { stack: { edgeUrl }, catalogSize }: Scene): void {
  traffic.repeat(100, () =>
    traffic.record("page", (signal) => readPage(edgeUrl, randomInt(1, catalogSize + 1), signal)),
  );
}

async function measure(scene: Scene, name: string, load: Load): Promise<Overload> {
  scene.onBegin?.(name);
  const traffic = new Traffic();
  const flood = new Flood(scene.stack.edgeUrl);
  const { requests } = traffic.history;
  const pid = scene.stack.current().originPids[0];
  let peakBytes = 0;
  traffic.repeat(25, async () => (peakBytes = Math.max(peakBytes, await residentBytes(pid))));
  addShoppers(traffic, scene);

  const harm = await load({ ...scene, flood }).then(
    () => undefined,
    (error: Error) => error.message,
  );
  const endedAt = performance.now();
  await flood.leave();
  // Pages may be shed under a load, but must be back after it.
  addBrowser(traffic, scene);
  const normalSince = (): number => Math.max(endedAt, requests.findLast((each) => !isNormal(each))?.endedAt ?? 0);
  while (performance.now() < Math.min(normalSince() + scene.watchMs, endedAt + 5 * scene.watchMs)) await sleep(50);
  await traffic.stop();

  const steps = SHOPPER_STEPS.map((step) => {
    const times = requests
      .filter(({ kind, startedAt }) => kind === step && startedAt < endedAt)
      .map((request) => request.endedAt - request.startedAt);
    return [step, { requests: times.length, p99Ms: percentile(times, 0.99) }];
  });
  return {
    load: name,
    steps: Object.fromEntries(steps),
    failed: requests.filter(({ kind, ok }) => kind !== "page" && !ok).length,
    answers: flood.answers,
    harm,
    peakBytes,
    recoveryMs: normalSince() - endedAt,
  };
}

/** Puts each load in turn on one origin, through its edge, while shoppers read prices and buy. */
export async function drillOverload(options: OverloadOptions): Promise<Overload[]> {
  const { edge, catalogSize } = options;
  const loads = Object.entries(pick(LOADS, options));
  if (loads.length === 0) return [];
  return withCleanUp(async (defer) => {
    const target = await startTarget({ EDGE: edge, CATALOG_SIZE: String(catalogSize) }, defer);
    const scene = { ...target, ...options };
    await target.sql`UPDATE products SET stock = 1000000 WHERE id <= ${2 * PAGES}`;
    await warmPrices(target.stack.edgeUrl, catalogSize);
    // The first request of each kind loads its code.
    await measure({ ...scene, watchMs: 0 }, "Warming up", () => sleep(1000));

    const rows: Overload[] = [];
    for (const [name, load] of loads) rows.push(await measure(scene, name, load));
    return rows;
  });
}
