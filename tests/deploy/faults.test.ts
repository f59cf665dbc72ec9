import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { TRUST_MS } from "@cho-pho/cache";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { postgresPrograms } from "@/lib/system/cluster";
import { startRedis } from "@/lib/system/redis";
import { runProgram } from "@/lib/system/run";
import { startRedisCluster } from "@/packages/cache/tests/support/redis-cluster";
import { eventually } from "../support/eventually";
import { jobsApi } from "../support/jobs";
import { type OwnStack, removeDir, startStack, tempDir } from "../support/launch";
import { cachedPrice, priceOf, query } from "./support";

const dir = tempDir();
afterAll(() => removeDir(dir));

const reprice = (price: number) => `UPDATE products SET price = ${price} WHERE id = 42`;

async function expectCaching({ edgeUrl, originUrls, databaseUrl }: OwnStack): Promise<void> {
  for (const price of [111000, 222000]) {
    await query(databaseUrl, reprice(price));
    await cachedPrice(edgeUrl, 42, price);
  }
  await eventually(async () => {
    expect(await (await fetch(`${originUrls[0]}/readyz`)).json()).toMatchObject({ redis: true, fresh: true });
  });
}

describe("on a Redis that denies INFO, with the origin's clock 5 s behind", () => {
  let stack: OwnStack;
  beforeAll(async () => {
    const redis = await startRedis({ dir, args: ["--rename-command", "INFO", ""] });
    const NODE_OPTIONS = `--import=${new URL("slow-clock.js", import.meta.url)}`;
    stack = await startStack({ CATALOG_SIZE: "50", REDIS_URL: redis.url, NODE_OPTIONS });
    return () => stack.stop().then(redis.stop);
  });

  const run = (text: string) => query(stack.databaseUrl, text);
  const databaseNow = async () => Number((await run("SELECT clock_timestamp() AS now"))[0]?.now);
  const offer = () => fetch(`${stack.edgeUrl}/api/prices/7`);

  async function expectWithinTheSecond(price: number): Promise<void> {
    await sleep(TRUST_MS + 5);
    expect(await priceOf(stack.edgeUrl, 42)).toBe(price);
    await cachedPrice(stack.edgeUrl, 42, price);
  }

  test("the shop caches", () => expectCaching(stack));

  test("a write under session_replication_role = replica is served", async () => {
    await expectCaching(stack);
    await run(`SET session_replication_role = replica; ${reprice(333000)}`);
    await expectWithinTheSecond(333000);
  });

  test("a dump that is loaded back with psql is served, pages too, and caching goes on", async () => {
    const tool = (name: string, ...args: string[]) =>
      runProgram(join(postgresPrograms(join(stack.dataDir, "postgres")), name), [
        ...args,
        `--file=${join(dir, "dump.sql")}`,
        stack.databaseUrl,
      ]);
    const page = async () => (await fetch(`${stack.edgeUrl}/products/42`)).text();
    await run("UPDATE products SET price = 444000, name = 'Lụa cũ' WHERE id = 42");
    await tool("pg_dump", "--clean");
    await run("UPDATE products SET price = 555000, name = 'Lụa mới' WHERE id = 42");
    await cachedPrice(stack.edgeUrl, 42, 555000);
    await eventually(async () => expect(await page()).toContain("Lụa mới"));

    await tool("psql", "--no-psqlrc", "--set=ON_ERROR_STOP=1");
    await expectWithinTheSecond(444000);
    await eventually(async () => expect(await page()).toContain("Lụa cũ"));
    await expectCaching(stack);
  });

  test("/readyz does not say fresh while a trigger is off", async () => {
    await expectCaching(stack);
    await run(`ALTER TABLE products DISABLE TRIGGER cho_pho_cache_update; ${reprice(666000)}`);
    await sleep(TRUST_MS + 5);
    expect(await priceOf(stack.edgeUrl, 42)).toBe(666000);
    expect(await (await fetch(`${stack.originUrls[0]}/readyz`)).json()).toMatchObject({ fresh: false });
    await run("ALTER TABLE products ENABLE ALWAYS TRIGGER cho_pho_cache_update");
    await expectCaching(stack);
  });

  test("a cached sale ends by PostgreSQL's time", async () => {
    // A busy machine may miss so short a sale, and then gets another.
    await eventually(async () => {
      await run(`DELETE FROM sale_prices WHERE product_id = 7;
        INSERT INTO sale_prices (product_id, price, starts_at, ends_at) VALUES (7, 1, now(), now() + interval '3 s')`);
      await eventually(async () => {
        const response = await offer();
        expect((await response.json()).price).toBe(1);
        expect(response.headers.get("cache-status")).toContain("redis; hit");
      }, 3000);
    });
    await run("SELECT pg_sleep_until(ends_at + interval '0.5 s') FROM sale_prices WHERE product_id = 7");
    expect(await (await offer()).json()).toMatchObject({ price: await priceOf(stack.edgeUrl, 7), saleEndsAt: null });
  });

  test("the Date header and a job's dates follow PostgreSQL, and the skew is reported", async () => {
    const before = await databaseNow();
    expect(Date.parse((await offer()).headers.get("date") ?? "")).toBeGreaterThan(before - 2000);

    const endsAt = new Date((await databaseNow()) - 1000).toISOString();
    const { body } = await jobsApi(stack).post("?dryRun=1", { select: { ids: [7] }, change: { percent: -10 }, endsAt });
    expect(body.detail).toContain("has already passed");

    const metrics = await (await fetch(`${stack.originUrls[0]}/metrics`)).text();
    expect(Number(/^\w*clock_skew_seconds (.*)/m.exec(metrics)?.[1])).toBeCloseTo(-5, 0);
  });
});

test("the shop starts and caches on Redis Cluster", async () => {
  const cluster = await startRedisCluster(dir);
  onTestFinished(cluster.stop);
  const stack = await startStack({ CATALOG_SIZE: "2000", REDIS_URL: cluster.url });
  onTestFinished(stack.stop);
  await expectCaching(stack);
  // Redis hashes keys with a CRC, which can keep a run of consecutive numbers off one shard.
  const ids = Array.from({ length: 100 }, (_, at) => 19 * at + 1);
  await eventually(async () => {
    expect((await (await fetch(`${stack.edgeUrl}/api/prices?ids=${ids}`)).json()).prices).toHaveLength(100);
    for (const { admin } of await cluster.masters()) expect(await admin.dbsize()).toBeGreaterThan(5);
  });
  const headers = { authorization: `Bearer ${stack.adminToken}` };
  for (const path of ["/products/42", "/search?q=den", "/api/admin/dashboard"])
    expect([path, (await fetch(stack.edgeUrl + path, { headers })).status]).toEqual([path, 200]);
});
