import { configuredEdges } from "@cho-pho/cache";
import { z } from "zod";
import { type EdgeStats, STATS_PATH } from "@/lib/platform/edge-protocol";
import { type EdgeSettings, purgeSettings } from "@/lib/platform/settings";

const stats = z.object({ hits: z.number(), misses: z.number(), bypasses: z.number() });

/**
 * The counts of the shop's own edges, summed. A CDN has no such counts. It is null unless every edge answers, because one
 * that came back into the sum would look like a burst of traffic.
 */
export async function readEdgeStats(settings: EdgeSettings): Promise<EdgeStats | null> {
  const own = configuredEdges(purgeSettings(settings)).filter(({ kind }) => kind === "own");
  const counts = await Promise.all(
    own.map(async ({ url }) => {
      const headers = { Authorization: `Bearer ${settings.PURGE_TOKEN}` };
      const response = await fetch(new URL(STATS_PATH, url), { headers, signal: AbortSignal.timeout(1000) });
      return stats.parse(await response.json());
    }),
  ).catch((): EdgeStats[] => []);
  const sum = (name: keyof EdgeStats): number => counts.reduce((total, count) => total + count[name], 0);
  return counts.length > 0 ? { hits: sum("hits"), misses: sum("misses"), bypasses: sum("bypasses") } : null;
}
