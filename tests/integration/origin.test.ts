import { deserialize, serialize } from "node:v8";
import { Redis } from "ioredis";
import { expect, onTestFinished, test } from "vitest";
import { readMetric } from "@/bench/metrics";
import { connect } from "@/db/client";
import { eventually } from "../support/eventually";
import { startStack } from "../support/launch";
import { sql, stack, viaEdge, viaOrigin } from "../support/stack";
import { addProduct } from "../support/storefront";

const renders = () => readMetric(stack.originUrls, "page_renders_total");

test("either origin confirms an unchanged page with a 304 and no render, and a changed one gets a new ETag", async () => {
  const first = await viaOrigin("/products/1201");
  const etag = first.headers.get("etag");
  const ask = () => viaOrigin("/products/1201", { headers: { "if-none-match": etag } }, 1);
  const before = await renders();
  const confirmed = await ask();
  expect([confirmed.status, await renders()]).toEqual([304, before]);
  for (const name of ["etag", "cache-control", "cdn-cache-control", "surrogate-key", "vary"]) {
    expect(confirmed.headers.get(name)).toBe(first.headers.get(name));
  }

  await sql`UPDATE products SET description = description || ' Mới.' WHERE id = 1201`;
  await eventually(async () => expect((await ask()).status).toBe(200));
});

test("nothing about the request changes a public page's body", async () => {
  const plain = await (await viaOrigin("/products/1202")).text();
  const headers = {
    cookie: "cart_count=7",
    "accept-language": "vi",
    "user-agent": "Twitterbot",
    "content-security-policy": "script-src 'nonce-marker'",
    "x-forwarded-host": "marker.test",
    rsc: "1",
    "next-router-prefetch": "1",
  };
  const unusual = await viaOrigin("/products/1202?utm_source=marker&_rsc=marker", { headers });
  expect(unusual.headers.get("vary")).toBe("Accept-Encoding");
  const html = await unusual.text();
  expect(html).not.toContain("marker");
  const withoutScripts = (page) => page.replace(/<script.*?<\/script>/gs, "");
  expect(withoutScripts(html)).toBe(withoutScripts(plain));
});

test("after an RSC request to a cold URL, a plain GET is the HTML", async () => {
  await (await viaEdge("/products/1203", { headers: { rsc: "1" } })).text();
  const response = await viaEdge("/products/1203");
  expect([response.status, (await response.text()).slice(0, 15)]).toEqual([200, "<!DOCTYPE html>"]);
});

test("a render that fails is a private 500, and the next request is sound", async () => {
  const redis = new Redis(stack.redisUrl);
  onTestFinished(() => redis.disconnect());
  const id = await addProduct();
  const path = `/products/${id}`;
  await eventually(async () => {
    await sql`UPDATE products SET description = description || '.' WHERE id = ${id}`;
    await eventually(async () => expect(await sql`SELECT FROM cho_pho_cache.outbox`).toHaveLength(0));
    // One origin fills Redis, and the other finds there an object, which React refuses as a child deep in the page.
    await (await viaOrigin(path, {}, 1)).text();
    const [key] = await redis.keys(`cho-pho:*product-${id}#*:en`);
    const entry = await redis.hgetBuffer(key, "value");
    const head = entry.subarray(0, entry.indexOf("\n") + 1);
    const record = deserialize(entry.subarray(head.length));
    record.product.description = { broken: true };
    await redis.hset(key, "value", Buffer.concat([head, serialize(record)]));
    const failed = await viaOrigin(path);
    expect([failed.status, failed.headers.get("cache-control"), failed.headers.get("etag")]).toEqual([
      500,
      "private, no-store",
      null,
    ]);
    expect(await failed.text()).toContain("<h1");
  });
  await sql`UPDATE products SET description = 'Sound' WHERE id = ${id}`;
  await eventually(async () => expect((await viaOrigin(path)).status).toBe(200));
});

test("a browser's form gets its error as a page, in the language of the page it was on", async () => {
  const post = (headers) =>
    viaEdge("/api/cart", { method: "POST", body: new URLSearchParams("productId=x&quantity=1"), headers });
  const page = await post({ accept: "text/html,*/*", referer: `${stack.edgeUrl}/san-pham/42` });
  expect([page.status, page.headers.get("cache-control")]).toEqual([400, "private, no-store"]);
  expect(await page.text()).toMatch(/<html lang="vi".*productId/s);
  expect((await post({})).headers.get("content-type")).toBe("application/problem+json");
});

test("health and metrics are on every origin, and metrics are not on the public side", async () => {
  for (const origin of [0, 1]) {
    expect((await viaOrigin("/healthz", {}, origin)).status).toBe(200);
    expect(await (await viaOrigin("/readyz", {}, origin)).json()).toMatchObject({ status: "ready" });
    const metrics = await (await viaOrigin("/metrics", {}, origin)).text();
    for (const name of ["hit_ratio", "loads_per_miss", "fill_wait_seconds", "value_age_seconds", "trouble_total"]) {
      expect(metrics).toContain(`# TYPE cache_${name}`);
    }
    expect(metrics).toMatch(/^outbox_lag_seconds \d/m);
  }
  expect((await viaEdge("/metrics")).status).toBe(404);
  expect((await viaOrigin("/metrics", { headers: { "x-forwarded-for": "192.0.2.1" } })).status).toBe(404);
});

test("SIGTERM lets a request in flight finish, and the log holds no secret", async () => {
  const own = await startStack({ CATALOG_SIZE: "100" });
  const database = connect(own.databaseUrl);
  onTestFinished(() => database.end().then(own.stop));
  const origin = own.originUrls[0];
  let pending: Promise<Response>;
  await database.begin(async (tx) => {
    await tx`LOCK TABLE assets`;
    pending = fetch(`${origin}/img/missing-0.webp`);
    await eventually(async () => expect(await tx`SELECT FROM pg_locks WHERE NOT granted`).not.toHaveLength(0));
    process.kill(own.originPids[0], "SIGTERM");
    await eventually(() => expect(fetch(`${origin}/healthz`)).rejects.toThrow());
  });
  expect((await pending).status).toBe(404);

  await eventually(() => expect(own.output()).toContain('"msg":"stopped"'));
  const log = own
    .output()
    .split("\n")
    .filter((line) => line.startsWith("{"))
    .map((line) => JSON.parse(line));
  for (const secret of [own.adminToken, own.adminPassword, new URL(own.databaseUrl).password]) {
    expect(JSON.stringify(log)).not.toContain(secret);
  }
});
