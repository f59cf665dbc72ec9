import { pathTo } from "@/lib/routes";
import { compare } from "../../model/compare";
import { count, duration, figure } from "../../model/format";
import type { Findings } from "../../model/result";
import { labelled, takeLoads } from "../../rig/database";
import type { Lab } from "../../rig/lab";
import { forEachKey, range } from "../../rig/numbers";
import { play } from "../../rig/time";
import { listingSource } from "../../ways/sources";
import { EDGES, type Site, shopHeaders, withNetwork } from "./network";

const WINDOWS = { without: { name: "Without", swr: 0 }, shop: { name: "With (the shop)", swr: 30 } };
const TTL_SECONDS = 1;
const VIEW_EVERY_MS = 25;

interface Revalidation {
  views: number;
  /** Views that were held until the origin had rendered. */
  waited: number;
  renders: number;
  latency: [second: number, ms: number][];
}

export async function staleWhileRevalidate(lab: Lab, renderMs: number, seconds: number): Promise<Findings> {
  const revalidation = await forEachKey(WINDOWS, (way) =>
    measureRevalidation(lab, WINDOWS[way].swr, renderMs, seconds),
  );
  const { series, table } = compare(WINDOWS, revalidation);
  return {
    revalidation,
    sections: [
      {
        title: "stale-while-revalidate",
        note: `A page that takes ${duration(renderMs)} to render is fresh for ${TTL_SECONDS} s, and is viewed steadily.`,
        charts: [
          { kind: "lines", title: "Time to the page", x: { unit: "s" }, y: { unit: "ms" }, series: series("latency") },
        ],
        table: table("stale-while-revalidate", { Views: "views", Waited: "waited", Renders: "renders" }),
      },
    ],
    paragraph:
      `When a page expired, ${count(revalidation.without.waited, "view")} waited for the origin without ` +
      `stale-while-revalidate, and ${figure(revalidation.shop.waited)} with it.`,
  };
}

/** Views one slow, short-lived page steadily, once every edge has it. */
function measureRevalidation(lab: Lab, swr: number, renderMs: number, seconds: number): Promise<Revalidation> {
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
