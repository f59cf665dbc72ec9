import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { TRUST_MS } from "@cho-pho/cache";
import sharp from "sharp";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { freePort } from "@/lib/system/ports";
import { startPostgres } from "@/lib/system/postgres";
import { startRedis } from "@/lib/system/redis";
import { eventually } from "../support/eventually";
import { jobsApi } from "../support/jobs";
import { type LaunchOptions, type OwnStack, removeDir, runCli, startStack, tempDir } from "../support/launch";
import { Visitor } from "../support/visitor";
import { buildCommit, hasCommit } from "./releases";
import { cachedPrice, priceOf, query, startServer } from "./support";

/** The last build before the cache became a library. */
const OLD = "b1002bb";
const ACCOUNT = { name: "Test Shopper", email: "shopper@example.com", password: "mật khẩu cũ" };
const TABLES = `products categories pictures sale_prices price_history price_jobs price_job_items replaced_sales
  orders order_lines carts cart_lines users credentials addresses`.split(/\s+/);

const json = async (answer: Promise<Response>) => {
  const response = await answer;
  expect(response.ok, `${response.url} answered ${response.status}`).toBe(true);
  return response.json();
};

const asAdmin = ({ edgeUrl, adminToken }: OwnStack, path: string, init?: RequestInit) =>
  json(fetch(`${edgeUrl}/api/admin${path}`, { ...init, headers: { authorization: `Bearer ${adminToken}` } }));

async function buy(shopper: Visitor, key: string): Promise<number> {
  const { total } = await json(shopper.postJson("/api/cart", { productId: 42, quantity: 2 }));
  const order = { name: ACCOUNT.name, phone: "0912 345 678", address: "1 Test Street, Hà Nội", expectedTotal: total };
  return (await json(shopper.postJson("/api/checkout", order, { "idempotency-key": key }))).id;
}

/** Uses the shop as its owner and a shopper would. */
async function fill(stack: OwnStack) {
  await query(stack.databaseUrl, "UPDATE products SET price = 100000, stock = 50 WHERE id IN (41, 42, 43)");
  const jobs = jobsApi(stack);
  const cut = await jobs.run({ select: { ids: [41] }, change: { percent: -10 } });
  await jobs.run({ select: { ids: [42] }, change: { price: 1000 }, endsAt: "2099-01-01" });
  const scheduled = await jobs.start({ select: { ids: [43] }, change: { percent: 5 }, startsAt: "2099-01-01" });
  const photo = sharp({ create: { width: 800, height: 800, channels: 3, background: "teal" } }).png();
  await asAdmin(stack, "/products/42/picture", { method: "PUT", body: new Uint8Array(await photo.toBuffer()) });

  const shopper = new Visitor(stack.edgeUrl);
  await json(shopper.postJson("/api/account/register", ACCOUNT));
  const order = await buy(shopper, "before");
  await json(shopper.postJson("/api/cart", { productId: 43, quantity: 3 }));
  return { cut: cut.id, scheduled: scheduled.id, order, cookies: shopper.cookies };
}

/** Every row that people made, and what the shop says of them. A later build may add fields to either. */
async function contentsOf(stack: OwnStack, orderId: number) {
  const rows = TABLES.map(async (table) => {
    const found = await query(stack.databaseUrl, `SELECT to_jsonb(t) AS row FROM ${table} t ORDER BY t::text`);
    // Picture 0 is the placeholder, which a later build adds.
    return [table, found.map(({ row }) => row).filter(({ id }) => table !== "pictures" || id !== 0)];
  });
  const { picture } = await asAdmin(stack, "/products/42");
  return {
    rows: Object.fromEntries(await Promise.all(rows)),
    order: await asAdmin(stack, `/orders/${orderId}`),
    jobs: (await asAdmin(stack, "/price-jobs")).jobs.map(({ id, status, sale, total }: Record<string, unknown>) => [
      id,
      status,
      sale,
      total,
    ]),
    prices: await json(fetch(`${stack.edgeUrl}/api/prices?ids=41,42,43`)),
    picture: Buffer.from(await (await fetch(stack.edgeUrl + picture.large)).arrayBuffer()).toString("base64"),
  };
}

describe.runIf(hasCommit(OLD))(`after ${OLD}`, () => {
  const dir = tempDir();
  const [DATA_DIR, backup] = [join(dir, "data"), join(dir, "old.dump")];
  let old: LaunchOptions;
  let made: Awaited<ReturnType<typeof fill>>;
  let before: Awaited<ReturnType<typeof contentsOf>>;

  beforeAll(async () => {
    expect(await runCli(["build"])).toMatchObject({ code: 0 });
    old = await buildCommit(OLD, dir);
    const stack = await startStack({ DATA_DIR, CATALOG_SIZE: "50" }, old);
    try {
      made = await fill(stack);
      // The old build goes on writing to a job until every edge has been purged.
      await eventually(async () => expect(await query(stack.databaseUrl, "SELECT FROM purge_queue")).toEqual([]));
      before = await contentsOf(stack, made.order);
      expect(await runCli(["backup", backup], { DATA_DIR }, old)).toMatchObject({ code: 0 });
    } finally {
      await stack.stop();
    }
  });
  afterAll(() => removeDir(dir), 120_000);

  async function expectWhole(dataDir: string): Promise<Visitor> {
    const stack = await startStack({ DATA_DIR: dataDir });
    onTestFinished(stack.stop);
    const after = await contentsOf(stack, made.order);
    expect(after).toMatchObject(before);
    expect(after.prices.prices).toMatchObject([{ listPrice: 90000 }, { price: 1000, stock: 48 }, { id: 43 }]);
    expect(await sharp(Buffer.from(after.picture, "base64")).metadata()).toMatchObject({ format: "webp" });

    const shopper = new Visitor(stack.edgeUrl);
    await json(shopper.postJson("/api/account/sign-in", { email: ACCOUNT.email, password: ACCOUNT.password }));
    expect(await json(shopper.fetch("/api/account"))).toMatchObject({ orders: [{ id: made.order, total: 2000 }] });
    expect(await json(shopper.fetch("/api/cart"))).toMatchObject({ lines: [{ productId: 43, quantity: 3 }] });
    expect(await buy(shopper, "after")).toBeGreaterThan(made.order);

    const jobs = jobsApi(stack);
    await cachedPrice(stack.edgeUrl, 41, 90000);
    await jobs.undo(made.cut);
    expect(await priceOf(stack.edgeUrl, 41)).toBe(100000);
    expect((await jobs.post(`/${made.scheduled}/cancel`)).body).toMatchObject({ status: "cancelled" });
    expect(await (await shopper.fetch("/search?q=den+long")).text()).toContain('href="/products/1"');
    return new Visitor(stack.edgeUrl);
  }

  test("its DATA_DIR opens whole, and a shopper is still signed in", async () => {
    const returning = await expectWhole(DATA_DIR);
    for (const [name, value] of made.cookies) returning.cookies.set(name, value);
    expect(await json(returning.fetch("/api/account"))).toMatchObject({ email: ACCOUNT.email });
  });

  test("its backup is restored whole", async () => {
    const restored = join(dir, "restored");
    expect(await runCli(["restore", backup], { DATA_DIR: restored })).toMatchObject({ code: 0 });
    await expectWhole(restored);
  });

  test("its origin, still running beside a new one, serves no stale price", async () => {
    const home = join(dir, "rolling");
    const [postgres, redis] = await Promise.all([startPostgres({ dir: home }), startRedis({ dir: home })]);
    for (const store of [postgres, redis]) onTestFinished(store.stop);
    const env = {
      DATABASE_URL: postgres.url,
      REDIS_URL: redis.url,
      CATALOG_SIZE: "50",
      ADMIN_TOKEN: "a-secret-of-this-test",
    };
    async function serve(release?: LaunchOptions) {
      const origin = await startServer("serve", { ...env, PORT: String(await freePort()) }, release);
      onTestFinished(origin.stop);
      return { url: origin.url, jobs: jobsApi({ edgeUrl: origin.url, adminToken: env.ADMIN_TOKEN }) };
    }
    let price = 100000;
    const raise = () => query(postgres.url, `UPDATE products SET price = ${++price}, stock = 50 WHERE id = 42`);

    expect(await runCli(["setup"], env, old)).toMatchObject({ code: 0 });
    const a = await serve(old);
    await raise();
    await cachedPrice(a.url, 42, price);

    // Prices rise all through the migration, and each answer is held to what had been committed a second before.
    const starting = serve();
    const checks: Promise<boolean>[] = [];
    while (!(await Promise.race([starting, sleep(100)]))) {
      await raise();
      const committed = price;
      checks.push(sleep(TRUST_MS + 5).then(async () => (await priceOf(a.url, 42)) >= committed));
    }
    expect(new Set(await Promise.all(checks))).toEqual(new Set([true]));

    const b = await starting;
    const origins = [a, b];
    const served = () => Promise.all(origins.map(({ url }) => priceOf(url, 42)));
    // Each build promises that its own write is served everywhere once it is reported as done.
    for (const { jobs } of origins) {
      await cachedPrice(b.url, 42, price);
      await served();
      await jobs.run({ select: { ids: [42] }, change: { price: ++price } });
      expect(await served()).toEqual([price, price]);
    }
    await raise();
    await sleep(TRUST_MS + 5);
    expect(await served()).toEqual([price, price]);
    expect(await buy(new Visitor(a.url), "during")).toBeGreaterThan(0);
  });
});
