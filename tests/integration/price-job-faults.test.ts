import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { connect, type Sql } from "@/db/client";
import { BATCH_SIZE } from "@/lib/price-jobs/batch";
import { eventually } from "../support/eventually";
import { jobsApi } from "../support/jobs";
import { type OwnStack, startStack } from "../support/launch";

const SIZE = BATCH_SIZE * 2 + 100;
const IN_SECOND_BATCH = BATCH_SIZE + 50;
const select = { all: true };

let stack: OwnStack;
let sql: Sql;
let jobs: ReturnType<typeof jobsApi>;

beforeAll(async () => {
  stack = await startStack({ ORIGINS: "2", CATALOG_SIZE: String(SIZE) });
  sql = connect(stack.databaseUrl, { query_timeout: 120 });
  jobs = jobsApi(stack);
});
afterAll(async () => {
  await sql.end({ timeout: 1 });
  await stack.stop();
});
beforeEach(async () => {
  await sql`UPDATE products SET price = 100000`;
});

async function countsByPrice() {
  return Object.fromEntries(await sql`SELECT price, count(*) FROM products GROUP BY price`.values());
}

function whileLocked<T>(productId: number, work: () => Promise<T>) {
  return sql.begin(async (tx) => {
    await tx`SELECT FROM products WHERE id = ${productId} FOR NO KEY UPDATE`;
    return work();
  });
}

const firstBatchDone = (id: number) => eventually(async () => expect((await jobs.get(id)).done).toBe(BATCH_SIZE));

test("a job outwaits a lock without holding other products, and a later job on its products comes after it", async () => {
  const [first, second] = await whileLocked(IN_SECOND_BATCH, async () => {
    const percent = await jobs.start({ select, change: { percent: -10 } });
    await firstBatchDone(percent.id);
    const amount = await jobs.start({ select: { ids: [SIZE, 1] }, change: { amount: -10_000 } });
    await eventually(async () => expect(await sql`SELECT FROM pg_locks WHERE NOT granted`).not.toHaveLength(0));
    // A checkout of a product in the stalled batch gets through, and so does a job on products already passed.
    await sql`UPDATE products SET stock = 1 WHERE id = ${IN_SECOND_BATCH - 1}`;
    await jobs.run({ select: { ids: [2] }, change: { price: 5000 } });
    return [percent.id, amount.id];
  });
  await Promise.all([jobs.reached(first), jobs.reached(second)]);
  expect(await countsByPrice()).toEqual({ 5000: 1, 80000: 2, 90000: SIZE - 3 });
});

test("jobs started together on the same products all apply", async () => {
  const backwards = { ids: Array.from({ length: SIZE }, (_, n) => SIZE - n) };
  await Promise.all([select, backwards, select].map((select) => jobs.run({ select, change: { percent: -10 } })));
  expect(await countsByPrice()).toEqual({ 72900: SIZE });
});

test("a job cancelled halfway keeps what it did, for an undo", async () => {
  const id = await whileLocked(IN_SECOND_BATCH, async () => {
    const { id } = await jobs.start({ select, change: { percent: -10 } });
    await firstBatchDone(id);
    expect((await jobs.post(`/${id}/cancel`)).body).toMatchObject({ status: "cancelled", done: BATCH_SIZE });
    return id;
  });
  expect(await countsByPrice()).toEqual({ 90000: BATCH_SIZE, 100000: SIZE - BATCH_SIZE });
  await jobs.undo(id);
  expect(await countsByPrice()).toEqual({ 100000: SIZE });
});

test("after kill -9 in the middle of a batch, the job resumes and changes no price twice", async () => {
  // Holds the second batch after its UPDATE and before its commit, for as long as the gate has a row.
  await sql
    .unsafe(`
    CREATE TABLE gate AS SELECT;
    CREATE FUNCTION wait_at_gate() RETURNS trigger LANGUAGE plpgsql AS $$
      BEGIN WHILE EXISTS (SELECT FROM gate) LOOP PERFORM pg_sleep(0.02); END LOOP; RETURN NULL; END $$;
    CREATE TRIGGER gate AFTER UPDATE ON products FOR EACH ROW WHEN (NEW.id = ${IN_SECOND_BATCH}) EXECUTE FUNCTION wait_at_gate()`)
    .simple();
  const { id } = await jobs.start({ select, change: { percent: -10 } });
  await eventually(async () =>
    expect(await sql`SELECT FROM pg_stat_activity WHERE wait_event = 'PgSleep'`).toHaveLength(1),
  );

  for (const pid of stack.current().originPids) process.kill(pid, "SIGKILL");
  expect(await countsByPrice()).toEqual({ 90000: BATCH_SIZE, 100000: SIZE - BATCH_SIZE });
  await sql`DELETE FROM gate`;

  expect(await jobs.reached(id)).toMatchObject({ total: SIZE, done: SIZE });
  expect(await countsByPrice()).toEqual({ 90000: SIZE });
});
