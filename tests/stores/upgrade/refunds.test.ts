import { cp, mkdir } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { migrate } from "@/db/migrate";
import { startStores } from "../../support/stores";

const { sql, dir, stop } = await startStores();
afterAll(stop);

test("refunds and mail that were stored before refunds had lines keep their meaning", async () => {
  await sql`DROP SCHEMA public CASCADE; CREATE SCHEMA public`.simple();
  const folder = join(dir, "migrations");
  await mkdir(join(dir, "functions"));
  await cp("db/migrations", folder, {
    recursive: true,
    filter: (path) => !/\d{4}_/.test(path) || /00([0-2]\d|30)_/.test(path),
  });
  await migrate(sql, folder);
  await sql`
    INSERT INTO orders (owner, idempotency_key, name, phone, address, total) VALUES ('', '', '', '', '', 900);
    INSERT INTO refunds (order_id, idempotency_key, request, amount, restocked, status, created_at) VALUES
      (1, 'a', '[100,[{"productId":7,"quantity":2}]]', 100, 2, 'failed', '2020-01-01'),
      (1, 'b', '[200,true]', 200, 1, 'failed', '2020-01-02'),
      (1, 'c', '', 200, 0, 'succeeded', '2020-01-03');
    INSERT INTO order_events (order_id, kind, amount, note) VALUES
      (1, 'refunded', 100, ''), (1, 'shipped', NULL, 'A'), (1, 'shipped', NULL, 'B'), (1, 'shipped', NULL, 'C');
    INSERT INTO mail (kind, locale, order_id) VALUES ('shipped', 'en', 1), ('shipped', 'en', 1)`.simple();
  await migrate(sql, "db/migrations");
  expect(await sql`SELECT restock, announced, replaced FROM refunds ORDER BY created_at`).toEqual([
    { restock: { 7: 2 }, announced: true, replaced: false },
    { restock: {}, announced: false, replaced: true },
    { restock: {}, announced: true, replaced: false },
  ]);
  expect(await sql`SELECT note FROM mail ORDER BY id`).toEqual([{ note: "B" }, { note: "C" }]);
});
