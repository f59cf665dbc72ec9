import { eq, is } from "drizzle-orm";
import { CasingCache } from "drizzle-orm/casing";
import { getTableConfig, PgTable } from "drizzle-orm/pg-core";
import { afterAll, expect, test } from "vitest";
import { connect } from "@/db/client";
import { migrations } from "@/db/migrate";
import { onlyRow, orm } from "@/db/orm";
import * as auth from "@/db/schema/auth";
import * as catalog from "@/db/schema/catalog";
import * as checkout from "@/db/schema/checkout";
import { mail } from "@/db/schema/mail";
import { orderEvents } from "@/db/schema/order-events";
import * as shop from "@/db/schema/shop";
import { transaction } from "@/db/transaction";
import * as dashboard from "@/learn/dashboard/schema";
import * as lab from "@/learn/lab/schema";
import * as pictures from "@/lib/admin/pictures/schema";
import * as payments from "@/lib/checkout/payments/schema";
import * as imports from "@/lib/import/schema";
import * as jobs from "@/lib/price-jobs/schema";
import * as pricing from "@/lib/pricing/schema";
import { startStores } from "../support/stores";

const { sql, env, stop } = await startStores();
afterAll(stop);

const { carts } = checkout;

test("the Drizzle schemas have every table and column of the migrations, with its type and nullability", async () => {
  const names = new CasingCache("snake_case");
  const declared = Object.values({
    ...auth,
    ...catalog,
    ...checkout,
    ...shop,
    ...payments,
    ...jobs,
    ...imports,
    ...pictures,
    ...dashboard,
    ...pricing,
    ...lab,
    mail,
    orderEvents,
    migrations,
  })
    .filter((table) => is(table, PgTable))
    .map((table) => getTableConfig(table))
    .flatMap(({ name, columns }) =>
      columns.map((column) => `${name}.${names.getColumnCasing(column)} ${column.getSQLType()} ${column.notNull}`),
    );
  const migrated = await sql`
    SELECT format('%s.%s %s %s', relname, attname, format_type(atttypid, atttypmod), attnotnull::text) AS line
    FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
    WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'p')
      AND attnum > 0 AND NOT attisdropped`;
  expect(declared.sort()).toEqual(migrated.map(({ line }) => line).sort());
});

test("Drizzle and hand-written SQL agree on dates, JSON, arrays and big integers", async () => {
  const at = new Date("2031-02-03T04:05:06.789Z");
  const values = {
    skipped: [{ id: 1, sku: '"S"', reason: "phở" }],
    tagsPurged: ["a,b", 'c"\\'],
    runAt: at,
    rule: null,
  };
  const rest = { description: "", createdBy: "", startsAt: at, total: 0, done: 0, skippedCount: 0 };
  const job = onlyRow(
    await orm(sql)
      .insert(jobs.priceJobs)
      .values({ ...values, ...rest, status: "done" })
      .returning(),
  );
  expect(job).toMatchObject(values);
  expect(onlyRow(await sql`SELECT *, jsonb_typeof(skipped) AS type, rule IS NULL AS no_rule FROM price_jobs`)).toEqual({
    ...job,
    type: "array",
    noRule: true,
  });
  const item = { jobId: job.id, productId: 1, price: 10_000_000_000, expectedPrice: null };
  expect(await orm(sql).insert(jobs.priceJobItems).values(item).returning()).toEqual([item]);
});

test("Drizzle shares a transaction with hand-written SQL, and fails with the driver's own error", async () => {
  const cart = { owner: "private", expiresAt: new Date() };
  const failure = await transaction(sql, async (tx) => {
    await orm(tx).insert(carts).values(cart);
    expect(await tx`SELECT owner, expires_at FROM carts`).toEqual([cart]);
    await orm(tx).insert(carts).values(cart);
  }).catch((error) => error);
  expect(failure).toMatchObject({ code: "23505", constraint_name: "carts_pkey" });
  expect(failure.message).not.toContain(cart.owner);
  expect(await orm(sql).$count(carts)).toBe(0);
});

test("Drizzle's own transactions, which Better Auth uses, roll back", async () => {
  const failing = orm(sql).transaction(async (tx) => {
    await tx.insert(carts).values({ owner: "undone", expiresAt: new Date() });
    throw new Error("undo");
  });
  await expect(failing).rejects.toThrow("undo");
  expect(await orm(sql).$count(carts)).toBe(0);
});

test.each([true, false])("Drizzle prepares its statements as the pool does (prepare: %s)", async (prepare) => {
  const pool = connect(env.DATABASE_URL, { max: 1, prepare });
  await orm(pool).select().from(carts).where(eq(carts.owner, "a"));
  const { count } = await pool`SELECT FROM pg_prepared_statements WHERE statement LIKE 'select%"carts"%'`;
  await pool.end();
  expect(count).toBe(Number(prepare));
});
