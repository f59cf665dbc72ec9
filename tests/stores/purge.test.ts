import { afterAll, afterEach, beforeEach, expect, test } from "vitest";
import { tags } from "@/lib/catalog/tags";
import type { Worker } from "@/lib/loop";
import { closeShop, openShop } from "@/lib/origin/open";
import { readSettings } from "@/lib/platform/settings";
import { claimPurges, enqueuePurge } from "@/lib/purge/queue";
import { purge, startPurger } from "@/lib/purge/worker";
import { type Script, ScriptedOrigin, type Seen } from "@/tests/support/scripted-origin";
import { startStores } from "@/tests/support/stores";

const CLOUDFLARE = "/client/v4/zones/0a1b/purge_cache";
const FASTLY = "/service/Svc1/purge";

const stores = await startStores();
const { sql } = stores;
const server = await new ScriptedOrigin().start();
const shop = await openShop(
  readSettings({ ...stores.env, PURGE_TOKEN: "edge", CDN_API_TOKEN: "cdn", LOG_LEVEL: "silent" }),
);
let worker: Worker;

function json(status: number, body: object, headers = {}): Script {
  return (response) => response.writeHead(status, headers).end(JSON.stringify(body));
}

function tagsOf({ method, headers, body }: Seen): string[] {
  if (method === "PURGE") return String(headers["surrogate-key"]).split(" ");
  const sent = JSON.parse(String(body));
  return sent.tags ?? sent.surrogate_keys;
}

/** Stand-ins that refuse what the services document as wrong. */
const cloudflare: Script = (response, seen) => {
  const success = seen.headers.authorization === "Bearer cdn" && JSON.parse(String(seen.body)).tags.length <= 100;
  json(success ? 200 : 400, { success })(response, seen);
};
const fastly: Script = (response, seen) => {
  const fits = seen.headers["fastly-key"] === "cdn" && JSON.parse(String(seen.body)).surrogate_keys.length <= 256;
  json(fits ? 200 : 400, Object.fromEntries(tagsOf(seen).map((tag) => [tag, "purge-id"])))(response, seen);
};
const embedded = json(200, { purged: 1, fenced: true });

const purged = (path: string): string[][] => server.seen(path).map(tagsOf);
const products = (count: number): string[] => Array.from({ length: count }, (_, id) => tags.product(id));
const drained = () => expect.poll(async () => [...(await sql`SELECT * FROM purge_queue`)]).toEqual([]);

function start(...paths: string[]): void {
  shop.settings.PURGE_URLS = paths.map((path) => server.url + path);
  worker = startPurger(shop);
}

beforeEach(async () => {
  await sql`TRUNCATE purge_queue`;
  server.requests.length = 0;
  server.on("/embedded", embedded);
  server.on("/varnish", json(200, { purged: 1 }));
  server.on(CLOUDFLARE, cloudflare);
  server.on(FASTLY, fastly);
});
afterEach(() => worker.stop());
afterAll(async () => {
  server.stop();
  await closeShop(shop);
  await stores.stop();
});

test("purges once where the edge fences, and again a moment later where it does not", async () => {
  start("/embedded", "/varnish");
  await purge(shop, ["a", "b"]);
  await drained();
  expect(purged("/embedded")).toEqual([["a", "b"]]);
  expect(purged("/varnish")).toEqual(Array(2).fill(["a", "b"]));
  expect(server.requests[0]?.headers.authorization).toBe("Bearer edge");
});

test("purges everything twice on any edge, and nothing else with it", async () => {
  start("/embedded");
  await purge(shop, ["a", tags.everything]);
  await drained();
  expect(purged("/embedded")).toEqual(Array(2).fill([tags.everything]));
});

test("does not purge everything over and over because other purges keep coming", async () => {
  await sql`
    INSERT INTO purge_queue (edge, tags, repeat)
    VALUES (${`${server.url}/varnish`}, ${[tags.everything]}, true), (${`${server.url}/varnish`}, '{a}', false)`;
  server.on("/varnish", json(503, {}), json(200, {}));
  start("/varnish");
  await drained();
  expect(purged("/varnish")).toEqual([[tags.everything], [tags.everything], ["a"]]);
});

test("takes over rows from an origin that claimed them and went silent", async () => {
  const PURGE_URLS = [`${server.url}/embedded`];
  await enqueuePurge(sql, { PURGE_URLS }, ["a"]);
  expect(await claimPurges(sql, `${PURGE_URLS}`, 800)).toHaveLength(1);
  start("/embedded");
  await drained();
  expect(purged("/embedded")).toEqual([["a"]]);
});

test("goes on with other edges while one fails, and catches that one up from a single row", async () => {
  server.on("/down", (response) => response.destroy());
  start("/down", "/embedded");
  for (const tag of ["a", "b", "c"]) {
    await purge(shop, [tag]);
    await expect.poll(() => purged("/embedded").at(-1)).toEqual([tag]);
  }
  await expect.poll(async () => (await sql`SELECT FROM purge_queue`).length).toBe(1);
  server.on("/down", embedded);
  await drained();
  expect(purged("/down").at(-1)?.sort()).toEqual(["a", "b", "c"]);
});

test.each([
  ["/embedded", [400, 300]],
  [CLOUDFLARE, [100, 100, 100, 100, 100, 100, 100]],
  [FASTLY, [256, 256, 188]],
])("sends 700 tags to %s in batches of %j", async (path, sizes) => {
  start(path);
  await purge(shop, products(700));
  await drained();
  const batches = purged(path).slice(0, sizes.length);
  expect(batches.map(({ length }) => length)).toEqual(sizes);
  expect(batches.flat()).toEqual(products(700));
});

test.each([
  ["/embedded", 48_000],
  [CLOUDFLARE, 800],
  [FASTLY, 2600],
])("purges all of %s when %i tags would take too long", async (path, count) => {
  start(path);
  await purge(shop, products(count));
  await expect.poll(() => purged(path)[0]).toEqual([tags.everything]);
});

test.each<[string, Script]>([
  ["a failure that comes with a 200", json(200, { success: false, errors: [{ code: 1134 }] })],
  ["a server error", json(502, {})],
  ["a redirect", json(301, {}, { Location: "/embedded" })],
  ["a page that is no receipt", (response) => response.end("<html>")],
])("resumes with the batch that met %s", async (_, failure) => {
  server.on(CLOUDFLARE, cloudflare, failure, cloudflare);
  start(CLOUDFLARE);
  await purge(shop, products(150));
  await expect.poll(() => purged(CLOUDFLARE).length).toBeGreaterThan(2);
  expect(purged(CLOUDFLARE)[2]).toEqual(expect.arrayContaining(products(150).slice(100)));
});

test.each([
  [CLOUDFLARE, () => ({ "Retry-After": 120 })],
  [FASTLY, () => ({ "Fastly-RateLimit-Reset": Math.round(Date.now() / 1000) + 120 })],
])("leaves %s alone for as long as its 429 asks, newer purges included", async (path, headers) => {
  server.on(path, json(429, {}, headers()));
  start(path);
  await purge(shop, ["a"]);
  const resting = () => sql`SELECT FROM purge_queue WHERE attempts = 1 AND due_at > now() + interval '60 s'`;
  await expect.poll(async () => (await resting()).length).toBe(1);
  await purge(shop, ["b"]);
  expect(await claimPurges(sql, server.url + path, 800)).toHaveLength(0);
  expect(purged(path)).toEqual([["a"]]);
});

test("drops the rows of an edge that no origin has served for a while", async () => {
  await sql`INSERT INTO purge_queue (edge, tags, due_at) VALUES ('gone', '{a}', now() - interval '1 h'), ('new', '{a}', now())`;
  start("/embedded");
  await expect.poll(async () => (await sql`SELECT edge FROM purge_queue`).map(({ edge }) => edge)).toEqual(["new"]);
});
