import { execFile } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import connect from "postgres";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { type Cache, type Family, REDIS_OPTIONS, TRUST_MS } from "../src/index.ts";
import { install, uninstall } from "../src/postgres/index.ts";
import { cached, fresh, newCache, openCache, usePostgres, useRedis } from "./harness.ts";
import { eventually, postgresProgram, startLink } from "./servers.ts";

const [redis, otherRedis, postgres] = await Promise.all([useRedis(), useRedis(), usePostgres()]);
const { sql, run, url } = postgres;
const config = { tables: { posts: { tags: ["post:{id}"] } } };
const OPTIONS = { namespace: "app", database: url, config };

const titles = (cache) =>
  cache.family({
    version: 1,
    key: (id) => `post:${id}`,
    load: async (ids) =>
      new Map((await sql`SELECT id, title FROM posts WHERE id = ANY(${ids})`).map((row) => [row.id, row.title])),
  });
const retitle = (title, on = sql) => on`UPDATE posts SET title = ${title} WHERE id = 1`;
const drained = () => eventually(async () => expect(await sql`SELECT FROM cho_pho_cache.outbox`).toHaveLength(0));
const queuedTags = async () =>
  (await sql`DELETE FROM cho_pho_cache.purge_queue RETURNING tags`).flatMap(({ tags }) => tags);
const tool = (name, ...args) => promisify(execFile)(postgresProgram(name), args);

let writer: Cache;
let reader: Cache;
let posts: Family<number, string>;

beforeEach(async () => {
  await uninstall(url);
  await run(`
    DROP TABLE IF EXISTS posts;
    CREATE TABLE posts (id int PRIMARY KEY, title text, draft text DEFAULT 'new') PARTITION BY RANGE (id);
    CREATE TABLE early_posts PARTITION OF posts FOR VALUES FROM (1) TO (100);
    INSERT INTO posts VALUES (1, 'old'), (2, 'other')`);
  await install(url, config);
  await run("INSERT INTO cho_pho_cache.edges VALUES ('an edge', now())");
  [writer, reader] = [0, 1].map(() => newCache(redis.url, OPTIONS, REDIS_OPTIONS));
  posts = titles(reader);
  await Promise.all([fresh(writer), fresh(reader)]);
  await drained();
  await queuedTags();
  await cached(posts, 1, "old");
});

/** The promise for a change that nobody waits for. */
async function expectWithinTheSecond(title) {
  await sleep(TRUST_MS + 5);
  expect(await posts.get(1)).toBe(title);
}

test("once write() resolves, no process sees the old value, and other values stay", async () => {
  await cached(posts, 2, "other");
  for (let n = 0; n < 50; n++) {
    expect(await writer.write(() => retitle(`title ${n}`).then(() => n))).toBe(n);
    expect(await posts.get(1)).toBe(`title ${n}`);
  }
  expect(await posts.peek([2])).toEqual(["other"]);
  await drained();
  expect(new Set(await queuedTags())).toEqual(new Set(["post:1"]));
});

test("a transaction that commits after a later one is not skipped", async () => {
  await sql.begin(async (slow) => {
    await retitle("slow", slow);
    await sql`UPDATE posts SET title = 'quick' WHERE id = 2`;
    await cached(posts, 2, "quick");
    await drained();
    await writer.settle();
    await cached(posts, 1, "old");
  });
  await cached(posts, 1, "slow");
});

test("a write under session_replication_role = replica is seen", async () => {
  await run("SET LOCAL session_replication_role = replica; UPDATE posts SET title = 'new'");
  await expectWithinTheSecond("new");
  await cached(posts, 1, "new");
});

test("a dump that is loaded back with psql is seen, and purges every page", async () => {
  const dump = join(postgres.dir, "dump.sql");
  await tool("pg_dump", "--clean", "--if-exists", `--file=${dump}`, url);
  await writer.write(() => retitle("later"));
  await cached(posts, 1, "later");
  await tool("psql", "--quiet", `--file=${dump}`, url);
  await expectWithinTheSecond("old");
  await cached(posts, 1, "old");
  await drained();
  expect(await queuedTags()).toContain("*");
  await retitle("after");
  await cached(posts, 1, "after");
});

test.each([
  ["ALTER TABLE posts DISABLE TRIGGER ALL", "ALTER TABLE posts ENABLE TRIGGER ALL"],
  ["DROP TRIGGER cho_pho_cache_update ON posts", null],
  ["DROP SCHEMA cho_pho_cache CASCADE", null],
])("after %s there is no trust, until the triggers are back", async (fault, remedy) => {
  await run(fault);
  await retitle("unannounced");
  await expectWithinTheSecond("unannounced");
  expect(reader.status.fresh).toBe(false);
  await (remedy ? run(remedy) : install(url, config));
  await fresh(reader);
  expect(await posts.get(1)).toBe("unannounced");
  await cached(posts, 1, "unannounced");
});

test.each([
  "ALTER TABLE posts DISABLE TRIGGER cho_pho_cache_update; UPDATE posts SET title = 'new'; ALTER TABLE posts ENABLE ALWAYS TRIGGER cho_pho_cache_update",
  "ALTER TABLE posts ALTER title TYPE text USING 'new'",
  "ALTER TABLE posts DROP title; ALTER TABLE posts RENAME draft TO title",
  `ALTER TABLE posts DETACH PARTITION early_posts; DROP TABLE early_posts;
   CREATE TABLE swapped (LIKE posts); INSERT INTO swapped VALUES (1, 'new');
   ALTER TABLE posts ATTACH PARTITION swapped FOR VALUES FROM (1) TO (100)`,
])("a change that fires no trigger is seen, and caching goes on: %s", async (statements) => {
  await run(statements);
  await expectWithinTheSecond("new");
  await cached(posts, 1, "new");
});

test("a process whose rules do not fit the tables caches nothing, and says why", async () => {
  const log = { info() {}, warn: vi.fn() };
  const other = newCache(redis.url, { ...OPTIONS, config: { tables: { posts: { tags: ["p{slug}"] } } }, log });
  await eventually(() =>
    expect(log.warn).toHaveBeenCalledWith({}, expect.stringMatching(/another configuration.*slug/)),
  );
  expect([other.status.fresh, reader.status.fresh]).toEqual([false, true]);
});

test("a backlog too long to apply one by one invalidates everything", async () => {
  await run("INSERT INTO cho_pho_cache.outbox (tags) SELECT ARRAY['t' || n] FROM generate_series(1, 70000) AS n");
  await drained();
  expect(await queuedTags()).toContain("*");
  expect(await posts.peek([1])).toBeUndefined();
});

test("a poll reads no more when a long-held snapshot keeps the outbox's dead rows", async () => {
  const pagesRead = async () => {
    const connection = await sql.reserve();
    const [{ cursor }] = await connection`SELECT pg_current_snapshot()::text AS cursor`;
    const explain = () =>
      connection.unsafe(`EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON) SELECT cho_pho_cache.poll('app', '', '${cursor}')`);
    const [
      {
        "QUERY PLAN": [{ Plan }],
      },
    ] = await explain().then(explain).finally(connection.release);
    return Plan["Shared Hit Blocks"] + Plan["Shared Read Blocks"];
  };
  await sql.begin("isolation level repeatable read", async (held) => {
    await held`SELECT pg_current_xact_id()`;
    const before = await pagesRead();
    await run(`
      INSERT INTO cho_pho_cache.outbox (tags) SELECT '{a}' FROM generate_series(1, 100000);
      DELETE FROM cho_pho_cache.outbox`);
    expect(await pagesRead()).toBeLessThan(before + 20);
    await retitle("new");
    await cached(posts, 1, "new");
  });
});

/** The rows that a plan's steps have passed on or thrown away. */
const rowsHandled = ({ Plans = [], ...step }) =>
  (step["Actual Rows"] + (step["Rows Removed by Join Filter"] ?? 0) + (step["Rows Removed by Filter"] ?? 0)) *
    step["Actual Loops"] +
  Plans.reduce((sum, plan) => sum + rowsHandled(plan), 0);

test("a burst costs the same for each row, although the plans were made for an empty outbox", async () => {
  const ROWS = 2000;
  let handled = 0;
  const onnotice = ({ message }) => (handled += rowsHandled(JSON.parse(message.slice(message.indexOf("{"))).Plan));
  const session = connect(url, { max: 1, onnotice });
  onTestFinished(() => session.end());
  await run("VACUUM ANALYZE cho_pho_cache.outbox");
  await session.begin(async (tx) => {
    const relay = async (rows) => {
      await tx`
        INSERT INTO cho_pho_cache.outbox (transaction_id, tags)
        SELECT n::text::xid8, ARRAY['t' || n] FROM generate_series(1, ${rows}) AS n`;
      await tx`SELECT cho_pho_cache.poll('app', '', '1:1:')`;
      await tx`SELECT cho_pho_cache.retire('app', array_agg(transaction_id), array_agg(id), '{}') FROM cho_pho_cache.outbox`;
    };
    // A session settles on one plan after five calls.
    for (let call = 0; call < 8; call++) await relay(1);
    await tx.unsafe(`
      LOAD 'auto_explain';
      SET auto_explain.log_analyze = on; SET auto_explain.log_nested_statements = on; SET auto_explain.log_format = json;
      SET auto_explain.log_level = notice; SET auto_explain.log_min_duration = 0`);
    await relay(ROWS);
    expect(await tx`SELECT FROM cho_pho_cache.outbox`).toHaveLength(0);
  });
  expect(handled).toBeGreaterThan(ROWS);
  expect(handled).toBeLessThan(50 * ROWS);
});

test("time is PostgreSQL's, whatever this machine's clock says", async () => {
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() - 5000, shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
  const cache = await openCache(redis.url, OPTIONS);
  const databaseNow = async () => (await sql`SELECT extract(epoch FROM clock_timestamp())::float8 * 1000 AS ms`)[0].ms;
  await eventually(async () => expect(Math.abs((await databaseNow()) - cache.now())).toBeLessThan(250));
  expect(cache.status.clockSkewMs).toBeLessThan(-4000);
});

test("with Redis frozen, writes finish, values are fresh, and the edge still gets its purge", async () => {
  process.kill(redis.pid(), "SIGSTOP");
  onTestFinished(() => process.kill(redis.pid(), "SIGCONT"));
  await writer.write(() => retitle("new"));
  expect(await posts.get(1)).toBe("new");
  await writer.invalidate(["by hand"]);
  await drained();
  expect(await queuedTags()).toEqual(expect.arrayContaining(["post:1", "by hand"]));

  process.kill(redis.pid(), "SIGCONT");
  await fresh(reader);
  expect(await posts.get(1)).toBe("new");
  await cached(posts, 1, "new");
});

test("an edge is not purged while a process could still give it the old value", async () => {
  const link = await startLink(redis.url);
  const slow = titles(await openCache(link.url, OPTIONS, REDIS_OPTIONS));
  onTestFinished(link.close);
  await cached(slow, 1, "old");
  link.cut();
  await retitle("new");
  await vi.waitUntil(async () => (await queuedTags()).includes("post:1"), { timeout: 30_000, interval: 5 });
  expect(slow.fromMemory([1])).toBeUndefined();
});

test("the relay carries on after PostgreSQL restarts", async () => {
  const pid = postgres.pid();
  process.kill(pid, "SIGINT");
  await vi.waitUntil(() => postgres.pid() !== pid, 30_000);
  await eventually(() => retitle("new"));
  await cached(posts, 1, "new");
});

test("two processes that disagree about which Redis is the master both stay fresh", async () => {
  const astray = newCache(otherRedis.url, OPTIONS);
  const elsewhere = titles(astray);
  for (const title of ["a", "b", "c"]) {
    await astray.settle();
    await Promise.all([elsewhere.get(1), posts.get(1)]);
    await writer.write(() => retitle(title));
    expect([await elsewhere.get(1), await posts.get(1)]).toEqual([title, title]);
  }
});
