import { setTimeout as sleep } from "node:timers/promises";
import { loop, type Worker } from "@cho-pho/cache/util";
import { edgeUrl } from "@/learn/inspect/addresses";
import { probe } from "@/learn/inspect/probe";
import { pricesPathIn } from "@/learn/inspect/resources";
import type { Services } from "@/lib/origin/services";
import { claimSecond, countFailures } from "./traffic";

const TIMEOUT_MS = 3000;

/** The views that this origin's shoppers have had answered in full. The sampler reads it. */
export const delivered = { shopperViews: 0 };

/** Plays the dashboard's traffic. An origin finishes one second's views before it takes more, so a slow shop gets fewer. */
export function startShoppers({ sql, settings, log }: Services): Worker {
  const edge = edgeUrl(settings);
  return loop(log, "shoppers", 1000, async () => {
    const paths = await claimSecond(sql);
    if (paths.length === 0) return false;
    const views = paths.map((path, index) => sleep((index * 1000) / paths.length).then(() => view(edge, path)));
    const [outcomes] = await Promise.all([Promise.allSettled(views), sleep(1000)]);
    await countFailures(sql, outcomes.filter(({ status }) => status === "rejected").length);
    return true;
  });
}

/** A page and then its prices, as a browser that has the assets would ask. Nothing is bought. */
async function view(edge: string, path: string): Promise<void> {
  const prices = pricesPathIn(await get(edge + path));
  if (prices) await get(edge + prices);
  delivered.shopperViews++;
}

async function get(url: string): Promise<string> {
  const { status, body } = await probe(url, { timeoutMs: TIMEOUT_MS });
  if (status !== 200) throw new Error(`Status ${status}`);
  return body.toString();
}
