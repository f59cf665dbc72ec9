import { readFileSync } from "node:fs";
import { beforeEach, expect, test, vi } from "vitest";
import { checkTriggers, grant, install, uninstall } from "../src/postgres/index.ts";
import { cached, fresh, newCache, openCache, usePostgres, useRedis } from "./harness.ts";
import { eventually } from "./servers.ts";

const [redis, { sql, run, url }] = await Promise.all([useRedis(), usePostgres()]);
const OLD = { tables: { posts: { tags: ["post:{id}"], ignore: ["views"], notify: false } } };
const NEW = { tables: { posts: { tags: ["article:{id}"] }, notes: { tags: ["note:{id}"] } } };

let namespace = "";
const options = (config, more = {}) => ({ namespace, database: url, config, ...more });
const titles = (cache, tag, table = "posts") =>
  cache.family({
    version: 1,
    key: (id) => `${tag}:${id}`,
    load: async () => new Map((await sql`SELECT id, title FROM ${sql(table)}`).map((row) => [row.id, row.title])),
  });
const retitle = (title, table = "posts") => sql`UPDATE ${sql(table)} SET title = ${title} WHERE id = 1`;
const hit = (value) => ({ values: [value], source: "hit" });
const tagsOf = (statement) =>
  sql.begin(async (tx) => {
    await tx.unsafe(statement);
    const rows =
      await tx`SELECT DISTINCT unnest(tags) AS tag FROM cho_pho_cache.outbox WHERE transaction_id = pg_current_xact_id()`;
    return rows.map(({ tag }) => tag).sort();
  });
const fallSilent = () => run("UPDATE cho_pho_cache.followers SET seen_at = now() - interval '2 minutes'");

beforeEach(async ({ task }) => {
  namespace = task.id;
  await uninstall(url);
  await run(`
    DROP SCHEMA public CASCADE; CREATE SCHEMA public;
    CREATE TABLE posts (id int PRIMARY KEY, title text, views int);
    CREATE TABLE notes (LIKE posts);
    INSERT INTO posts VALUES (1, 'old'), (2, 'other'); INSERT INTO notes TABLE posts`);
});

test("old and new rules both keep their hits, before and after the install, and the old ones go with their last process", async () => {
  await install(url, OLD);
  const oldBuild = await openCache(redis.url, options(OLD));
  const before = titles(oldBuild, "post");
  await cached(before, 2, "other");
  const newBuild = await openCache(redis.url, options(NEW));
  const after = titles(newBuild, "article");
  await cached(after, 2, "other");

  for (const title of ["before the install", "after it"]) {
    await cached(before, 1, await before.get(1));
    await cached(after, 1, await after.get(1));
    await newBuild.write(() => retitle(title));
    expect([await before.get(1), await after.get(1)]).toEqual([title, title]);
    await install(url, NEW);
  }
  await Promise.all([oldBuild.settle(), newBuild.settle()]);
  expect([await before.peek([2]), await after.peek([2])]).toEqual([["other"], ["other"]]);

  await oldBuild.close();
  await fallSilent();
  await install(url, NEW);
  expect(await tagsOf("DELETE FROM posts WHERE id = 1")).toEqual(["article:1"]);
  await newBuild.settle();
  expect(await after.peek([2])).toEqual(["other"]);

  // A rollback must not find the values that nothing announced meanwhile.
  await sql`UPDATE posts SET title = 'unannounced'`;
  expect(await titles(await openCache(redis.url, options(OLD)), "post").get(2)).toBe("unannounced");
});

test("new rules wait for the transactions that wrote under the old ones", async () => {
  await install(url, OLD);
  const wider = { tables: { posts: { tags: ["post:{id}"] } } };
  let installing: Promise<unknown>;
  await sql.begin(async (slow) => {
    await slow`UPDATE posts SET views = 1 WHERE id = 1`;
    installing = install(url, wider);
    await vi.waitUntil(async () => (await sql`SELECT FROM pg_locks WHERE NOT granted`).length > 0, {
      timeout: 30_000,
      interval: 5,
    });
    // This would wait for ever behind an install that did not give way.
    await sql`UPDATE posts SET views = 2 WHERE id = 2`;
    expect(await checkTriggers(url, wider)).toMatch(/another configuration/);
  });
  expect(await installing).toBe(true);
});

test("an old build's rule that a migration has broken does not empty the new build's cache", async () => {
  const named = (column) => ({ tables: { posts: { tags: [`title:{${column}}`] } } });
  await install(url, named("title"));
  await openCache(redis.url, options(named("title")));
  await run("ALTER TABLE posts RENAME title TO heading");
  await install(url, named("heading"));
  expect(await tagsOf("DELETE FROM posts WHERE id = 1")).toEqual(["title:old"]);
});

test("a table that is renamed or dropped stops no caching, and one that takes its name is not trusted", async () => {
  await install(url, NEW);
  const log = { info() {}, warn: vi.fn() };
  const cache = await openCache(redis.url, options(NEW, { log }));
  const [posts, memos] = [titles(cache, "article"), titles(cache, "note", "memos")];
  await cache.write(() => run("ALTER TABLE notes RENAME TO memos"));
  await cached(memos, 1, "old");
  await cache.write(() => retitle("new", "memos"));
  expect(await memos.get(1)).toBe("new");
  await eventually(() => expect(log.warn).toHaveBeenCalledWith({}, expect.stringMatching(/notes does not exist/)));
  expect(await checkTriggers(url, NEW)).toMatch(/notes does not exist/);

  await run("DROP TABLE memos; UPDATE posts SET title = 'new'");
  await cached(posts, 1, "new");
  await run("CREATE TABLE notes (LIKE posts)");
  await eventually(() => expect(log.warn).toHaveBeenCalledWith({}, expect.stringMatching(/notes lacks its triggers/)));
  expect(cache.status.fresh).toBe(false);
  await install(url, NEW);
  await fresh(cache);
});

test("apps share a database, each with its own rules, hits and edges", async () => {
  await install(url, OLD, { app: "shop" });
  await install(url, NEW, { app: "blog" });
  const shop = await openCache(redis.url, options(undefined));
  const posts = titles(shop, "post");
  await cached(posts, 2, "other");
  await run(`
    INSERT INTO cho_pho_cache.edges VALUES ('edge', now());
    UPDATE cho_pho_cache.namespaces SET edges = '{edge}'`);
  const blog = await openCache(redis.url, options(NEW, { namespace: `${namespace}-blog` }));
  const articles = titles(blog, "article");

  for (let n = 0; n < 10; n++) {
    await (n % 2 ? shop : blog).write(() => retitle(`title ${n}`));
    await Promise.all([shop.settle(), blog.settle()]);
    expect([await posts.get(1), await articles.get(1)]).toEqual([`title ${n}`, `title ${n}`]);
  }
  expect(await posts.peek([2])).toEqual(["other"]);
  await eventually(async () => expect(await sql`SELECT FROM cho_pho_cache.outbox`).toHaveLength(0));
  const purged = (await sql`SELECT unnest(tags) AS tag FROM cho_pho_cache.purge_queue`).map(({ tag }) => tag);
  expect(purged).not.toContain("*");
  expect(purged.filter((tag) => tag === "post:1").length).toBeLessThanOrEqual(10);
});

test.each([
  ["and has missed little keeps its other values", false],
  ["and has missed much is forgotten, and begins anew", true],
])("a namespace that is away %s", async (_, forgotten) => {
  await install(url, OLD);
  const away = options(OLD, { namespace: `${namespace}-away` });
  const first = await openCache(redis.url, away);
  const posts = titles(first, "post");
  await Promise.all([cached(posts, 1, "old"), cached(posts, 2, "other")]);
  await first.close();
  await fallSilent();
  if (forgotten)
    await sql`INSERT INTO cho_pho_cache.outbox (tags, namespace) SELECT '{x}', ${away.namespace} FROM generate_series(0, 1000)`;
  const other = await openCache(redis.url, options(OLD));
  await other.write(() => retitle("new"));
  await eventually(async () =>
    expect([...(await sql`SELECT namespace FROM cho_pho_cache.outbox`)]).toEqual(
      forgotten ? [] : [{ namespace: away.namespace }],
    ),
  );
  const again = titles(await openCache(redis.url, away), "post");
  expect([await again.get(1), await again.peek([2])]).toEqual(["new", forgotten ? undefined : ["other"]]);
});

test("a role that does not own the tables caches after one grant, and can change no rule", async () => {
  await install(url, OLD);
  await run(`CREATE ROLE "web app" LOGIN PASSWORD 'secret'`);
  const database = Object.assign(new URL(url), { username: "web app", password: "secret" }).href;
  const log = { info() {}, warn: vi.fn() };
  const cache = newCache(redis.url, options(OLD, { database, log }));
  await eventually(() => expect(log.warn.mock.calls[0][0].err.message).toMatch(/cho-pho-cache grant/));
  await grant(url, "web app");
  await fresh(cache);
  const posts = titles(cache, "post");
  await cached(posts, 1, "old");
  await cache.write(() => retitle("new"));
  await cache.invalidate(["post:2"]);
  await cache.purge(["post:2"]);
  expect(await posts.get(1)).toBe("new");
  expect(await posts.getMany([1])).toEqual(hit("new"));
  expect([await checkTriggers(database, OLD), await install(database, OLD)]).toEqual([null, false]);

  await expect(install(database, NEW)).rejects.toThrow("permission denied");
  const early = newCache(redis.url, options(NEW, { database, log }));
  await eventually(() => expect(log.warn).toHaveBeenCalledWith({}, expect.stringMatching(/another configuration/)));
  expect(early.status.fresh).toBe(false);
  await install(url, NEW);
  await fresh(early);
});

test("the first version's schema upgrades with install alone, also after a rollback to it", async () => {
  const first = readFileSync(new URL("first-schema.sql", import.meta.url), "utf8");
  await run(`${first}
    INSERT INTO cho_pho_cache.edges VALUES ('edge', now());
    INSERT INTO cho_pho_cache.purge_queue (edge, tags) VALUES ('edge', '{owed}')`);
  const cache = newCache(redis.url, options(OLD));
  const posts = titles(cache, "post");
  for (const title of ["upgraded", "upgraded again"]) {
    await retitle(title);
    expect(await checkTriggers(url, OLD)).toMatch(/another version/);
    expect(await install(url, OLD)).toBe(true);
    await cached(posts, 1, title);
    await cache.write(() => retitle("followed"));
    expect(await posts.get(1)).toBe("followed");
    expect(await sql`SELECT FROM pg_trigger WHERE tgrelid = 'posts'::regclass`).toHaveLength(4);

    await run(first);
    await sql`SELECT cho_pho_cache.poll('1:1:'::pg_snapshot)`;
    await vi.waitUntil(() => !cache.status.fresh, 30_000);
  }
  expect(await sql`SELECT FROM cho_pho_cache.purge_queue WHERE tags = '{owed}'`).toHaveLength(1);
});

test("with no app running the outbox stays short, loses no change, and its space comes back", async () => {
  await install(url, OLD);
  const cache = await openCache(redis.url, options(OLD));
  await cached(titles(cache, "post"), 1, "old");
  await cache.close();
  await retitle("new");
  await run(`DO $$ BEGIN FOR n IN 10..50000 LOOP INSERT INTO posts VALUES (n); COMMIT; END LOOP; END $$`);
  const size = async () =>
    (
      await sql`SELECT count(*)::int AS rows, pg_relation_size('cho_pho_cache.outbox')::int AS bytes FROM cho_pho_cache.outbox`
    )[0];
  const full = await size();
  expect(full.rows).toBeLessThan(30_000);

  expect(await titles(await openCache(redis.url, options(OLD)), "post").get(1)).toBe("new");
  await eventually(async () => {
    await run("VACUUM cho_pho_cache.outbox");
    expect((await size()).bytes).toBeLessThan(full.bytes / 10);
  });
});
