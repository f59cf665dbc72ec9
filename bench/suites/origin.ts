import assert from "node:assert/strict";
import { randomInt } from "node:crypto";
import { timed } from "@/learn/lab/rig/time";
import { checkPrices, idsFrom, readPage, spreadIds, warmPages, warmPrices } from "../answers";
import { median, ms, type Row, times, whole } from "../report";
import type { Rig } from "../rig";
import { type Load, race } from "../wrk";

const PAGES = 2000;

/** The same cold pages on each server in turn, one request at a time. The first 500 only warm the code up. */
async function firstRenders(servers: string[], size: number): Promise<number[]> {
  const timings = servers.map((): number[] => []);
  for (const id of idsFrom(size - 999, 1000)) {
    for (const [n, url] of servers.entries()) timings[n]?.push(await timed(() => readPage(url, id)));
  }
  return timings.map((all) => median(all.slice(500)));
}

/** Each page as a conditional request that gets a 304. */
async function revalidations(url: string, ids: number[]): Promise<string[][]> {
  const visits: string[][] = [];
  for (const path of ids.map((id) => `/products/${id}`)) {
    const etag = (await fetch(url + path, { method: "HEAD" })).headers.get("etag") as string;
    // fetch adds no-cache to a conditional request unless it has a Cache-Control of its own.
    const again = await fetch(url + path, { headers: { "if-none-match": etag, "cache-control": "max-age=0" } });
    assert.equal(again.status, 304);
    visits.push([`${path} ${etag}`]);
  }
  return visits;
}

/** The origin on its own, after it has rendered pages, beside a server that repeats the same bytes. */
export async function measureOrigin(rig: Rig): Promise<Row[]> {
  const { origin, size, sql } = rig;
  const baseline = await rig.baseline();
  const anyIds = (length: number): number[] => Array.from({ length }, () => randomInt(1, size + 1));
  const [renderMs = 0, baselineRenderMs = 0] = await firstRenders([origin, baseline], size);
  const pages = spreadIds(size - 1000, Math.min(PAGES, size - 1000));
  const rendersPerSecond = (1000 * pages.length) / (await timed(() => warmPages(origin, pages)));
  for (const url of [origin, baseline]) {
    await warmPrices(url, size);
    await checkPrices(sql, url, anyIds(200));
  }

  async function versusLimit(
    measure: string,
    target: string,
    load: Omit<Load, "url">,
    others: Record<string, Load> = {},
  ): Promise<Row> {
    const [path = "", etag] = (load.visits[0]?.[0] ?? "").split(" ");
    const sample = { path: path.replace("{n}", "0"), headers: etag ? { "if-none-match": etag } : {} };
    const rates = await race({
      ours: { ...load, url: origin },
      limit: { ...load, url: await rig.limit(sample) },
      ...others,
    });
    const { ours, ...rest } = rates;
    const ratios = Object.entries(rest).map(([name, rate]) => `${times(ours / rate)} the ${name}'s ${whole(rate)}`);
    return { measure, target, result: `${whole(ours)}/s: ${ratios.join("; ")}` };
  }

  const lookup = await rig.lookup();
  const one = anyIds(size).map((id) => [`/api/prices/${id}`]);
  const many = Array.from({ length: 4000 }, () => [`/api/prices?ids=${anyIds(24)}`]);
  const pricesVersusAll = (measure: string, target: string, visits: string[][]): Promise<Row> =>
    versusLimit(
      measure,
      target,
      { visits },
      { "lookup server": { url: lookup, visits }, baseline: { url: baseline, visits } },
    );
  const rows = [
    await pricesVersusAll("Price API, 1 id", "0.85× the limit", one),
    await pricesVersusAll("Price API, 24 ids", "0.5× the limit", many),
    await versusLimit("Revalidating an unchanged page", "0.5× the limit", {
      visits: await revalidations(origin, pages),
    }),
    await versusLimit("An unknown URL", "0.25× the limit", { visits: [["/no-such-page-{n}"]], expectRefusals: true }),
  ];
  const { live } = await race({
    live: { url: origin, visits: pages.slice(-200).map((id) => [`/products/${id}/live`]) },
  });
  return [
    ...rows,
    {
      measure: "A product page with its live price",
      target: "10× a render",
      result: `${whole(live)}/s: ${times(live / rendersPerSecond)} the ${whole(rendersPerSecond)} renders`,
    },
    {
      measure: "First render of a page",
      target: "no slower than the baseline",
      result: `${ms(renderMs)}; the baseline takes ${ms(baselineRenderMs)}`,
    },
  ];
}
