import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { jsonAt, loadTimelines } from "@/lib/pricing/timeline";
import { addCategory, startStores } from "../support/stores";

const { sql, stop } = await startStores();
afterAll(stop);
await addCategory(sql, 1);
await sql`INSERT INTO products (id, sku, name, category_id, price) VALUES (1, 'S', 'Thing', 1, 6)`;

const HOUR = 3_600_000;
const base = Math.ceil(Date.now() / HOUR) * HOUR + HOUR;

test("at every moment the timeline gives the lowest active price, and when its unbroken run of sales ends", async () => {
  const sale = fc.record({
    price: fc.integer({ min: 3, max: 7 }),
    start: fc.integer({ min: -4, max: 6 }),
    hours: fc.integer({ min: 1, max: 6 }),
  });
  const property = fc.asyncProperty(fc.array(sale, { maxLength: 5 }), async (drawn) => {
    const sales = drawn.map(({ price, start, hours }) => ({
      price,
      from: base + start * HOUR,
      to: base + (start + hours) * HOUR,
    }));
    await sql`DELETE FROM sale_prices`;
    for (const { price, from, to } of sales) {
      await sql`INSERT INTO sale_prices (product_id, price, starts_at, ends_at) VALUES (1, ${price}, ${new Date(from)}, ${new Date(to)})`;
    }
    const timeline = (await loadTimelines(sql, [1])).get(1);

    for (const moment of Array.from({ length: 14 }, (_, n) => [base + n * HOUR - 1, base + n * HOUR]).flat()) {
      const active = sales.filter(({ price, from, to }) => from <= moment && moment < to && price < 6);
      const [best] = active.sort((x, y) => x.price - y.price || y.to - x.to);
      let end = best?.to ?? 0;
      while (sales.some(({ price, from, to }) => price === best?.price && from <= end && end < to)) end += HOUR;
      const expected = best ? [best.price, new Date(end).toISOString().replace(".000", "")] : [6, null];
      const { price, saleEndsAt } = JSON.parse(jsonAt(timeline, moment));
      expect([price, saleEndsAt]).toEqual(expected);
    }
  });
  await fc.assert(property, { seed: 2027, numRuns: 100 });
});

test("a sale must have an end that a clock can reach", async () => {
  const endless = sql`INSERT INTO sale_prices (product_id, price, starts_at, ends_at) VALUES (1, 1, now(), 'infinity')`;
  await expect(endless).rejects.toThrow("sale_prices_window");
});
