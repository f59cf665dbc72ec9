import { eq, relations } from "drizzle-orm";
import { drizzle as overPool } from "drizzle-orm/node-postgres";
import { integer, pgTable, text } from "drizzle-orm/pg-core";
import { drizzle as overPostgresJs } from "drizzle-orm/postgres-js";
import { Kysely, PostgresDialect } from "kysely";
import { jsonArrayFrom } from "kysely/helpers/postgres";
import postgres from "postgres";
import postgres3 from "postgres3";
import { beforeEach, describe, expect, test } from "vitest";
import { track } from "../../src/index.ts";
import { range } from "../harness.ts";
import { BLOG, BLOG_ROWS, DRIVERS, trackedPool, trackedPostgres, useTracking } from "./rig.ts";

const { database, cache, write, cached } = await useTracking(
  `${BLOG} CREATE FUNCTION retitle(wanted text) RETURNS void LANGUAGE sql AS 'UPDATE posts SET title = wanted'`,
);
const { url } = database;
beforeEach(() => write(BLOG_ROWS));

const TITLE = "SELECT title FROM posts WHERE id = $1";
const retitle = (id) => `UPDATE posts SET title = title || '!' WHERE id = ${id}`;
const rename = (id) => `UPDATE users SET name = name || '!' WHERE id = ${id}`;

function gate() {
  let open: (value?: unknown) => void;
  return Object.assign(new Promise((resolve) => (open = resolve)), { open });
}

test("track refuses what is no client, and takes a client twice", () => {
  for (const other of [undefined, {}, url])
    expect(() => track(other)).toThrow(/postgres.js client or a node-postgres pool/);
  const sql = trackedPostgres(url);
  expect(track(sql)).toBe(sql);
});

describe.for(Object.entries(DRIVERS))("%s", ([, connect]) => {
  test("a query is followed, in a transaction too", async () => {
    const { query, transaction } = connect(url);
    for (const run of [query, (...args) => transaction("ISOLATION LEVEL REPEATABLE READ", (own) => own(...args))]) {
      const title = await cached(() => run(TITLE, [1])).follows(retitle(1));
      await title.ignores(retitle(2));
    }
  });

  test("a write is visible to the next read, with no settle", async () => {
    const { query, transaction } = connect(url);
    const title = cached(async () => (await query(TITLE, [1]))[0].title);
    const update = "UPDATE posts SET title = $1";
    const writes = [
      (value) => query(update, [value]),
      (value) => query(`WITH changed AS (${update} RETURNING id) SELECT * FROM changed`, [value]),
      (value) => query("SELECT retitle($1)", [value]),
      (value) => transaction("", (own) => own(update, [value])),
    ];
    for (const [at, change] of writes.entries()) {
      await title.warm();
      await change(`Title ${at}`);
      expect(await title.get()).toBe(`Title ${at}`);
    }
  });

  test("a transaction's own uncommitted write is not stored", async () => {
    const { query, transaction } = connect(url);
    let run = query;
    const title = cached(async () => (await run(TITLE, [1]))[0].title);
    const work = transaction("", async (own) => {
      run = own;
      await own(retitle(1));
      expect(await title.get()).toBe("One!");
      throw new Error("rolled back");
    });
    await expect(work).rejects.toThrow("rolled back");
    run = query;
    expect(await title.get()).toBe("One");
  });

  test("a row from an older snapshot is not stored", async () => {
    const { query, transaction } = connect(url);
    let run = query;
    const title = cached(async () => (await run(TITLE, [1]))[0].title);
    await transaction("ISOLATION LEVEL REPEATABLE READ", async (own) => {
      run = own;
      await own("SELECT 1");
      await write(retitle(1));
      expect(await title.get()).toBe("One");
    });
    run = query;
    expect(await title.get()).toBe("One!");
  });

  test("a query that waits for a connection counts for its own value alone", async () => {
    const { query } = connect(url, { max: 1 });
    const titles = range(2).map((id) => cached(() => query(TITLE, [id])));
    for (const id of [1, 2]) {
      await cache.invalidateAll();
      await Promise.all(titles.map((title) => title.get()));
      await write(retitle(id));
      const sources = await Promise.all(titles.map(async (title) => (await title.read()).source));
      expect(sources).toEqual(id === 1 ? ["miss", "hit"] : ["hit", "miss"]);
    }
  });

  test("a fallback for a failed query is not stored, and the error is the driver's", async () => {
    const { query } = connect(url);
    const code = cached(() => query("SELECT 1 / views FROM posts").catch((error) => error.code));
    for (const _ of [1, 2]) expect(await code.read()).toEqual({ values: ["22012"], source: "miss" });
  });

  test("every value that awaits a shared promise gets the tags", async () => {
    const { query } = connect(url);
    const [joined, started] = [gate(), gate()];
    let shared: Promise<unknown>;
    async function postAndAuthor() {
      const post = await query(TITLE, [1]);
      started.open();
      await joined;
      return [post, await query("SELECT name FROM users WHERE id = 1")];
    }
    const page = cached(() => (shared = postAndAuthor()));
    const metadata = cached(() => joined.open() ?? shared);
    await Promise.all([page.get(), started.then(() => new Promise(setImmediate)).then(() => metadata.get())]);
    expect((await metadata.read()).source).toBe("hit");
    await write(retitle(1));
    expect((await metadata.read()).source).toBe("miss");
  });

  test("a value that joins a query from before a change is not stored", async () => {
    const { query } = connect(url);
    const lock = await database.sql.reserve();
    await lock`SELECT pg_advisory_lock(1)`;
    let shared: Promise<unknown>;
    const joined = gate();
    const first = cached(
      () => (shared = query("SELECT title, pg_advisory_xact_lock(1) FROM posts WHERE id = 1")),
    ).get();
    await expect.poll(async () => (await database.sql`SELECT FROM pg_locks WHERE NOT granted`).count).toBe(1);
    await write(retitle(1));
    const late = cached(() => joined.open() ?? shared);
    const second = late.get();
    await joined;
    await lock`SELECT pg_advisory_unlock(1)`.finally(lock.release);
    expect((await Promise.all([first, second])).map(([row]) => row.title)).toEqual(["One", "One"]);
    expect((await late.read()).source).toBe("miss");
  });
});

describe.for([
  [4, postgres],
  [3, postgres3],
])("postgres.js %i", ([, driver]) => {
  test("tagged queries are followed, with fragments, helpers, arrays and savepoints", async () => {
    const sql = trackedPostgres(url, {}, driver);
    const queries = [
      () => sql`SELECT ${sql(["title"])} FROM ${sql("posts")} WHERE ${sql`id = ${1}`} AND ${true}`,
      () => sql`SELECT title FROM posts WHERE id IN ${sql([1, 3])}`.values(),
      () => sql`SELECT title FROM posts WHERE slug = ANY(${["one", 'a "b"']})`,
      () => sql.begin((tx) => tx.savepoint((inner) => inner`SELECT title FROM posts WHERE id = ${1n}`)),
      async () => {
        const own = await sql.reserve();
        return own`SELECT title FROM posts WHERE id = ${1}`.finally(own.release);
      },
    ];
    for (const query of queries) await (await cached(query).follows(retitle(1))).ignores(retitle(2));
  });

  test("a cursor works as before, and is not cached", async () => {
    const sql = trackedPostgres(url, {}, driver);
    const titles = cached(async () => {
      const found = [];
      for await (const [row] of sql`SELECT title FROM posts ORDER BY id`.cursor()) found.push(row.title);
      return found;
    });
    for (const _ of [1, 2]) expect(await titles.read()).toEqual({ values: [["One", "Two"]], source: "miss" });
  });
});

test("node-postgres: callbacks and named statements are followed", async () => {
  const pool = trackedPool(url, { max: 1 });
  const config = Object.freeze({ name: "title", text: TITLE });
  const byCallback = () => new Promise((resolve) => pool.query(config, [1], (_, { rows }) => resolve(rows)));
  const byName = async () => (await pool.query({ name: "title", values: [1] })).rows;
  for (const query of [byCallback, byName]) await (await cached(query).follows(retitle(1))).ignores(retitle(2));
});

test("lookups that are batched from several values count for each", async () => {
  const sql = trackedPostgres(url);
  const waiting = new Map();
  const load = (id) =>
    new Promise((resolve) => {
      waiting.set(id, resolve);
      if (waiting.size === 2) process.nextTick(dispatch);
    });
  async function dispatch() {
    const batch = new Map(waiting);
    waiting.clear();
    for (const { id, title } of await sql`SELECT id, title FROM posts WHERE id = ANY(${[...batch.keys()]})`)
      batch.get(id)(title);
  }
  const titles = range(2).map((id) => cached(() => load(id)));
  const all = () => Promise.all(titles.map((title) => title.read()));
  await all();
  expect((await all()).map(({ source }) => source)).toEqual(["hit", "hit"]);
  await write("UPDATE posts SET title = 'New'");
  expect((await all()).flatMap(({ values }) => values)).toEqual(["New", "New"]);
});

test("a loader depends on the cached values that it reads, hit or miss", async () => {
  const sql = trackedPostgres(url);
  const inner = cached(() => sql.unsafe(TITLE, [1]));
  await cached(inner.get).follows(retitle(1));
  await inner.warm();
  await cached(inner.get).follows(retitle(1));
});

const users = pgTable("users", { id: integer().primaryKey(), name: text() });
const posts = pgTable("posts", {
  id: integer().primaryKey(),
  slug: text(),
  title: text(),
  authorId: integer("author_id"),
});
const comments = pgTable("comments", { id: integer().primaryKey(), postId: integer("post_id"), body: text() });
const schema = {
  ...{ users, posts, comments },
  ofPosts: relations(posts, ({ one, many }) => ({
    author: one(users, { fields: [posts.authorId], references: [users.id] }),
    comments: many(comments),
  })),
  ofComments: relations(comments, ({ one }) => ({
    post: one(posts, { fields: [comments.postId], references: [posts.id] }),
  })),
};

async function expectNarrowPost(load) {
  const post = await cached(load).follows(retitle(1), rename(1), "INSERT INTO comments VALUES (3, 1, 'third')");
  await post.ignores(retitle(2), rename(2), "INSERT INTO comments VALUES (4, 2, 'fourth')");
  await post.ignores("UPDATE posts SET views = 1", "UPDATE users SET seen = 1");
  return post;
}

test.for([
  ["postgres.js 4", () => overPostgresJs(trackedPostgres(url), { schema })],
  ["postgres.js 3", () => overPostgresJs(trackedPostgres(url, {}, postgres3), { schema })],
  ["node-postgres", () => overPool(trackedPool(url), { schema })],
])("Drizzle's relational, prepared and transactional queries over %s", async ([, connect]) => {
  const db = connect();
  const post = await expectNarrowPost(() =>
    db.query.posts.findFirst({ where: eq(posts.slug, "one"), with: { author: true, comments: true } }),
  );
  await db.transaction((tx) => tx.transaction((inner) => inner.update(posts).set({ title: "Saved" })));
  expect((await post.get()).title).toBe("Saved");
  const prepared = db.select().from(users).where(eq(users.id, 1)).prepare("author");
  await (await cached(() => prepared.execute()).follows(rename(1))).ignores(rename(2));
});

test("Kysely", async () => {
  const db = new Kysely({ dialect: new PostgresDialect({ pool: trackedPool(url) }) });
  const post = await expectNarrowPost(() =>
    db
      .selectFrom("posts")
      .innerJoin("users", "users.id", "posts.author_id")
      .select((eb) => [
        ...["title", "name"],
        jsonArrayFrom(eb.selectFrom("comments").select("body").whereRef("post_id", "=", "posts.id").orderBy("id")).as(
          "all",
        ),
      ])
      .where("slug", "=", "one")
      .executeTakeFirst(),
  );
  await db.transaction().execute((tx) => tx.updateTable("posts").set({ title: "Saved" }).execute());
  expect((await post.get()).title).toBe("Saved");
});
