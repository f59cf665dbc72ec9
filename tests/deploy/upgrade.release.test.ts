import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { TRUST_MS } from "@cho-pho/cache";
import sharp from "sharp";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { freePort } from "@/lib/system/ports";
import { startPostgres } from "@/lib/system/postgres";
import { startRedis } from "@/lib/system/redis";
import { FORMATS, saveDump } from "../support/dumps";
import { eventually } from "../support/eventually";
import { jobsApi } from "../support/jobs";
import { type LaunchOptions, type OwnStack, removeDir, runCli, startStack, tempDir } from "../support/launch";
import { startMailServer } from "../support/smtp";
import { StripeStandIn } from "../support/stripe";
import { Visitor } from "../support/visitor";
import { ACCOUNT, asAdmin, buy, fill, fillFormat2, json, post } from "./old-shop";
import { buildCommit } from "./releases";
import { cachedPrice, priceOf, query, startServer } from "./support";

const MAIL_FROM = "shop@example.com";
const TABLES = `products categories pictures sale_prices price_history price_jobs price_job_items replaced_sales
  orders order_lines carts cart_lines users credentials addresses`.split(/\s+/);

/** Every row that people made, and what the shop says of them. A later build may add fields to either. */
async function contentsOf(stack: OwnStack, orderIds: number[]) {
  const rows = TABLES.map(async (table) => {
    const found = await query(stack.databaseUrl, `SELECT to_jsonb(t) AS row FROM ${table} t ORDER BY t::text`);
    // Picture 0 is the placeholder, which a later build adds.
    return [table, found.map(({ row }) => row).filter(({ id }) => table !== "pictures" || id !== 0)];
  });
  const { picture } = await asAdmin(stack, "/products/42");
  return {
    rows: Object.fromEntries(await Promise.all(rows)),
    orders: await Promise.all(orderIds.map((id) => asAdmin(stack, `/orders/${id}`))),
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

describe.each(FORMATS)("format $format", ({ format, commit }) => {
  const dir = tempDir();
  const [DATA_DIR, backup] = [join(dir, "data"), join(dir, "old.dump")];
  let old: LaunchOptions;
  let made: Awaited<ReturnType<typeof fill>>;
  let cards: Awaited<ReturnType<typeof fillFormat2>>;
  let orderIds: number[];
  let stripe: StripeStandIn;
  let before: Awaited<ReturnType<typeof contentsOf>>;

  beforeAll(async () => {
    expect(await runCli(["build"])).toMatchObject({ code: 0 });
    old = await buildCommit(commit, dir);
    stripe = await StripeStandIn.start();
    stripe.managedPayments = false;
    // Its mail server is away, so all mail is still queued at the upgrade.
    const mail = { SMTP_URL: `smtp://127.0.0.1:${await freePort()}`, MAIL_FROM };
    const stack = await startStack({ DATA_DIR, CATALOG_SIZE: "50", ...stripe.env, ...mail }, old);
    stripe.webhookUrl = `${stack.edgeUrl}/api/stripe/webhook`;
    try {
      made = await fill(stack);
      if (format === 2) cards = await fillFormat2(stack, stripe);
      orderIds = cards ? [made.order, cards.shipped.id, cards.retried.id, cards.waiting.id] : [made.order];
      // The old build goes on writing to a job until every edge has been purged.
      const purges = format === 1 ? "purge_queue" : "cho_pho_cache.purge_queue";
      await eventually(async () => expect(await query(stack.databaseUrl, `SELECT FROM ${purges}`)).toEqual([]));
      before = await contentsOf(stack, orderIds);
      if (process.env.UPDATE_DUMPS) saveDump(stack.databaseUrl, format);
      expect(await runCli(["backup", backup], { DATA_DIR }, old)).toMatchObject({ code: 0 });
    } finally {
      stripe.webhookUrl = undefined;
      await stack.stop();
    }
  });
  afterAll(() => {
    stripe?.stop();
    removeDir(dir);
  }, 120_000);

  async function expectWhole(dataDir: string): Promise<Visitor> {
    const stack = await startStack({ DATA_DIR: dataDir });
    onTestFinished(stack.stop);
    const after = await contentsOf(stack, orderIds);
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

  if (format === 1) return;

  test("its variants sell, and its card orders, refunds and mail go on from where they were", async () => {
    const restored = join(dir, "cards");
    expect(await runCli(["restore", backup], { DATA_DIR: restored })).toMatchObject({ code: 0 });
    const smtp = await startMailServer();
    onTestFinished(smtp.stop);
    stripe.before = () => undefined;
    const stack = await startStack({ DATA_DIR: restored, ...stripe.env, SMTP_URL: smtp.url, MAIL_FROM });
    onTestFinished(stack.stop);
    stripe.webhookUrl = `${stack.edgeUrl}/api/stripe/webhook`;
    await query(stack.databaseUrl, "UPDATE mail SET due_at = now(); UPDATE refunds SET send_at = now()");
    const { productId, shipped, retried, waiting, pending } = cards;

    expect(await (await fetch(`${stack.edgeUrl}/products/tote`)).text()).toMatch(/Canvas tote.*Blue/s);
    expect(await (await fetch(`${stack.edgeUrl}/pages/returns`)).text()).toContain("<strong>30</strong>");

    stripe.pay(waiting.session);
    await post(stack, `/orders/${shipped.id}/refund`, { restock: true });
    await eventually(async () => {
      expect((await asAdmin(stack, `/orders/${waiting.id}`)).paymentStatus).toBe("paid");
      const kept = [shipped, retried, waiting, pending].map(({ session }) => stripe.kept(session));
      expect(kept).toEqual([0, 0, 180000, 150000]);
    });
    expect(await json(fetch(`${stack.edgeUrl}/api/prices/${productId}`))).toMatchObject({ stock: 16 });

    const mailTo = (name: string) => smtp.received.filter(({ to }) => to.includes(`${name}@example.com`));
    await eventually(async () => {
      const numbers = mailTo("shipped").flatMap(({ text }) => text.match(/FIRST-1|SECOND-2/) ?? []);
      expect(numbers.sort()).toEqual(["FIRST-1", "SECOND-2"]);
      expect(mailTo("waiting")).toHaveLength(1);
    });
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
