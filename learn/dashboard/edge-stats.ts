import { configuredEdges } from "@cho-pho/cache";
import { z } from "zod";
import { type EdgeStats, STATS_PATH } from "@/lib/platform/edge-protocol";
import { type EdgeSettings, purgeSettings } from "@/lib/platform/settings";

const stats = z.object({ hits: z.number(), misses: z.number(), bypasses: z.number() });

/** The counts of the shop's own edges, summed over those that answer; null if none does. A CDN has no such counts. */
export async function readEdgeStats(settings: EdgeSettings): Promise<EdgeStats | null> {
  const own = configuredEdges(purgeSettings(settings)).filter(({ kind }) => kind === "own");
  const answers = await Promise.allSettled(
    own.map(async ({ url }) => {
      const headers = { Authorization: `Bearer ${settings.PURGE_TOKEN}` };
      const response = await fetch(new URL(STATS_PATH, url), { headers, signal: AbortSignal.timeout(1000) });
      return stats.parse(await response.json());
    }),
  );
  const counts = answers.flatMap((answer) => (answer.status === "fulfilled" ? [answer.value] : []));
  const sum = (name: keyof EdgeStats): number => counts.reduce((total, count) => total + count[name], 0);
  return counts.length > 0 ? { hits: sum("hits"), misses: sum("misses"), bypasses: sum("bypasses") } : null;
}
