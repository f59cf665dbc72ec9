import { fork } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { REDIS_OPTIONS, TRUST_MS } from "../src/index.ts";
import { grant, install } from "../src/postgres/index.ts";
import { cached, fresh, newCache, openCache, Source, usePostgres, useRedis } from "./harness.ts";
import { eventually, ScriptedOrigin, startLink } from "./servers.ts";

const [redis, { sql, run, url }, edge] = await Promise.all([useRedis(), usePostgres(), new ScriptedOrigin().start()]);
afterAll(() => edge.stop());
edge.on("/edge", (response) => response.end(JSON.stringify({ purged: 1, fenced: true })));
await run("CREATE TABLE posts (id int PRIMARY KEY, title text); INSERT INTO posts VALUES (1), (2)");
await install(url, { tables: { posts: { tags: ["post:{id}"] } } });
beforeEach(() => run("UPDATE posts SET title = 'old'"));

const IDLE = { idleMs: 200 };
const PURGE = { purge: { urls: [`${edge.url}/edge`], token: "edge" } };
const titles = (cache) =>
  cache.family({
    version: 1,
    key: (id) => `post:${id}`,
    load: async () => new Map((await sql`SELECT id, title FROM posts`).map((row) => [row.id, row.title])),
  });
const asleep = (...caches) => vi.waitUntil(() => caches.every(({ status }) => status.idle), 30_000);
const redisCalls = async () => (await redis.admin.info("commandstats")).replace(/cmdstat_info.*/, "");
const lastQueries = async () => [
  ...(await sql`SELECT pid, query_start, query FROM pg_stat_activity WHERE application_name = 'cho-pho-cache' ORDER BY pid`),
];
/** Waits until what `observe` gives has stayed the same for longer than the trust lasts. */
const silent = (observe) =>
  eventually(async () => {
    const before = await observe();
    await sleep(TRUST_MS + 200);
    expect(await observe()).toEqual(before);
  });
const purges = () => edge.seen("/edge").filter(({ headers }) => /post:1/.test(headers["surrogate-key"])).length;

test("an idle process says nothing to either store, and wakes to hits and to no stale value", async () => {
  const cache = await openCache(redis.url, { ...IDLE, database: url });
  const posts = titles(cache);
  await Promise.all([cached(posts, 1, "old"), cached(posts, 2, "old")]);
  await silent(() => Promise.all([redisCalls(), lastQueries()]));
  expect(cache.status).toMatchObject({ idle: true, fresh: true, lagMs: 0 });

  await sql`UPDATE posts SET title = 'new' WHERE id = 1`;
  expect(posts.fromMemory([1])).toBeUndefined();
  expect(await Promise.all([posts.getMany([1]), posts.getMany([2])])).toEqual([
    { values: ["new"], source: "miss" },
    { values: ["old"], source: "hit" },
  ]);
});

test("so does one without a database, after the purges that it owes", async () => {
  const source = new Source();
  const options = { ...IDLE, namespace: "alone", purge: { urls: [`${edge.url}/unfenced`], token: "edge" } };
  edge.on("/unfenced", (response) => response.end(JSON.stringify({ purged: 1 })));
  const cache = await openCache(redis.url, options);
  const family = source.family(cache);
  await cache.invalidate(["other"]);
  await cached(family, 1, 1);
  await silent(redisCalls);
  expect(edge.seen("/unfenced")).toHaveLength(2);
  expect(await family.getMany([1])).toEqual({ values: [1], source: "hit" });
});

test("one idle process polls for the edges, and another takes over when it stops or is cut off", async () => {
  const processes = await Promise.all(
    ["a", "b", "c"].map(async (name) => {
      const link = await startLink(url);
      onTestFinished(link.close);
      await run(`CREATE ROLE ${name} LOGIN PASSWORD 'secret'`);
      await grant(url, name);
      const database = Object.assign(new URL(link.url), { username: name, password: "secret" }).href;
      return { name, link, cache: await openCache(redis.url, { ...IDLE, ...PURGE, namespace: "edges", database }) };
    }),
  );
  const polling = async () =>
    (
      await sql`
      SELECT DISTINCT usename AS name FROM pg_stat_activity
      WHERE usename <> current_user AND query LIKE '%cache.poll(%' AND query_start > now() - interval '500 ms'`
    ).map(({ name }) => name);
  await asleep(...processes.map(({ cache }) => cache));
  await silent(redisCalls);

  for (const end of [({ cache }) => cache.close(), ({ link }) => link.cut(), () => {}]) {
    const watcher = await eventually(async () => {
      const names = await polling();
      expect(names).toHaveLength(1);
      return processes.find(({ name }) => name === names[0]);
    });
    await end(watcher);
    const before = purges();
    await sql`UPDATE posts SET title = random() WHERE id = 1`;
    await eventually(() => expect(purges()).toBeGreaterThan(before));
  }
  for (const { link } of processes) link.mend();
});

test("a process that exits says goodbye, so no writer waits for it", async () => {
  const child = fork(`${import.meta.dirname}/exiting-process.ts`, {
    env: { REDIS_URL: redis.url },
    execArgv: ["--import", "tsx"],
  });
  onTestFinished(() => child.kill());
  const members = async () => Object.keys(JSON.parse(await redis.admin.hget("goodbye:feed", "members")));
  await once(child, "message");
  expect(await members()).toHaveLength(1);
  child.send("exit");
  await eventually(async () => expect(await members()).toEqual([]));
});

test("a start that is too busy to hear Redis in time logs nothing, and an outage does", async () => {
  const log = { info: vi.fn(), warn: vi.fn() };
  const link = await startLink(redis.url);
  onTestFinished(link.close);
  const cache = newCache(link.url, { log }, REDIS_OPTIONS);
  await once(cache.redis, "ready");
  await new Promise(setImmediate);
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, REDIS_OPTIONS.socketTimeout + 100);
  await fresh(cache);
  expect([log.info.mock.calls, log.warn.mock.calls]).toEqual([[], []]);
  link.close();
  await eventually(() => expect(log.warn.mock.calls[0][0].err.message).toBe("Redis is not connected"));
});
