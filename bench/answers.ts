import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { StackInfo } from "@/cli/stack/data-folder";
import type { Sql } from "@/db/client";
import type { Price } from "@/lib/pricing/prices";

export async function okJson<T>(pending: Promise<Response>): Promise<T> {
  const response = await pending;
  const body = await response.json();
  assert.ok(response.ok, body.detail);
  return body;
}

export async function readPrices(base: string, ids: number[], signal?: AbortSignal): Promise<Price[]> {
  return (await okJson<{ prices: Price[] }>(fetch(`${base}/api/prices?ids=${ids}`, { signal }))).prices;
}

/** Starts a price job, and resolves when it reports that it has written every price. */
export async function runJob({ edgeUrl, adminToken }: StackInfo, spec: object, signal?: AbortSignal): Promise<void> {
  const jobs = `${edgeUrl}/api/admin/price-jobs`;
  const init = { signal, headers: { authorization: `Bearer ${adminToken}`, "content-type": "application/json" } };
  let job = await okJson<{ id: number; status: string }>(
    fetch(jobs, { ...init, method: "POST", body: JSON.stringify(spec) }),
  );
  while (job.status !== "done") {
    assert.notEqual(job.status, "failed");
    job = await sleep(20).then(() => okJson(fetch(`${jobs}/${job.id}`, init)));
  }
}

/** Fetches a product's page, and returns the ids whose prices its script would ask for. */
export async function readPage(base: string, id: number, signal?: AbortSignal): Promise<number[]> {
  const response = await fetch(`${base}/products/${id}`, { signal });
  const shown = Array.from((await response.text()).matchAll(/data-price="(\d+)"/g), (found) => Number(found[1]));
  assert.ok(response.ok && shown[0] === id, `${base}/products/${id} is ${response.status}, showing ${shown}`);
  return shown;
}

/** Throws unless the server gives the prices that PostgreSQL does. */
export async function checkPrices(sql: Sql, base: string, ids: number[]): Promise<void> {
  const truth = await sql`
    SELECT id, offer.price FROM unnest(${ids}::int[]) WITH ORDINALITY AS asked (id, place)
    JOIN products p USING (id), price_at(p.id, p.price, now()) AS offer ORDER BY place`;
  assert.deepEqual(
    (await readPrices(base, ids)).map(({ id, price }) => ({ id, price })),
    [...truth],
  );
}

export const idsFrom = (first: number, length: number): number[] => Array.from({ length }, (_, n) => first + n);

/** Ids at even steps over the whole catalogue. */
export const spreadIds = (size: number, length: number): number[] =>
  idsFrom(1, length).map((n) => n * Math.floor(size / length));

/** Fills a server's price cache. */
export async function warmPrices(base: string, size: number): Promise<void> {
  for (let id = 1; id <= size; id += 200) await readPrices(base, idsFrom(id, Math.min(200, size + 1 - id)));
}

/** Fetches each page once, four at a time, and returns the requests of a view of each: its HTML, and its prices. */
export async function warmPages(base: string, ids: number[]): Promise<string[][]> {
  const views: string[][] = [];
  const pending = ids.entries();
  const fetchRest = async (): Promise<void> => {
    for (const [place, id] of pending)
      views[place] = [`/products/${id}`, `/api/prices?ids=${await readPage(base, id)}`];
  };
  await Promise.all(Array.from({ length: 4 }, fetchRest));
  return views;
}
