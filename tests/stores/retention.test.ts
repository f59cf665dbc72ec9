import { afterAll, beforeAll, expect, test } from "vitest";
import { trimSocialImages } from "@/lib/catalog/social/images";
import { EVENTS, priceEvents, priceSteps } from "@/lib/price-jobs/price-history";
import { sweepSales } from "@/lib/price-jobs/sweeper";
import { LISTED } from "@/lib/price-jobs/types";
import { addCategory, type Stores, startStores } from "../support/stores";

let stores: Stores;
beforeAll(async () => {
  stores = await startStores();
  await addCategory(stores.sql, 1);
});
afterAll(() => stores.stop());

test("the oldest social images go when they pass the limit, and no other file does", async () => {
  const { sql } = stores;
  await sql`
    INSERT INTO assets (path, content_type, body, used_at)
    SELECT folder || n, 'image/png', '0123456789', now() - make_interval(mins => n)
    FROM generate_series(1, 250) AS n, unnest(ARRAY['/og/', '/_next/']) AS folder`;
  const others = () => sql`SELECT path FROM assets WHERE path NOT LIKE '/og/%' ORDER BY path`;
  const before = await others();
  while (await trimSocialImages(sql, 35));
  const kept = await sql`SELECT path FROM assets WHERE path LIKE '/og/%' ORDER BY path`;
  expect(kept.map(({ path }) => path)).toEqual(["/og/1", "/og/2", "/og/3"]);
  expect(before.length).toBeGreaterThan(250);
  expect(await others()).toEqual(before);
});

test("an ended sale goes only when neither its product's history nor its job's page shows it", async () => {
  const { sql } = stores;
  const last = LISTED + 1;
  await sql`
    INSERT INTO products (id, sku, name, category_id, price, stock, created_at)
    SELECT n, 'S' || n, 'P', 1, 1000, 1, '2000-01-01' FROM generate_series(1, ${last}) AS n`;
  // Job 1 covers every product, job 2 is small, job 3 lasted into the history that is shown, and one sale has no job.
  await sql`
    INSERT INTO sale_prices (job_id, product_id, price, starts_at, ends_at)
    SELECT job, id, 500, '2001-01-01', CASE job WHEN 3 THEN now() - interval '1 day' ELSE '2001-01-02' END
    FROM products, unnest(ARRAY[1, 2, 3, NULL]) AS job WHERE job IS DISTINCT FROM 2 OR id = ${last}`;
  await sql`
    INSERT INTO sale_prices (job_id, product_id, price, starts_at, ends_at)
    SELECT 100 + n, id, 600, now() - make_interval(days => n), now() - make_interval(days => n, hours => -1)
    FROM generate_series(1, ${EVENTS}) AS n, unnest(ARRAY[${LISTED}, ${last}]::integer[]) AS id`;
  const history = async () => [[...(await priceEvents(sql, last))], (await priceSteps(sql, last)).slice(0, -1)];
  const [before, stored] = [await history(), await sql`SELECT id, job_id, product_id FROM sale_prices`];

  for (let after: number | null = 0; after !== null; ) after = await sweepSales(sql, after);
  const kept = new Set((await sql`SELECT id FROM sale_prices`).map(({ id }) => id));
  expect(stored.filter(({ id }) => !kept.has(id))).toMatchObject([{ jobId: 1, productId: last }]);
  expect(await history()).toEqual(before);
});
