import { randomUUID } from "node:crypto";
import type { Sql } from "@/db/client";
import { timed } from "@/learn/lab/rig/time";
import { Visitor } from "@/tests/support/visitor";
import { idsFrom } from "../answers";
import { median, ms, type Row, whole } from "../report";
import type { Rig } from "../rig";

const BATCH = 50_000;
const FILTERS = ["", "placed", "shipped", "cancelled", "unpaid", "paid", "refunded"];

const daysAgo = (days: number): string => new Date(Date.now() - days * 86_400_000).toISOString().slice(0, 10);

const searches = (count: number): Record<string, string[]> => ({
  "the list, first and deep pages": ["", `before=${Math.ceil(count / 2)}`, "after=1"],
  "a month's totals, chart and list": [30, 180, 365].map((first) => `from=${daysAgo(first)}&to=${daysAgo(first - 30)}`),
  "rare terms": ["q=7", "q=khach7@gmail.com", "q=khach7", "q=090 005 5433", "q=5433"],
  "the middle digits of a phone number": ["q=0055", "q=00 554", "q=005543", "q=77777777"],
  "common terms": ["q=nguyen", "q=Nguyễn Văn An", "q=gmail", "q=kha", "q=0900"],
  "absent terms": [
    "q=zzyzx",
    "q=nobody@example.com",
    "q=0123 456 789",
    "q=nguyen tran",
    "q=gmail zzyzx",
    "q=zzyzx gmail",
  ],
});

/** They span a year, and two names in five are Nguyễn. The newest orders are open, one in 50 is cancelled, and one in 5,000 is refunded. */
export async function seedOrders(sql: Sql, count: number): Promise<void> {
  for (let done = 0; done < count; done += BATCH) {
    await sql`
      WITH placed AS (
        INSERT INTO orders (owner, idempotency_key, name, phone, email, address, total, cancelled_at, shipped_at, paid_at, refunded, placed_at)
        SELECT 'guest:' || n, n,
          concat_ws(' ', ('{Nguyễn,Nguyễn,Trần,Lê,Phạm}'::text[])[n % 5 + 1], ('{Văn,Thị,Minh}'::text[])[n % 3 + 1],
            ('{An,Bình,Chi,Dũng,Hà,Lan,Nam}'::text[])[n % 7 + 1]),
          '09' || lpad((n::bigint * 7919 % 100000000)::text, 8, '0'), 'khach' || n || '@gmail.com', n || ' Hàng Bạc, Hà Nội',
          100000, CASE WHEN n % 50 = 1 THEN now() END, closed, closed, CASE WHEN n % 5000 = 2 THEN 100000 ELSE 0 END,
          now() - interval '365 days' * (1 - n / ${count}::float)
        FROM generate_series(${done + 1}::integer, ${Math.min(done + BATCH, count)}::integer) AS n,
          LATERAL (SELECT CASE WHEN n % 50 <> 1 AND n < ${count * 0.99}::float THEN now() END AS closed) AS state
        RETURNING id
      )
      INSERT INTO order_lines (order_id, position, product_id, sku, name, quantity, price)
      SELECT id, 0, 1, 'SKU', 'Nón lá', 1, 100000 FROM placed`;
  }
  await sql`VACUUM ANALYZE orders, order_lines`;
}

async function readWhole(pending: Promise<Response>): Promise<void> {
  const response = await pending;
  const body = await response.text();
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}: ${body}`);
}

/** The desk's pages as HTML, each with every filter, and then cash checkouts one after another. */
export async function measureOrders({ sql, stack }: Rig, count: number): Promise<Row[]> {
  await seedOrders(sql, count);
  const visitor = new Visitor(stack.edgeUrl);
  const headers = { authorization: `Bearer ${stack.adminToken}` };
  const rows: Row[] = [];
  for (const [kind, queries] of Object.entries(searches(count))) {
    const results: { query: string; time: number }[] = [];
    for (const query of queries.flatMap((query) => FILTERS.map((status) => `${query}&status=${status}`))) {
      const times: number[] = [];
      for (const _ of idsFrom(1, 5))
        times.push(await timed(() => readWhole(visitor.fetch(`/admin/orders?${query}`, { headers }))));
      results.push({ query, time: median(times) });
    }
    const slowest = results.reduce((a, b) => (b.time > a.time ? b : a));
    rows.push({
      measure: `Order desk, ${whole(count)} orders: ${kind}`,
      target: "100 ms",
      result: `${ms(median(results.map(({ time }) => time)))}, and at most ${ms(slowest.time)} for \`${slowest.query}\``,
    });
  }

  await sql`UPDATE products SET stock = 1000, archived = false WHERE id = 1`;
  const delivery = { name: "Nguyễn Văn An", phone: "0912 345 678", address: "1 Hàng Bạc", email: "an@example.com" };
  const times: number[] = [];
  for (const _ of idsFrom(1, 200)) {
    const { total } = await (await visitor.postJson("/api/cart", { productId: 1, quantity: 1 })).json();
    const order = { ...delivery, expectedTotal: total, idempotencyKey: randomUUID() };
    times.push(await timed(() => readWhole(visitor.postJson("/api/checkout", order))));
  }
  return [...rows, { measure: "Cash checkout, median", target: "20 ms", result: ms(median(times)) }];
}
