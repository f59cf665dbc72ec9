import { afterAll, beforeAll, expect, test } from "vitest";
import { connect, type Sql, type Transaction } from "@/db/client";
import { lockProducts, transaction } from "@/db/transaction";
import { eventually } from "../support/eventually";
import { addCategory, type Stores, startStores } from "../support/stores";

const POOL = 4;
let stores: Stores;
let sql: Sql;
let writer: Sql;

beforeAll(async () => {
  stores = await startStores();
  sql = stores.sql;
  writer = connect(stores.postgres.url, { max: POOL, connection: { application_name: "writer" } });
  await addCategory(sql, 1);
  await sql`
    INSERT INTO products (id, sku, name, category_id, price, stock)
    SELECT n, 'S' || n, 'P', 1, 1000, 1000 FROM generate_series(1, 40) AS n`;
});
afterAll(async () => {
  await writer.end({ timeout: 1 });
  await stores.stop();
});

/** Takes one of each product from stock, and counts its attempts. */
function buy(ids: number[], patienceMs = 100_000) {
  const buyer = { attempts: 0 };
  async function work(tx: Transaction): Promise<void> {
    buyer.attempts++;
    await lockProducts(tx, tx`SELECT unnest(${ids}::integer[])`);
    await tx`UPDATE products SET stock = stock - 1 WHERE id = ANY(${ids})`;
  }
  return Object.assign(buyer, { done: transaction(writer, work, patienceMs) });
}

const stockOf = async (id: number) => (await sql`SELECT stock FROM products WHERE id = ${id}`)[0]?.stock;
const waiting = async () =>
  (await sql`SELECT FROM pg_stat_activity WHERE application_name = 'writer' AND wait_event_type = 'Lock'`).count;

test.each([
  ["one product", () => [2], 1],
  ["a product each", (n: number) => [1, 10 + n], POOL / 2],
])("30 buyers held up on %s leave the pool and their other goods free", async (_, cartOf, connections) => {
  const totalStock = async () => (await sql`SELECT sum(stock) FROM products`)[0]?.sum;
  const before = await totalStock();
  const buyers = await sql.begin(async (tx) => {
    await tx`UPDATE products SET stock = stock WHERE id = 2 OR id >= 10`;
    const buyers = Array.from({ length: 30 }, (_, n) => buy(cartOf(n)));
    const seen: number[] = [];
    await eventually(async () => {
      seen.push(await waiting());
      expect(buyers.filter(({ attempts }) => attempts < 2)).toEqual([]);
    });
    expect(Math.max(...seen)).toBe(connections);
    await Promise.all([buy([1]).done, buy([3]).done]);
    return buyers;
  });
  await Promise.all(buyers.map(({ done }) => done));
  expect(await totalStock()).toBe(before - 30 * cartOf(0).length - 2);
});

test("a transaction that takes two products in descending order is not aborted", async () => {
  const { done } = await sql.begin(async (tx) => {
    await tx`UPDATE products SET stock = 50 WHERE id = 5`;
    const buyer = buy([4, 5]);
    // Past its own check for a deadlock, a waiting buyer would leave this transaction to be the victim.
    await eventually(async () => expect(await waiting()).toBe(1));
    await tx`SELECT pg_sleep_for(current_setting('deadlock_timeout')::interval)`;
    await tx`UPDATE products SET stock = 50 WHERE id = 4`;
    return buyer;
  });
  await done;
  expect([await stockOf(4), await stockOf(5)]).toEqual([49, 49]);
});

test("buyers give up when their patience ends, and have changed nothing", async () => {
  await sql.begin(async (tx) => {
    await tx`UPDATE products SET stock = stock WHERE id = 7`;
    const buyers = Array.from({ length: 20 }, () => buy([6, 7], 100));
    await Promise.all(buyers.map(({ done }) => expect(done).rejects.toMatchObject({ code: "55P03" })));
  });
  expect(await stockOf(6)).toBe(1000);
});
