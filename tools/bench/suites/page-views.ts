import assert from "node:assert/strict";
import { randomInt } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { checkPrices, idsFrom, readPage, warmPages, warmPrices } from "../answers";
import { median, ms, type Row, times, whole } from "../report";
import type { Rig } from "../rig";
import { type Load, type Measured, race, wrk } from "../wrk";

/** One page lifetime to reach a steady state, then three to measure. */
const LIFETIME_S = 60;
const LIFETIMES = 3;
const HOT_PAGES = 100;

async function browse(rig: Rig, url: string, visits: string[][]): Promise<Measured> {
  await warmPrices(url, rig.size);
  const spotChecks = async (): Promise<void> => {
    for (const _ of idsFrom(1, 20)) {
      await sleep(2000);
      await checkPrices(rig.sql, url, await readPage(url, randomInt(1, rig.size + 1)));
    }
  };
  const runs: Measured[] = [];
  for (const _ of idsFrom(0, 1 + LIFETIMES)) {
    const [run] = await Promise.all([wrk({ url, visits, zipf: true }, LIFETIME_S), spotChecks()]);
    console.error(`  ${url}: ${whole(run.perSecond / 2)} views/s, p99 ${ms(run.p99Ms)}`);
    runs.push(run);
  }
  const measured = runs.slice(1);
  return {
    perSecond: median(measured.map((run) => run.perSecond / 2)),
    p99Ms: median(measured.map((run) => run.p99Ms)),
  };
}

/** A page view is a product's HTML and the price request that its script makes, both through Varnish. */
export async function measurePageViews(rig: Rig): Promise<Row[]> {
  const baselineEdge = await rig.edge("varnish", await rig.baseline());
  // 7919 is a prime, so this is every product once, with the popular ones spread over the catalogue.
  const byPopularity = idsFrom(0, rig.size).map((rank) => ((rank * 7919) % rig.size) + 1);
  console.error(`  rendering ${whole(rig.size)} pages on each side`);
  const [visits, baselineVisits] = await Promise.all([
    warmPages(rig.stack.edgeUrl, byPopularity),
    warmPages(baselineEdge, byPopularity),
  ]);
  assert.deepEqual(visits, baselineVisits);

  const ours = await browse(rig, rig.stack.edgeUrl, visits);
  const baseline = await browse(rig, baselineEdge, visits);
  return [
    {
      measure: `Page views, Zipf over ${whole(rig.size)} products`,
      target: "5× the baseline, at a lower p99",
      result: `${whole(ours.perSecond)}/s: ${times(ours.perSecond / baseline.perSecond)} the baseline's ${whole(baseline.perSecond)}; p99 ${ms(ours.p99Ms)} against ${ms(baseline.p99Ms)}`,
    },
  ];
}

/** The baseline's best case: so few pages that regenerating them costs nothing, which leaves the price request. */
export async function measureHotPages(rig: Rig): Promise<Row[]> {
  const load = async (url: string): Promise<Load> => {
    await checkPrices(rig.sql, url, idsFrom(1, HOT_PAGES));
    return { url, visits: await warmPages(url, idsFrom(1, HOT_PAGES)), zipf: true };
  };
  const baselineEdge = await rig.edge("varnish", await rig.baseline());
  const { ours, baseline } = await race({ ours: await load(rig.stack.edgeUrl), baseline: await load(baselineEdge) });
  const result = `${whole(ours / 2)}/s: ${times(ours / baseline)} the baseline's ${whole(baseline / 2)}`;
  return [{ measure: `Page views, Zipf over ${HOT_PAGES} products`, target: "", result }];
}
