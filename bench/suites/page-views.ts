import { randomInt } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { checkPrices, idsFrom, readPage, spreadIds, warmPages, warmPrices } from "../answers";
import { ms, type Row, times, whole } from "../report";
import type { Rig } from "../rig";
import { type Load, type Measured, race, wrk } from "../wrk";

const LIFETIME_S = 60;
const HOT_PAGES = 100;

/** The limit behind a Varnish of its own, giving one page and one price answer for every visit. */
export async function limitBehindVarnish(rig: Rig, visits: string[][]): Promise<Load> {
  const [page = "", prices = ""] = visits[0] ?? [];
  const url = await rig.edge("varnish", await rig.limit({ path: prices, prefix: "/api/" }, { path: page }));
  for (const [path] of visits) await (await fetch(url + path)).arrayBuffer();
  return { url, visits, zipf: true };
}

async function browse(rig: Rig, { url, visits }: Load, checked: boolean): Promise<Measured> {
  const spotChecks = async (): Promise<void> => {
    for (const _ of idsFrom(1, 20)) {
      await sleep(2000);
      await checkPrices(rig.sql, url, await readPage(url, randomInt(1, rig.size + 1)));
    }
  };
  // The first page lifetime brings the edge to a steady state, in which pages keep expiring.
  await wrk({ url, visits, zipf: true }, LIFETIME_S);
  const [run] = await Promise.all([wrk({ url, visits, zipf: true }, LIFETIME_S), checked && spotChecks()]);
  return { ...run, perSecond: run.perSecond / 2 };
}

/** A page view is a product's HTML and the price request that its script makes, both through Varnish. */
export async function measureLongTail(rig: Rig): Promise<Row[]> {
  // 7919 is a prime, so this is every product once, with the popular ones spread over the catalogue.
  const byPopularity = idsFrom(0, rig.size).map((rank) => ((rank * 7919) % rig.size) + 1);
  console.error(`  rendering ${whole(rig.size)} pages`);
  const visits = await warmPages(rig.stack.edgeUrl, byPopularity);
  await warmPrices(rig.origin, rig.size);
  const ours = await browse(rig, { url: rig.stack.edgeUrl, visits }, true);
  const limit = await browse(rig, await limitBehindVarnish(rig, visits), false);
  const result = `${whole(ours.perSecond)}/s: ${times(ours.perSecond / limit.perSecond)} the limit's ${whole(limit.perSecond)}; p99 ${ms(ours.p99Ms)}`;
  return [{ measure: `Page views, Zipf over ${whole(rig.size)} products`, target: "0.85× the limit", result }];
}

/** The usual build's best case: so few pages that regenerating them costs nothing, which leaves the price request. */
export async function measureHotPages(rig: Rig): Promise<Row[]> {
  const ids = spreadIds(rig.size, HOT_PAGES);
  const load = async (url: string): Promise<Load> => {
    await checkPrices(rig.sql, url, ids);
    return { url, visits: await warmPages(url, ids), zipf: true };
  };
  const shop = await load(rig.stack.edgeUrl);
  const usual = await load(await rig.edge("varnish", await rig.baseline()));
  const { ours, limit, baseline } = await race({
    ours: shop,
    limit: await limitBehindVarnish(rig, shop.visits),
    baseline: usual,
  });
  const result = `${whole(ours / 2)}/s: ${times(ours / limit)} the limit's ${whole(limit / 2)}; ${times(ours / baseline)} the baseline's ${whole(baseline / 2)}`;
  return [
    { measure: `Page views, Zipf over ${HOT_PAGES} products`, target: "0.85× the limit; 7× the baseline", result },
  ];
}
