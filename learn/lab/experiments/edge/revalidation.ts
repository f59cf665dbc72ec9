import { pathTo } from "@/lib/routes";
import { labelled, takeLoads } from "../../rig/database";
import type { Lab } from "../../rig/lab";
import { range } from "../../rig/numbers";
import { play } from "../../rig/time";
import { listingSource } from "../../ways/sources";
import { EDGES, type Site, shopHeaders, withNetwork } from "./network";

export const WINDOWS = { without: { name: "Without", swr: 0 }, shop: { name: "With (the shop)", swr: 30 } };
export const TTL_SECONDS = 1;
const VIEW_EVERY_MS = 25;

export interface Revalidation {
  views: number;
  /** Views that were held until the origin had rendered. */
  waited: number;
  renders: number;
  latency: [second: number, ms: number][];
}

/** Views one slow, short-lived page steadily, once every edge has it. */
export function measureRevalidation(lab: Lab, swr: number, renderMs: number, seconds: number): Promise<Revalidation> {
  const source = listingSource(lab.sql, `swr ${swr}`, 0, renderMs);
  const site: Site = async () => ({
    body: JSON.stringify([...(await source.load([1]))]),
    headers: shopHeaders("page", { ttl: TTL_SECONDS, swr }),
  });
  const path = pathTo("home", "en");

  return withNetwork(site, async ({ get }) => {
    await Promise.all(range(EDGES).map((edge) => get(edge, path)));
    await takeLoads(lab.sql);
    const offsets = range((seconds * 1000) / VIEW_EVERY_MS, 0).map((turn) => turn * VIEW_EVERY_MS);
    const latency: Revalidation["latency"] = [];
    let waited = 0;
    const startedAt = Date.now();
    await play(
      offsets.map((offset) => startedAt + offset),
      async (turn) => {
        const askedAt = performance.now();
        if (!(await get(turn, path)).hit) waited++;
        latency[turn] = [(turn * VIEW_EVERY_MS) / 1000, Math.round(performance.now() - askedAt)];
      },
    );
    return { views: offsets.length, waited, latency, renders: labelled(await takeLoads(lab.sql), source.label).length };
  });
}
