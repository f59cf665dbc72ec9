// What a query depends on. Each `follows` is a way to be stale, and each `ignores` a way to miss needlessly.
import { LRUCache } from "lru-cache";
import { beforeEach, describe, expect, test } from "vitest";
import { edgeTag } from "../../src/http/tags.ts";
import { checkTriggers, grant, install } from "../../src/postgres/index.ts";
import { Queries } from "../../src/track/queries.ts";
import { collect, shared } from "../../src/track/reads.ts";
import { range } from "../harness.ts";
import { eventually } from "../servers.ts";
import { BLOG, BLOG_ROWS, trackedPostgres, useTracking } from "./rig.ts";

const UUID = "abcdef00-0000-4000-8000-00000000000a";
const CONFIG = { tables: {}, exclude: ["sessions"] };

const { database, cache, write, cached } = await useTracking(
  `${BLOG}
  CREATE EXTENSION citext;
  CREATE EXTENSION file_fdw;
  CREATE SERVER files FOREIGN DATA WRAPPER file_fdw;
  CREATE COLLATION blind (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
  CREATE TYPE mood AS ENUM ('glad', 'sad');
  CREATE TABLE things (
    number bigint UNIQUE, token uuid UNIQUE, price numeric UNIQUE, handle citext UNIQUE, blind text COLLATE blind UNIQUE,
    code varchar(9) UNIQUE, mood mood UNIQUE, "odd name" json, note text
  );
  CREATE TABLE events (year integer, id integer, name text, extra text, PRIMARY KEY (year, id)) PARTITION BY LIST (year);
  CREATE TABLE events_1 PARTITION OF events FOR VALUES IN (1);
  CREATE TABLE events_2 (extra text, name text, id integer NOT NULL, year integer NOT NULL);
  ALTER TABLE events ATTACH PARTITION events_2 FOR VALUES IN (2);
  CREATE TABLE sessions (id integer);
  CREATE SEQUENCE numbers;
  CREATE VIEW bylines AS SELECT p.id, p.title, p.views, u.name FROM posts p JOIN users u ON u.id = p.author_id;
  CREATE FUNCTION name_of(wanted integer) RETURNS text LANGUAGE sql STABLE AS 'SELECT name FROM users WHERE id = wanted';
  CREATE FUNCTION byline(wanted integer) RETURNS text LANGUAGE plpgsql AS 'BEGIN RETURN name_of(wanted); END';
  CREATE FUNCTION atomic_name() RETURNS text STABLE BEGIN ATOMIC SELECT name FROM bylines WHERE id = 1; END;
  CREATE FUNCTION session_count() RETURNS bigint LANGUAGE sql STABLE AS 'SELECT count(*) FROM sessions';
  CREATE FUNCTION is_past(moment timestamptz DEFAULT now()) RETURNS boolean LANGUAGE sql AS 'SELECT moment > ''2000-01-01''';
  CREATE FUNCTION count_of(name text) RETURNS bigint LANGUAGE plpgsql STABLE
    AS 'DECLARE n bigint; BEGIN EXECUTE ''SELECT count(*) FROM '' || name INTO n; RETURN n; END';
  CREATE FUNCTION touch() RETURNS void LANGUAGE sql AS 'UPDATE users SET seen = seen';
  CREATE ROLE reader;
  GRANT SELECT ON ALL TABLES IN SCHEMA public TO reader;`,
  CONFIG,
);

let sql: ReturnType<typeof trackedPostgres>;
beforeEach(async () => {
  sql = trackedPostgres(database.url);
  await write(`${BLOG_ROWS} DELETE FROM things; DELETE FROM events;`);
});

const query = (text, ...values) => cached(() => sql.unsafe(text, values));
const rename = (id) => `UPDATE users SET name = name || '!' WHERE id = ${id}`;
const retitle = (id) => `UPDATE posts SET title = title || '!' WHERE id = ${id}`;
const VIEWED = "UPDATE posts SET views = views + 1";

async function tagsOf(text, ...values) {
  return (await collect([...shared.trackers][0], () => sql.unsafe(text, values)))[1];
}

describe("every table counts, however it is reached", () => {
  test.for([
    "SELECT u.name FROM posts p JOIN users u ON u.id = p.author_id WHERE p.id = 1",
    "SELECT CASE WHEN id > 0 THEN (SELECT name FROM users WHERE id = author_id) END FROM posts WHERE id = 1",
    "SELECT coalesce(NULL, (SELECT max(name) FROM users WHERE id < 2))",
    "WITH named AS (SELECT * FROM users) SELECT name FROM named WHERE id = 1",
    "WITH RECURSIVE r AS (SELECT 1 AS n, '' AS s UNION SELECT 2, name FROM r JOIN users ON id = n) SELECT s FROM r",
    "SELECT * FROM unnest(ARRAY(SELECT name FROM users ORDER BY id))",
    "VALUES ((SELECT name FROM users WHERE id = 1))",
    "SELECT title FROM posts ORDER BY id LIMIT (SELECT length(name) - 1 FROM users WHERE id = 1)",
    "SELECT name FROM posts JOIN users USING (id) WHERE id = 1 GROUP BY name",
    "SELECT name FROM bylines WHERE id = 1",
    "SELECT byline(1)",
    "SELECT atomic_name()",
    "/* a ; /* nested */ */ SELECT name, ';$1' FROM users -- ;\n WHERE id = 1;",
  ])("%s", async (text) => {
    const value = await query(text).follows(rename(1));
    await value.ignores("UPDATE comments SET body = body || '!'");
  });

  test("a row-security policy", async () => {
    await write(`
      ALTER TABLE comments ENABLE ROW LEVEL SECURITY;
      CREATE POLICY by_an ON comments USING (EXISTS (SELECT FROM bylines b WHERE b.id = post_id AND b.name = 'An'))`);
    const reader = trackedPostgres(database.url, { connection: { role: "reader" } });
    await cached(() => reader`SELECT body FROM comments WHERE id = ${1}`).follows(rename(1));
    await write("DROP POLICY by_an ON comments; ALTER TABLE comments DISABLE ROW LEVEL SECURITY");
  });

  test("dynamic SQL depends on any write, and is not cached while some table cannot be followed", async () => {
    const count = query("SELECT count_of('comm' || 'ents')");
    await count.isRefused(/sessions is excluded.*count_of/);
    expect(await install(database.url)).toBe(true);
    await count.follows("DELETE FROM comments");
    await install(database.url, CONFIG);
    await cache.settle();
  });
});

describe("only what is read counts", () => {
  test("a key depends on that key alone, and on the columns that are used", async () => {
    const post = await query("SELECT title FROM posts WHERE slug = $1", "one").follows(retitle(1));
    await post.ignores(retitle(2), VIEWED, "INSERT INTO posts VALUES (3)", "UPDATE posts SET title = title");
  });

  test("a view's and a subquery's unused columns do not count", async () => {
    await query("SELECT title FROM bylines WHERE id = $1", 1).ignores(VIEWED, rename(1), retitle(2));
    await query("SELECT title FROM (SELECT * FROM posts ORDER BY id LIMIT 5) p").ignores(VIEWED);
    await query("SELECT count(*) FROM posts").ignores(VIEWED, retitle(1));
  });

  test("a join along a foreign key depends on the joined rows alone", async () => {
    const post = query(
      `SELECT title, name, ARRAY(SELECT body FROM comments WHERE post_id = p.id ORDER BY id)
       FROM posts p JOIN users u ON u.id = p.author_id WHERE slug = $1`,
      "one",
    );
    await post.ignores(rename(2), "INSERT INTO users VALUES (3)", "INSERT INTO comments VALUES (3, 2, 'more')");
    await post.follows(rename(1), "UPDATE posts SET author_id = 2", rename(2), "UPDATE comments SET post_id = 1");
    await post.ignores(rename(1));
  });

  test("a partitioned table counts as one, also through a partition with other column numbers", async () => {
    const event = await query("SELECT name FROM events WHERE year = $1", 2).follows(
      "INSERT INTO events_2 (year, id, name) VALUES (2, 1, 'a')",
      "UPDATE events SET name = 'b'",
      "UPDATE events SET year = 1",
    );
    await event.ignores("UPDATE events SET name = 'c'");
    await query("SELECT name FROM events_2 WHERE id = 1").follows("UPDATE events SET year = 2");
    await event.ignores("UPDATE events SET extra = 'x'");
  });

  test("a large statement invalidates its own table only", async () => {
    const many = "INSERT INTO comments SELECT n, 1, '' FROM generate_series(10, 2000) n";
    await query("SELECT count(*) FROM comments WHERE post_id = 1").follows(many, "TRUNCATE comments");
    await query("SELECT title FROM posts").ignores(many, "UPDATE comments SET body = 'x'", "DELETE FROM comments");
  });

  test("a large value counts only when it changes", async () => {
    const large = "(SELECT string_agg(md5(random()::text), '') FROM generate_series(1, 2000))";
    const title = await query("SELECT md5(title) FROM posts WHERE id = 1").follows(
      ...[1, 2].map(() => `UPDATE posts SET title = ${large}`),
    );
    await title.ignores(VIEWED);
  });
});

describe("each scan is judged by itself", () => {
  test.for([
    "SELECT title FROM posts WHERE id = 1 OR views = 0 ORDER BY id",
    "SELECT title FROM posts WHERE id = 1 OR slug = 'two' ORDER BY id",
    "SELECT title FROM posts WHERE NOT (id = 1)",
    "SELECT title FROM posts WHERE (id = 1) IS FALSE",
    "SELECT title FROM posts p LEFT JOIN users u ON p.id = 1 AND u.id = p.author_id ORDER BY p.id",
    "SELECT title FROM users u FULL JOIN posts p ON p.id = 1 AND u.id = p.author_id ORDER BY p.id",
    "SELECT b.title FROM posts a JOIN posts b ON b.id > a.id WHERE a.id = 1",
    "SELECT last FROM (SELECT id, max(title) OVER () AS last FROM posts) p WHERE id = 1",
  ])("%s", async (text) => void (await query(text).follows(retitle(2))));

  test("a condition outside of a limit does not narrow what is inside", async () => {
    const first = query("SELECT title FROM (SELECT * FROM posts ORDER BY title LIMIT 1) p WHERE id = 1");
    await first.follows("UPDATE posts SET title = 'A' WHERE id = 2");
  });
});

describe("a parameter means the same key as the row does", () => {
  test.for([
    ["number", "007", "7", true],
    ["number", "+7", "7", true],
    ["number", " 7", "7", false],
    ["token", UUID.toUpperCase(), UUID, true],
    ["token", `{${UUID.replaceAll("-", "")}}`, UUID, true],
    ["code", "phố, 'a'", "phố, ''a''", true],
    ["mood", "glad", "glad", true],
    ["price", "1.0", "1", false],
    ["handle", "AN", "an", false],
    ["blind", "AN", "an", false],
  ])("%s = %j", async ([column, given, stored, isNarrow]) => {
    const thing = await query(`SELECT note FROM things WHERE ${column} = $1`, given).follows(
      `INSERT INTO things (${column}, note) VALUES ('${stored}', 'a')`,
      "UPDATE things SET note = 'b'",
    );
    if (isNarrow) await thing.ignores("INSERT INTO things (note) VALUES ('other')");
  });

  test.for([
    ["number = $1::numeric", "7.0"],
    ["code = $1::integer::text", "007"],
    ["code = $1::varchar(1)", "78"],
    ["code = $1 COLLATE blind", "\uff17"],
  ])("%s", async ([condition, given]) => {
    await query(`SELECT note FROM things WHERE ${condition}`, given).follows(
      "INSERT INTO things (number, code) VALUES (7, '7')",
    );
  });

  test("a column with no equality and an odd name is followed", async () => {
    await query('SELECT "odd name" FROM things').follows(
      `INSERT INTO things ("odd name") VALUES ('{}')`,
      `UPDATE things SET "odd name" = '[]'`,
    );
  });
});

test("old and new keys both count, for a row that arrives, moves, or goes with its parent", async () => {
  const comments = (post) => query("SELECT body FROM comments WHERE post_id = $1 ORDER BY id", post);
  await query("SELECT title FROM posts WHERE id = $1", 9).follows("INSERT INTO posts VALUES (9, 'nine', 1, 'Nine')");
  await comments(1).follows("UPDATE comments SET post_id = 9 WHERE id = 1");
  await comments(1).follows("UPDATE comments SET post_id = 1 WHERE id = 2");
  await comments(9).follows("DELETE FROM users WHERE id = 1");
});

test("what no trigger can follow is not cached, and is logged once", async () => {
  await write(`
    CREATE MATERIALIZED VIEW totals AS SELECT count(*) FROM posts;
    CREATE FOREIGN TABLE lines (line text) SERVER files OPTIONS (filename 'PG_VERSION')`);
  const refusals = {
    "SELECT * FROM totals": /totals is a materialized view/,
    "SELECT * FROM lines": /lines is a foreign table/,
    "SELECT last_value FROM numbers": /numbers is a sequence/,
    "SELECT nextval('numbers')": /nextval\(\) can change/,
    "SELECT * FROM sessions": /sessions is excluded.*: SELECT \* FROM sessions/,
    "SELECT session_count()": /sessions is excluded.*session_count/,
    "SELECT now()": /clock.*SELECT now/,
    "SELECT current_date": /clock.*current_date/,
    "SELECT 'today'::date": /clock.*today/,
    "SELECT is_past()": /clock.*is_past/,
    "SELECT touch()": /touch\(\) writes/,
    "SELECT count(*) FROM pg_class": /own catalogues/,
    "SELECT xmin FROM posts": /system column/,
    "UPDATE comments SET body = body RETURNING id": /not a plain SELECT/,
  };
  for (const [text, reason] of Object.entries(refusals)) await query(text).isRefused(reason);
  const other = trackedPostgres(database.url.replace(/\w+$/, "template1"));
  await cached(() => other`SELECT 1`).isRefused(/another database/);
  await write("DROP MATERIALIZED VIEW totals; DROP FOREIGN TABLE lines");
});

describe("a migration drops what was learned", () => {
  test("of a view", async () => {
    await write("CREATE VIEW latest AS SELECT 'none' AS text");
    const latest = await query("SELECT text FROM latest").follows(
      "CREATE OR REPLACE VIEW latest AS SELECT 'still none' AS text",
      "CREATE OR REPLACE VIEW latest AS SELECT title AS text FROM posts WHERE id = 1",
      "CREATE OR REPLACE VIEW latest AS SELECT name AS text FROM users WHERE id = 1",
    );
    await latest.follows(rename(1));
  });

  test("of a policy", async () => {
    const reader = trackedPostgres(database.url, { connection: { role: "reader" } });
    await cached(() => reader`SELECT id FROM comments ORDER BY id`).follows(
      "ALTER TABLE comments ENABLE ROW LEVEL SECURITY; CREATE POLICY named ON comments USING (name_of(id) = 'An')",
      rename(1),
    );
    await write("DROP POLICY named ON comments; ALTER TABLE comments DISABLE ROW LEVEL SECURITY");
  });

  test("of an index, which makes its column a key", async () => {
    await write("CREATE INDEX ON comments (body)");
    await eventually(async () =>
      expect(String(await tagsOf("SELECT id FROM comments WHERE body = 'a'"))).toMatch(/:body=/),
    );
    const comment = await query("SELECT id FROM comments WHERE body = 'a'").follows(
      "INSERT INTO comments VALUES (7, 1, 'a')",
    );
    await comment.ignores("INSERT INTO comments VALUES (8, 1, 'b')");
  });

  test("of columns, and a write never fails meanwhile", async () => {
    await query("SELECT * FROM comments WHERE id = 1").follows(
      "ALTER TABLE comments ADD score integer",
      "UPDATE comments SET score = 1",
      "ALTER TABLE comments RENAME post_id TO post",
      "UPDATE comments SET post = 2",
      "ALTER TABLE comments RENAME post TO post_id; ALTER TABLE comments DROP score",
    );
  });

  test("a table that is new, or made again, gets its triggers when it is first read", async () => {
    for (const _ of [1, 2]) {
      await write("DROP TABLE IF EXISTS tags; CREATE TABLE tags (name text PRIMARY KEY)");
      await query("SELECT name FROM tags").follows("INSERT INTO tags VALUES ('a')");
    }
    expect(await checkTriggers(database.url, CONFIG)).toBeNull();
  });
});

test("the search path decides which table a name stands for, also when a transaction sets it", async () => {
  await write("CREATE SCHEMA tenant; CREATE TABLE tenant.users AS SELECT * FROM users");
  const own = trackedPostgres(database.url, { connection: { search_path: "tenant" } });
  const inTenant = "UPDATE tenant.users SET name = name || '?'";
  await cached(() => sql`SELECT name FROM users WHERE id = 1`).follows(rename(1));
  await cached(() => own`SELECT name FROM users WHERE id = 1`).follows(inTenant);
  const switching = () =>
    sql.begin((tx) => [tx`SET LOCAL search_path = tenant`, tx`SELECT name FROM users WHERE id = 1`]);
  await cached(switching).follows(inTenant);
});

test("no value can be read or guessed from a tag", async () => {
  const find = () => tagsOf("SELECT id FROM users WHERE email = $1", "an@example.com");
  const [key] = (await find()).filter((tag) => tag.includes(":email="));
  expect(key).toMatch(/^sql#users:email=[0-9a-f]{12}\/\+$/);
  expect(edgeTag(key)).toMatch(/^~[0-9a-f]{20}$/);
  await database.run("UPDATE cho_pho_cache.tracking SET secret = 'another'");
  await install(database.url, CONFIG);
  await cache.settle();
  expect(await find()).not.toContain(key);
});

test("edges are purged only of the kinds of tag that some query has had, under a granted role too", async () => {
  await tagsOf("SELECT title FROM posts WHERE id = 1");
  const tags = ["sql#posts:id=abc/title", "sql#posts:slug=abc/views", "sql#visits", "own"];
  await grant(database.url, "reader");
  const purged = await database.sql.begin(async (tx) => {
    await tx`SET LOCAL ROLE reader`;
    const [{ id }] = await tx`INSERT INTO cho_pho_cache.outbox (tags) VALUES (${tags}) RETURNING id`;
    await tx`SELECT cho_pho_cache.retire('', ARRAY[pg_current_xact_id()], ARRAY[${id}::uuid], '{edge}')`;
    return tx`DELETE FROM cho_pho_cache.purge_queue WHERE edge = 'edge' RETURNING tags`;
  });
  expect(purged.flatMap((row) => row.tags).sort()).toEqual(["own", "sql#posts:id=abc/title"]);
});

test("tags are bounded, whatever the number of keys or of queries", async () => {
  const any = "SELECT title FROM posts WHERE id = ANY($1)";
  expect((await tagsOf(any, range(10_000))).length).toBeLessThan(10);
  await query(any, range(10_000)).follows(retitle(2));
  const list = query(
    `SELECT title FROM posts WHERE id IN (${range(150).map((n) => `$${n}`)})`,
    ...range(150).map((n) => n + 1),
  );
  await (await list.follows(retitle(2))).ignores(retitle(1));

  const inTurn = () =>
    Promise.all(range(12).map((n) => sql.unsafe(any, [range(200).map((id) => id + 200 * (12 - n))])));
  expect((await collect([...shared.trackers][0], inTurn))[1].length).toBeLessThan(1010);
  await cached(inTurn).follows(retitle(2));
});

test("of a flood of query texts, only the latest 2,000 are remembered", async () => {
  const queries = new Queries(database.sql, { info() {}, warn() {} }, new LRUCache({ max: 1 }));
  const learn = (n) => queries.learn({ pieces: [`DELETE ${n}`], effect: "write", types: [] }, []);
  const [oldest, kept] = [learn(0), learn(1)];
  await Promise.all(range(1999).map((n) => learn(n + 2)));
  expect(learn(1)).toBe(kept);
  const again = learn(0);
  expect(again).not.toBe(oldest);
  await again;
});
