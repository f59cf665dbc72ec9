import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { afterAll, beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { Activity } from "../src/activity.ts";
import { OVERFLOW_TAG, tagHeaders } from "../src/http/tags.ts";
import { install } from "../src/postgres/index.ts";
import { configuredEdges } from "../src/purge/edges.ts";
import { planBatches } from "../src/purge/plan.ts";
import { postgresQueue } from "../src/purge/postgres-queue.ts";
import { Purger } from "../src/purge/purger.ts";
import { redisQueue } from "../src/purge/redis-queue.ts";
import { openCache, range, SILENT, usePostgres, useRedis } from "./harness.ts";
import { ScriptedOrigin } from "./servers.ts";

const CLOUDFLARE = "/client/v4/zones/0a1b/purge_cache";
const FASTLY = "/service/Svc1/purge";
const LIMITS = { allPagesTag: "pages", pageLifetime: 90 };

const [redis, { sql, url: database }] = [await useRedis(), await usePostgres()];
await install(database, { tables: {} });
const ALWAYS_AWAKE = new Activity(SILENT, Infinity, () => true);
const server = await new ScriptedOrigin().start();
afterAll(() => server.stop());

const json =
  (status, body, headers = {}) =>
  (response) =>
    response.writeHead(status, headers).end(JSON.stringify(body));

function tagsOf({ method, headers, body }) {
  if (method === "PURGE") return String(headers["surrogate-key"]).split(" ");
  const sent = JSON.parse(String(body));
  return sent.tags ?? sent.surrogate_keys;
}

/** Stand-ins that refuse what the services document as wrong. */
const cloudflare = (response, seen) => {
  const success = seen.headers.authorization === "Bearer cdn" && JSON.parse(String(seen.body)).tags.length <= 100;
  json(success ? 200 : 400, { success })(response);
};
const fastly = (response, seen) => {
  const fits = seen.headers["fastly-key"] === "cdn" && JSON.parse(String(seen.body)).surrogate_keys.length <= 256;
  json(fits ? 200 : 400, Object.fromEntries(tagsOf(seen).map((tag) => [tag, "purge-id"])))(response);
};
const embedded = json(200, { purged: 1, fenced: true });

const settings = (...paths) => ({ urls: paths.map((path) => server.url + path), token: "edge", cdnToken: "cdn" });
const purged = (path) => server.seen(path).map((seen) => tagsOf(seen).filter((tag) => tag !== OVERFLOW_TAG));
const products = (count) => range(count).map((id) => `product-${id}`);

beforeEach(async () => {
  await sql`TRUNCATE cho_pho_cache.purge_queue, cho_pho_cache.edges`;
  await redis.admin.flushall();
  server.requests.length = 0;
  server.on("/embedded", embedded);
  server.on("/varnish", json(200, { purged: 1 }));
  server.on(CLOUDFLARE, cloudflare);
  server.on(FASTLY, fastly);
});

describe.each([
  ["PostgreSQL", postgresQueue(sql), async () => (await sql`SELECT FROM cho_pho_cache.purge_queue`).length],
  [
    "Redis",
    redisQueue(redis.admin, "app"),
    async () =>
      (await Promise.all((await redis.admin.keys("app:*")).map((key) => redis.admin.hkeys(key)))).flat().length,
  ],
])("a queue in %s", (_, queue, length) => {
  const drained = () => expect.poll(length).toBe(0);

  function start(...paths) {
    const purger = new Purger(queue, configuredEdges(settings(...paths)), LIMITS, SILENT);
    purger.start(ALWAYS_AWAKE);
    onTestFinished(() => purger.stop());
    return purger;
  }

  test("purges once where the edge fences, and again a moment later where it does not", async () => {
    await start("/embedded", "/varnish").purge(["a", "b"]);
    await drained();
    expect(purged("/embedded")).toEqual([["a", "b"]]);
    expect(purged("/varnish")).toEqual(Array(2).fill(["a", "b"]));
    expect(server.requests[0]?.headers.authorization).toBe("Bearer edge");
  });

  test("purges everything by the key that pages carry, if a header cannot carry allPagesTag itself", async () => {
    const limits = { ...LIMITS, allPagesTag: "all pages" };
    const purger = new Purger(queue, configuredEdges(settings("/embedded")), limits, SILENT);
    purger.start(ALWAYS_AWAKE);
    onTestFinished(() => purger.stop());
    await purger.purge(["*"]);
    await drained();
    expect(purged("/embedded")).toEqual([[tagHeaders(["all pages"])["Surrogate-Key"]]]);
  });

  test("sends a slow edge no second request while the first is under way", async () => {
    server.on("/slow", (response) => sleep(2000).then(() => embedded(response)));
    start("/slow");
    await start("/slow").purge(["a"]);
    await drained();
    expect(purged("/slow")).toEqual([["a"]]);
  });

  test("does not purge everything over and over because other purges keep coming", async () => {
    const edge = `${server.url}/varnish`;
    await queue.add([edge], ["x"]);
    await queue.settle(edge, await queue.claim(edge, 800), [{ tags: ["pages"], repeat: true, attempts: 0, inMs: 0 }]);
    await queue.add([edge], ["a"]);
    server.on("/varnish", json(503, {}), json(200, {}));
    start("/varnish");
    await drained();
    expect(purged("/varnish")).toEqual([["pages"], ["pages"], ["a"]]);
  });

  test("takes over from a process that claimed a purge and went silent", async () => {
    await queue.add([`${server.url}/embedded`], ["a"]);
    expect(await queue.claim(`${server.url}/embedded`, 800)).toHaveLength(1);
    start("/embedded");
    await drained();
    expect(purged("/embedded")).toEqual([["a"]]);
  });

  test("goes on with other edges while one fails, and catches that one up from a single row", async () => {
    server.on("/down", (response) => response.destroy());
    const purger = start("/down", "/embedded");
    for (const tag of ["a", "b", "c"]) {
      await purger.purge([tag]);
      await expect.poll(() => purged("/embedded").at(-1)).toEqual([tag]);
    }
    await expect.poll(length).toBe(1);
    server.on("/down", embedded);
    await drained();
    expect(purged("/down").at(-1)?.sort()).toEqual(["a", "b", "c"]);
  });

  test.each([
    ["/embedded", 700, 2],
    [CLOUDFLARE, 350, 4],
    [FASTLY, 700, 3],
  ])("sends %s %i tags in %i requests", async (path, count, requests) => {
    await start(path).purge(products(count));
    await expect.poll(() => purged(path).slice(0, requests).flat()).toEqual(products(count));
  });

  test.each([
    ["a failure that comes with a 200", json(200, { success: false, errors: [{ code: 1134 }] })],
    ["a server error", json(502, {})],
    ["a redirect", json(301, {}, { Location: "/embedded" })],
    ["a page that is no receipt", (response) => response.end("<html>")],
  ])("resumes with the batch that met %s", async (_, failure) => {
    server.on(CLOUDFLARE, cloudflare, failure, cloudflare);
    await start(CLOUDFLARE).purge(products(150));
    await expect.poll(() => purged(CLOUDFLARE).length).toBeGreaterThan(2);
    expect(purged(CLOUDFLARE)[2]).toEqual(expect.arrayContaining(products(150).slice(100)));
  });

  test.each([
    [CLOUDFLARE, () => ({ "Retry-After": 120 })],
    [FASTLY, () => ({ "Fastly-RateLimit-Reset": Math.round(Date.now() / 1000) + 120 })],
  ])("leaves %s alone for as long as its 429 asks, newer purges included", async (path, headers) => {
    server.on(path, json(429, {}, headers()));
    const purger = start(path);
    await purger.purge(["a"]);
    await expect.poll(() => purged(path)).toHaveLength(1);
    await purger.stop();
    await purger.purge(["b"]);
    await sleep(300);
    expect(await queue.claim(server.url + path, 800)).toHaveLength(0);
  });
});

test.each([
  ["/embedded", 48_000],
  // Each of these would fit a page's lifetime if it were not sent twice.
  [CLOUDFLARE, 400],
  [FASTLY, 1300],
])("all of %s is purged when %i tags would take too long", (path, count) => {
  expect(planBatches(configuredEdges(settings(path))[0], products(count), LIMITS)).toEqual([["pages"]]);
});

test("the purges of an edge that no process has named for a while are dropped", async () => {
  await sql`
    INSERT INTO cho_pho_cache.purge_queue (edge, tags, due_at)
    VALUES ('gone', '{a}', now() - interval '1 h'), ('new', '{a}', now())`;
  await postgresQueue(sql).keep(["mine"], 90);
  expect((await sql`SELECT edge FROM cho_pho_cache.purge_queue`).map(({ edge }) => edge)).toEqual(["new"]);
});

test("an invalidation purges the edges, without a database too", async () => {
  const cache = await openCache(redis.url, { purge: settings("/embedded") });
  await cache.invalidate(["post:1"]);
  await expect.poll(() => purged("/embedded")).toEqual([["post:1"]]);
});

test("a process that knows of no edge still queues purges for those that do", async () => {
  await postgresQueue(sql).keep(["known"], 90);
  await (await openCache(redis.url, { database })).invalidate(["post:1"]);
  await expect
    .poll(
      async () =>
        (await sql`SELECT FROM cho_pho_cache.purge_queue WHERE edge = 'known' AND 'post:1' = ANY(tags)`).length,
    )
    .toBe(1);
});

test("whatever a page's tags are, its headers are valid and each tag's purge finds it", async () => {
  const purger = new Purger(redisQueue(redis.admin, "app"), configuredEdges(settings("/embedded")), LIMITS, SILENT);
  purger.start(ALWAYS_AWAKE);
  onTestFinished(() => purger.stop());
  const tagLists = fc.array(fc.oneof(fc.string({ unit: "grapheme" }), fc.string({ minLength: 90, maxLength: 120 })), {
    minLength: 1,
    maxLength: 500,
    size: "max",
  });
  const property = fc.asyncProperty(tagLists, fc.nat(), async (tags, pick) => {
    const headers = tagHeaders(["pages", ...tags]);
    expect(headers["Surrogate-Key"]).toMatch(/^[!-+\--~]+( [!-+\--~]+)*$/);
    expect(headers["Surrogate-Key"].length).toBeLessThan(4100);
    server.requests.length = 0;
    await purger.purge([tags[pick % tags.length]]);
    await expect.poll(() => server.requests, { interval: 2 }).toHaveLength(1);
    expect(tagsOf(server.requests[0]).some((tag) => headers["Cache-Tag"].split(",").includes(tag))).toBe(true);
  });
  await fc.assert(property, { seed: 2027, numRuns: 30 });
});
