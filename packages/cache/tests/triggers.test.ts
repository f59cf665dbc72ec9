import { pipeline } from "node:stream/promises";
import { integer, pgSchema, pgTable, text } from "drizzle-orm/pg-core";
import postgres from "postgres";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { drizzleRules } from "../src/drizzle.ts";
import { checkTriggers, install, installSql, uninstall } from "../src/postgres/index.ts";
import { usePostgres } from "./harness.ts";

const { url, sql, run } = await usePostgres();
const POSTS = { posts: { tags: ["post:{id}", "author:{author_id}"], ignore: ["views"] } };

beforeEach(async () => {
  await uninstall(url);
  await run(`
    DROP SCHEMA IF EXISTS public, "My Blog" CASCADE; CREATE SCHEMA public; CREATE SCHEMA "My Blog";
    CREATE TABLE authors (id int PRIMARY KEY);
    CREATE TABLE posts (
      id int PRIMARY KEY, author_id int REFERENCES authors ON DELETE CASCADE ON UPDATE CASCADE,
      title text, views int DEFAULT 0, meta json, spot point
    );
    INSERT INTO authors VALUES (7), (8);
    INSERT INTO posts VALUES (1, 7, 'a', 0, '{"a": 1}', '(0,0)'), (2, 8, 'b', 0, NULL, NULL), (3, NULL, '', 0, NULL, NULL)`);
});

const takeTags = async () =>
  (await sql`DELETE FROM cho_pho_cache.outbox RETURNING tags`).flatMap(({ tags }) => tags).sort();

async function tagsOf(statement) {
  await run(statement);
  return [...new Set(await takeTags())];
}

test.each([
  ["UPDATE posts SET title = 'c' WHERE id = 1", ["author:7", "post:1"]],
  ["UPDATE posts SET views = 9", []],
  ["UPDATE posts SET title = title", []],
  ["UPDATE posts SET title = NULL WHERE id = 3", ["post:3"]],
  ["UPDATE posts SET author_id = 8, id = 4 WHERE id = 1", ["author:7", "author:8", "post:1", "post:4"]],
  [String.raw`UPDATE posts SET meta = '{"a": "\u0000"}' WHERE id = 1`, ["author:7", "post:1"]],
  ["UPDATE posts SET spot = '(0,1)' WHERE id = 1", ["author:7", "post:1"]],
  ["INSERT INTO posts (id) VALUES (3), (4) ON CONFLICT (id) DO UPDATE SET title = 'c'", ["post:3", "post:4"]],
  ["DELETE FROM authors WHERE id = 8", ["author:8", "post:2"]],
  ["UPDATE authors SET id = 9 WHERE id = 8", ["author:8", "author:9", "post:2"]],
  [
    `MERGE INTO posts USING (VALUES (2), (3), (5)) AS s (id) ON posts.id = s.id
     WHEN MATCHED AND s.id = 2 THEN DELETE WHEN MATCHED THEN UPDATE SET title = 'c' WHEN NOT MATCHED THEN INSERT VALUES (s.id)`,
    ["author:8", "post:2", "post:3", "post:5"],
  ],
  ["TRUNCATE authors CASCADE", ["*"]],
  ["SET LOCAL session_replication_role = replica; DELETE FROM posts WHERE id = 3", ["post:3"]],
  ["ALTER TABLE posts ADD subtitle text; UPDATE posts SET subtitle = 's' WHERE id = 3", ["post:3"]],
  [
    "UPDATE posts SET views = 1 WHERE id = 3; ALTER TABLE posts DROP spot, ADD x int; UPDATE posts SET x = 1 WHERE id = 3",
    ["post:3"],
  ],
  [
    "UPDATE posts SET views = 1; ALTER TABLE posts ADD x int; UPDATE posts SET x = 1 WHERE id > 2 OR x = 0; UPDATE posts SET views = 2",
    ["post:3"],
  ],
  [
    "UPDATE posts SET views = 1 WHERE id = 3; ALTER TABLE posts ALTER title TYPE bytea USING 'a'; UPDATE posts SET title = 'b' WHERE id = 3",
    ["post:3"],
  ],
  ["ALTER TABLE posts DROP spot; UPDATE posts SET title = 's' WHERE id = 3", ["post:3"]],
  ["ALTER TABLE posts RENAME author_id TO writer; DELETE FROM posts WHERE id = 3", ["*"]],
  ["BEGIN; SAVEPOINT s; DELETE FROM posts; ROLLBACK TO s; COMMIT", []],
])("%s", async (statement, tags) => {
  await install(url, { tables: POSTS });
  const connection = await sql.reserve();
  await connection.unsafe(statement).simple().finally(connection.release);
  expect([...new Set(await takeTags())]).toEqual(tags);
});

test("COPY", async () => {
  await install(url, { tables: POSTS });
  await pipeline(["4\t7\n5\t7\n"], await sql`COPY posts (id, author_id) FROM STDIN`.writable());
  expect(await takeTags()).toEqual(["author:7", "post:4", "post:5"]);
});

test("a role that may only write the table needs no other grant", async () => {
  await install(url, { tables: POSTS });
  await run("CREATE ROLE editor; GRANT USAGE ON SCHEMA public TO editor; GRANT ALL ON posts TO editor");
  expect(await tagsOf("SET LOCAL ROLE editor; DELETE FROM posts WHERE id = 3")).toEqual(["post:3"]);
});

test("any schema, name and type of key, whatever the writer's session says", async () => {
  await run(`
    CREATE TABLE "My Blog"."Page's" ("U id" uuid, slug text, day date, big bigint, body text, PRIMARY KEY (slug, day))`);
  await install(url, {
    tables: { "My Blog.Page's": { tags: ["u:{U id}", String.raw`it's \ 100%:{slug}/{day}`, "{big}"] } },
  });
  expect(
    await tagsOf(`
      SET LOCAL datestyle = 'German'; SET LOCAL standard_conforming_strings = off;
      INSERT INTO "My Blog"."Page's" VALUES ('A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11', 'phở, "bò"', '2027-01-02', 9007199254740993)`),
  ).toEqual([
    "9007199254740993",
    String.raw`it's \ 100%:phở, "bò"/2027-01-02`,
    "u:a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11",
  ]);
});

test.each(["PRIMARY KEY", ""])("a narrowed rule sees two rows swap their values (%s)", async (key) => {
  await run(`CREATE TABLE goods (id int ${key}, price int); INSERT INTO goods VALUES (1, 10), (2, 20)`);
  await install(url, { tables: { goods: { tags: ["by-price"], columns: ["price"] } } });
  expect(await tagsOf("UPDATE goods SET price = 30 - price")).toEqual(["by-price"]);
});

test("rules narrow by columns, computed columns and statements", async () => {
  const rules = [
    { tags: ["popular"], computed: { popular: "views > 100" }, columns: ["popular"] },
    {
      tags: ["peers:{peers}"],
      computed: { peers: "SELECT count(*) FROM authors WHERE id <> changed.author_id" },
      on: ["delete"],
    },
    { tags: ["touched"], on: ["update"], always: true, purge: false },
  ];
  await install(url, { tables: { posts: rules } });
  expect(await tagsOf("UPDATE posts SET views = 100, title = 'c'")).toEqual(["touched"]);
  await run("UPDATE posts SET views = 101");
  expect([...(await sql`DELETE FROM cho_pho_cache.outbox RETURNING tags, purge`)]).toEqual([
    { tags: ["popular"], purge: true },
    { tags: ["touched"], purge: false },
  ]);
  expect(await tagsOf("DELETE FROM posts WHERE id = 1")).toEqual(["peers:1", "popular"]);
});

test("partitions, written through their parent or by name", async () => {
  await run(`
    CREATE TABLE events (id int, year int, note text) PARTITION BY LIST (year);
    CREATE TABLE events_1 PARTITION OF events FOR VALUES IN (1);
    CREATE TABLE events_2 (note text, year int, id int) PARTITION BY HASH (id);
    CREATE TABLE events_2a PARTITION OF events_2 FOR VALUES WITH (MODULUS 1, REMAINDER 0);
    ALTER TABLE events ATTACH PARTITION events_2 FOR VALUES IN (2)`);
  await install(url, { tables: { events: { tags: ["{year}/{id}"] } } });
  expect(await tagsOf("INSERT INTO events VALUES (5, 1)")).toEqual(["1/5"]);
  expect(await tagsOf("UPDATE events SET year = 2")).toEqual(["1/5", "2/5"]);
  expect(await tagsOf("UPDATE events_2a SET note = 'n'")).toEqual(["2/5"]);
  expect(await tagsOf("TRUNCATE events_2a")).toEqual(["*"]);
  await expect(install(url, { tables: { events_1: { tags: ["e"] } } })).rejects.toThrow("Name the parent");
});

test("a statement that changes a million rows leaves one short row", async () => {
  await run("CREATE UNLOGGED TABLE big (id int)");
  await install(url, { tables: { big: { tags: ["big:{id}"] } } });
  await run("INSERT INTO big SELECT generate_series(1, 1000000)");
  expect(await takeTags()).toEqual(["*"]);
  expect(await tagsOf("UPDATE big SET id = id WHERE id <= 60000")).toEqual([]);
  expect(await tagsOf("UPDATE big SET id = -id WHERE id <= 60000")).toEqual(["*"]);
});

test("installing twice changes nothing, a new configuration replaces the old, and uninstalling leaves no trace", async () => {
  const triggers = async () => [
    ...(await sql`SELECT oid, xmin::text, tgrelid::regclass::text AS name FROM pg_trigger WHERE NOT tgisinternal`),
  ];
  expect(await checkTriggers(url, { tables: POSTS })).toMatch(/not installed/);
  expect(await install(url, { tables: POSTS })).toBe(true);
  const installed = await triggers();
  expect(await install(url, { tables: POSTS })).toBe(false);
  await run(installSql({ tables: POSTS }));
  expect(await triggers()).toEqual(installed);

  const next = { tables: { authors: { tags: ["author:{id}"] } } };
  expect(await checkTriggers(url, next)).toMatch(/another configuration/);
  await install(url, next);
  expect((await triggers()).map(({ name }) => name)).toEqual(Array(4).fill("authors"));
  await uninstall(url);
  expect(await triggers()).toEqual([]);
  await run("DELETE FROM authors");
});

test.each([
  [{ post: { tags: ["a"] } }, 'The table "post" does not exist'],
  [{ posts: { tags: ["post:{di}"] } }, /"posts" does not fit it: column "di" does not exist/],
  [{ posts: { tags: ["a"], ignore: ["view"] } }, /column "view" does not exist/],
  [{ posts: { tags: ["a"], columns: ["titel"] } }, /column "titel" does not exist/],
  [{ "pg_catalog.pg_tables": { tags: ["a"] } }, /is not a table/],
  [{ posts: { tags: ["post:{id"] } }, /"posts" has the tag "post:\{id"/],
  [{ posts: { tags: "post" } }, /needs "tags" to be a list of tags/],
  [{ posts: { tags: ["a"], ignores: [] } }, /has no option "ignores"/],
])("%j is refused by name, and nothing is installed", async (tables, message) => {
  await expect(install(url, { tables })).rejects.toThrow(message);
  expect(await sql`SELECT FROM pg_namespace WHERE nspname = 'cho_pho_cache'`).toHaveLength(0);
});

test("a Drizzle table gives its schema and its columns' names", async () => {
  const notes = pgSchema("My Blog").table("notes", { id: integer(), authorId: integer(), seen: text("Seen By") });
  await run(`CREATE TABLE "My Blog".notes (id int, author_id int, "Seen By" text)`);
  const watch = drizzleRules({ casing: "snake_case" });
  await install(url, { tables: watch(notes, { tags: ["author:{authorId}"], ignore: ["seen"] }) });
  expect(await tagsOf(`INSERT INTO "My Blog".notes VALUES (1, 7)`)).toEqual(["author:7"]);
  expect(await tagsOf(`UPDATE "My Blog".notes SET "Seen By" = 'x'`)).toEqual([]);
});

test("a second watch of a table adds to its other rules", async () => {
  const [watch, posts] = [drizzleRules(), pgTable("posts", { id: integer() })];
  const tables = { ...watch(posts, { tags: ["a:{id}"] }), posts: { tags: ["b"] }, ...watch(posts, { tags: ["c"] }) };
  await install(url, JSON.parse(JSON.stringify({ tables })));
  expect(await tagsOf("DELETE FROM posts WHERE id = 3")).toEqual(["a:3", "b", "c"]);
});

test.each([
  ["DELETE FROM authors WHERE id = 7", ["comments-by:7"]],
  ["DELETE FROM posts WHERE id = 1", ["comments-by:7"]],
  ["DELETE FROM posts WHERE id = 2", ["comments-by:8"]],
  ["UPDATE posts SET id = 9 WHERE id = 1", ["comments-by:7"]],
  ["DELETE FROM posts WHERE id = 3", []],
  [
    `ALTER TABLE comments DROP CONSTRAINT comments_post_id_fkey;
     CREATE FUNCTION tidy() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN DELETE FROM comments WHERE post_id = OLD.id; RETURN NULL; END';
     CREATE TRIGGER tidy AFTER DELETE ON posts FOR EACH ROW EXECUTE FUNCTION tidy();
     DELETE FROM posts WHERE id = 1`,
    ["*"],
  ],
])("a computed tag finds the parent that is gone after %s", async (statement, tags) => {
  await run(`
    CREATE TABLE comments (
      post_id int REFERENCES posts ON DELETE CASCADE ON UPDATE CASCADE, reply_to int REFERENCES posts ON DELETE SET NULL
    );
    INSERT INTO comments VALUES (1, NULL), (NULL, 2), (3, NULL)`);
  const computed = { author_id: "SELECT author_id FROM posts WHERE id = coalesce(changed.post_id, changed.reply_to)" };
  await install(url, { tables: { comments: { tags: ["comments-by:{author_id}"], computed } } });
  expect(await tagsOf(statement)).toEqual(tags);
});

test("updating an ignored column does not read the large values beside it, and changing one of those counts", async () => {
  await run(`ALTER TABLE posts ALTER title SET STORAGE EXTERNAL; UPDATE posts SET title = repeat('a', 100000)`);
  await install(url, { tables: POSTS });
  const session = postgres(url, { max: 1 });
  onTestFinished(() => session.end());
  await session.begin(async (tx) => {
    await tx`UPDATE posts SET views = 1`;
    await tx`UPDATE posts SET views = 2 WHERE id = 1`;
    const fetched = tx`SELECT pg_stat_get_xact_blocks_fetched(reltoastrelid)::int AS n FROM pg_class WHERE relname = 'posts'`;
    expect([...(await fetched)]).toEqual([{ n: 0 }]);
  });
  expect(await takeTags()).toEqual([]);
  expect(await tagsOf("UPDATE posts SET title = repeat('b', 100000) WHERE id = 3")).toEqual(["post:3"]);
  expect(await tagsOf("UPDATE posts SET title = repeat(chr(id + 95), 100000) WHERE id > 1")).toEqual([]);
  expect(await tagsOf("UPDATE posts SET title = repeat('a', 100000)")).toEqual(["post:3"]);
});

test("an update of several rows tells compressed values apart", async () => {
  await run("UPDATE posts SET title = repeat('a', 100000) || 'a'");
  await install(url, { tables: POSTS });
  expect(await tagsOf("UPDATE posts SET views = 1")).toEqual([]);
  expect(await tagsOf("UPDATE posts SET title = CASE id WHEN 3 THEN left(title, -1) || 'b' ELSE title END")).toEqual([
    "post:3",
  ]);
  // Rows that are older than a column do not store its default.
  await run("ALTER TABLE posts ADD body text DEFAULT repeat('a', 9000); SELECT cho_pho_cache.repair()");
  expect(await tagsOf("UPDATE posts SET body = repeat('b', 9000) WHERE id = 3")).toEqual(["post:3"]);
});

test("a write sends no NOTIFY unless its rule asks for one", async () => {
  await install(url, { tables: { ...POSTS, authors: { tags: ["author:{id}"], notify: true } } });
  const heard = [];
  const { unlisten } = await sql.listen("cho_pho_cache", (payload) => heard.push(payload));
  onTestFinished(unlisten);
  for (const statement of ["DELETE FROM posts", "NOTIFY cho_pho_cache, 'between'", "DELETE FROM authors WHERE id = 7"])
    await run(statement);
  await vi.waitUntil(() => heard.length > 1, 30_000);
  expect(heard).toEqual(["between", ""]);
});

test("the fingerprint changes with DDL that readers can see, and with no other", async () => {
  await run(`
    CREATE TYPE mood AS ENUM ('sad'); CREATE TYPE place AS (street text);
    ALTER TABLE posts ADD mood mood, ADD places place[], ADD draft text;
    CREATE VIEW shown AS SELECT id, title FROM posts; CREATE VIEW front AS SELECT id FROM shown;
    CREATE FUNCTION teaser(text) RETURNS text RETURN left($1, 9)`);
  await install(url, { tables: POSTS });
  const fingerprint = async () => (await sql`SELECT fingerprint FROM cho_pho_cache.health('')`)[0].fingerprint;
  const changes = {
    "ALTER TABLE posts RENAME title TO x; ALTER TABLE posts RENAME draft TO title; ALTER TABLE posts RENAME x TO draft": true,
    "ALTER TABLE posts DROP spot": true,
    'ALTER TABLE posts ALTER title TYPE text COLLATE "POSIX"': true,
    "ALTER TYPE mood RENAME VALUE 'sad' TO 'glad'": true,
    "ALTER TYPE place RENAME ATTRIBUTE street TO road": true,
    "CREATE OR REPLACE VIEW front AS SELECT id FROM shown WHERE id > 1": true,
    "ALTER VIEW shown RENAME title TO heading": true,
    "CREATE OR REPLACE FUNCTION teaser(text) RETURNS text RETURN left($1, 5)": true,
    "ALTER TABLE posts ENABLE ROW LEVEL SECURITY": true,
    "CREATE POLICY own ON posts USING (true)": true,
    "ALTER POLICY own ON posts USING (id > 1)": true,
    "SELECT cho_pho_cache.repair()": false,
    "VACUUM (ANALYZE, FREEZE) posts": false,
    "CREATE INDEX ON posts (views)": false,
    "CREATE TABLE drafts (LIKE posts)": false,
    "CREATE TEMP VIEW mine AS TABLE posts; CREATE FUNCTION pg_temp.one() RETURNS int RETURN 1": false,
  };
  for (const [statement, isSeen] of Object.entries(changes)) {
    const before = await fingerprint();
    await run(statement);
    expect((await fingerprint()) !== before, statement).toBe(isSeen);
  }
});

test.each(["author_id", "views"])("the check names the column %s once it has been renamed", async (column) => {
  await install(url, { tables: POSTS });
  await run(`ALTER TABLE posts RENAME ${column} TO other`);
  expect(await checkTriggers(url, { tables: POSTS })).toContain(`column "${column}" does not exist`);
  await expect(install(url, { tables: POSTS })).rejects.toThrow("does not fit");
});

const [{ hasVirtualColumns }] =
  await sql`SELECT current_setting('server_version_num')::int >= 180000 AS "hasVirtualColumns"`;

test.runIf(hasVirtualColumns)("a virtual generated column makes tags, and counts as changed", async () => {
  await run("ALTER TABLE posts ADD slug text GENERATED ALWAYS AS (upper(title)) VIRTUAL");
  const config = { tables: { posts: { tags: ["slug:{slug}"], columns: ["slug"] } } };
  await install(url, config);
  expect(await tagsOf("UPDATE posts SET title = 'c' WHERE id = 1")).toEqual(["slug:A", "slug:C"]);
  await run("ALTER TABLE posts ALTER slug SET EXPRESSION AS (title || '!')");
  expect(await checkTriggers(url, config)).toMatch(/virtual columns/);
  await run("SELECT cho_pho_cache.repair()");
  expect(await tagsOf("DELETE FROM posts WHERE id < 3")).toEqual(["slug:b!", "slug:c!"]);
});

const BOTH = { tables: POSTS, exclude: [] };

test("a writer's search path reaches nothing in a trigger, and its settings are as it left them", async () => {
  await install(url, BOTH);
  const trap = (name, types, result) =>
    `CREATE FUNCTION "My Blog".${name}(${types}) RETURNS ${result} LANGUAGE plpgsql AS 'BEGIN RAISE ''trapped''; END';`;
  const operators = ["=", "<>", "||", "<=", ">"].flatMap((operator, n) =>
    ["text", "int4"].map(
      (type) => `${trap(`op${n}`, `${type}, ${type}`, operator === "||" ? type : "boolean")}
        CREATE OPERATOR "My Blog".${operator} (LEFTARG = ${type}, RIGHTARG = ${type}, FUNCTION = "My Blog".op${n});`,
    ),
  );
  await run(`${operators.join("")} ${trap("md5", "bytea", "text")} ${trap("array_remove", "text[], text", "text[]")}
    ${trap("set_config", "text, text, boolean", "text")} ${trap("cardinality", "text[]", "int")}
    CREATE DOMAIN "My Blog".text AS int`);
  const session = postgres(url, {
    max: 1,
    connection: { search_path: '"My Blog", pg_catalog', timezone: "Asia/Tokyo" },
  });
  onTestFinished(() => session.end());
  await session.begin(async (tx) => {
    await tx`INSERT INTO public.posts (id) VALUES (4)`;
    await tx`UPDATE public.posts SET title = 'one' WHERE id OPERATOR(pg_catalog.=) 1`;
    await tx`UPDATE public.posts SET title = 'many' WHERE id OPERATOR(pg_catalog.>) 1`;
    expect([...(await tx`SELECT current_setting('search_path') AS path, current_setting('timezone') AS zone`)]).toEqual(
      [{ path: '"My Blog", pg_catalog', zone: "Asia/Tokyo" }],
    );
  });
  expect(await takeTags()).toEqual(expect.arrayContaining(["post:1", "post:2", "post:4", "sql#posts/title"]));
});

test("statements of one row announce what a statement of several does", async () => {
  await install(url, BOTH);
  const announced = async (statement) => {
    let tags: string[] = [];
    await sql
      .begin(async (tx) => {
        await tx.unsafe(statement).simple();
        tags = (await tx`SELECT DISTINCT unnest(tags) AS tag FROM cho_pho_cache.outbox ORDER BY 1`).map(
          ({ tag }) => tag,
        );
        throw "undo";
      })
      .catch((error) => expect(error).toBe("undo"));
    return tags;
  };
  for (const change of ["title = NULL", "views = 1", "author_id = 8", "author_id = NULL", "id = -id", "meta = '[]'"]) {
    const update = `UPDATE posts SET ${change}`;
    const together = await announced(update);
    expect(together).toContain("sql#posts");
    expect(await announced([1, 2, 3].map((id) => `${update} WHERE id = ${id};`).join("")), change).toEqual(together);
  }
});

test.each([
  ["READ COMMITTED", "post:3"],
  ["REPEATABLE READ", "*"],
])("a session notices another's migration at once (%s)", async (level, tag) => {
  await install(url, BOTH);
  const session = postgres(url, { max: 1, onnotice() {} });
  onTestFinished(() => session.end());
  await session`UPDATE posts SET title = 'planned' WHERE id = 3`;
  await session.begin(`ISOLATION LEVEL ${level}`, async (tx) => {
    await tx`SELECT FROM authors`;
    await run("TRUNCATE cho_pho_cache.outbox; ALTER TABLE posts ADD subtitle text");
    await tx`UPDATE posts SET subtitle = 's' WHERE id = 3`;
  });
  expect(await takeTags()).toEqual([tag, "sql#posts!"]);
  await run("ALTER TABLE posts RENAME title TO heading");
  await session`UPDATE posts SET heading = 'h' WHERE id = 3`;
  expect(await takeTags()).toEqual(["post:3", "sql#posts!"]);
});
