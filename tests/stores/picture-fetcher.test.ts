import type { ServerResponse } from "node:http";
import sharp from "sharp";
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from "vitest";
import { bundle } from "@/bin/checkout.js";
import { transaction } from "@/db/transaction";
import { type FetcherOptions, pictureQueue } from "@/lib/admin/pictures/fetcher";
import { MAX_PICTURE_BYTES } from "@/lib/admin/pictures/limits";
import { queueGalleries } from "@/lib/admin/pictures/queue";
import { pictureResizer } from "@/lib/admin/pictures/resizer";
import { readFetchStatus, retryPictures } from "@/lib/admin/pictures/status";
import { createLog } from "@/lib/platform/log";
import type { Write } from "@/lib/platform/stores";
import { startWorker } from "@/lib/platform/worker";
import { type MockSite, startMockSite } from "@/packages/cache/tests/support/mock-site";
import { eventually } from "../support/eventually";
import { addCategory, startStores } from "../support/stores";

const { sql, stop } = await startStores();
afterAll(stop);
beforeAll(() => bundle());
beforeEach(() => sql`TRUNCATE picture_sources, wanted_pictures, group_pictures`);
await addCategory(sql, 900);
await sql`INSERT INTO product_groups (id, slug, name) VALUES (1, 'one', 'One'), (2, 'two', 'Two')`;
await sql`INSERT INTO products (id, sku, name, category_id, price, group_id) VALUES (1, 'A', 'Scarf', 900, 100, 1)`;

const write: Write = (work) => transaction(sql, work);
const resizePicture = pictureResizer();
const TALL = await sharp({ create: { width: 50, height: 200, channels: 3, background: "blue" } })
  .png()
  .toBuffer();

const want = (urls: string[], groupId = 1) =>
  write((tx) => queueGalleries(tx, [{ groupId, pictures: urls.map((url) => ({ url })) }]));
const shownCount = async () => (await sql`SELECT FROM group_pictures`).count;
const errors = async () => (await readFetchStatus(sql)).failures.map(({ error }) => error).reverse();

function startFetcher(site: MockSite, options: Partial<FetcherOptions> = {}) {
  const hosts = [new URL(site.url).host];
  const fetcher = startWorker(createLog("silent"), pictureQueue({ sql, write, resizePicture, hosts, ...options }));
  onTestFinished(fetcher.stop);
  return fetcher;
}

test("two origins fetch each URL once, four at a time each, with no transaction open, and crop nothing", async () => {
  let held: ServerResponse[] | undefined = [];
  const site = await startMockSite((_, response) => (held ? held.push(response) : response.end(TALL)));
  const urls = Array.from({ length: 10 }, (_, n) => `${site.url}/${n}.png`);
  await want(urls, 1);
  await want(urls, 2);
  startFetcher(site);
  startFetcher(site);
  await eventually(async () => expect(held).toHaveLength(8));
  expect(await sql`SELECT FROM picture_sources WHERE attempts = 0`).toHaveLength(2);
  expect(await sql`SELECT FROM pg_stat_activity WHERE state = 'idle in transaction'`).toHaveLength(0);
  for (const response of held) response.end(TALL);
  held = undefined;
  await eventually(async () => expect(await shownCount()).toBe(20));
  expect(site.requests).toHaveLength(10);

  const [{ body }] = await sql<[{ body: Buffer }]>`
    SELECT body FROM group_pictures JOIN pictures ON id = picture_id JOIN assets ON path = small LIMIT 1`;
  const reds = await sharp(body).extractChannel("red").raw().toBuffer();
  const isWhite = (x: number, y: number) => (reds[y * 320 + x] as number) > 200;
  expect([isWhite(10, 160), isWhite(160, 2), isWhite(160, 317)]).toEqual([true, false, false]);
});

test("a loopback server that is not named gets no request: by address, by name or by redirect", async () => {
  const unnamed = await startMockSite((_, response) => response.end(TALL));
  const byName = unnamed.url.replace("127.0.0.1", "localhost");
  const targets: Record<string, string> = { "/address": unnamed.url, "/name": byName, "/own": "/picture" };
  const named = await startMockSite(({ url = "" }, response) =>
    targets[url] ? response.writeHead(302, { location: targets[url] }).end() : response.end(TALL),
  );
  await want([unnamed.url, byName, ...Object.keys(targets).map((path) => named.url + path)]);
  startFetcher(named);
  await eventually(async () => expect(await readFetchStatus(sql)).toMatchObject({ waiting: 0, failed: 4 }));
  expect(await errors()).toEqual(Array(4).fill(expect.stringContaining("PICTURE_HOSTS does not name it")));
  expect([await shownCount(), unnamed.requests]).toEqual([1, []]);
});

test("each failure is listed with its cause, and a retry fetches it", async () => {
  let isMended = false;
  const site = await startMockSite(({ url }, response) => {
    if (isMended) return response.end(TALL);
    if (url === "/text") return response.end("<html>");
    if (url === "/huge") return response.write(Buffer.alloc(MAX_PICTURE_BYTES + 1));
    return response.writeHead(Number(url?.slice(1))).end(TALL);
  });
  await want(["/404", "/503", "/text", "/huge"].map((path) => site.url + path));
  const fetcher = startFetcher(site);
  await eventually(async () => expect(await errors()).toHaveLength(4));
  expect(await errors()).toEqual(
    [/404/, /503/, /not a picture/, /larger than 25 MB/].map((cause) => expect.stringMatching(cause)),
  );
  const { failures, ...counts } = await readFetchStatus(sql);
  expect([counts, failures[0]]).toMatchObject([
    { waiting: 1, failed: 3 },
    { productId: 1, name: "Scarf" },
  ]);

  isMended = true;
  await retryPictures(sql, failures[0]?.id);
  expect(await errors()).toHaveLength(3);
  await retryPictures(sql, undefined);
  fetcher.wake();
  await eventually(async () => expect(await shownCount()).toBe(4));
  expect(await readFetchStatus(sql)).toEqual({ waiting: 0, failed: 0, failures: [] });
});

test("a download that never ends is cut off, and given up at the third attempt", async () => {
  const site = await startMockSite((_, response) => response.write("x"));
  await want([site.url]);
  await sql`UPDATE picture_sources SET attempts = 2`;
  startFetcher(site, { timeoutMs: 100 });
  await eventually(async () => expect(await readFetchStatus(sql)).toMatchObject({ failed: 1 }));
  expect(await errors()).toEqual(["The download took more than 0.1 seconds."]);
});

test("a stopped origin hands its fetch back, and a frozen one loses it when the lease ends", async () => {
  const held: ServerResponse[] = [];
  const site = await startMockSite((_, response) => (held.length < 2 ? held.push(response) : response.end(TALL)));
  await want([site.url]);
  const stopped = startFetcher(site);
  await eventually(async () => expect(held).toHaveLength(1));
  await stopped.stop();
  const frozen = startFetcher(site);
  await eventually(async () => expect(held).toHaveLength(2));

  await sql`UPDATE picture_sources SET due_at = now()`;
  startFetcher(site);
  await eventually(async () => expect(await shownCount()).toBe(1));
  await frozen.stop();
  expect(await sql`SELECT due_at, error FROM picture_sources`).toEqual([{ dueAt: null, error: null }]);
});
