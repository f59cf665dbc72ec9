import { randomUUID } from "node:crypto";
import pg from "pg";
import postgres from "postgres";
import postgres3 from "postgres3";
import { afterAll, expect, onTestFinished } from "vitest";
import { Cache, connectRedis, track } from "../../src/index.ts";
import { install } from "../../src/postgres/index.ts";
import { PATIENT, PATIENT_REDIS, usePostgres, useRedis } from "../harness.ts";
import { eventually } from "../servers.ts";

export const BLOG = `
  CREATE TABLE users (id integer PRIMARY KEY, name text, email text UNIQUE, seen integer DEFAULT 0);
  CREATE TABLE posts (
    id integer PRIMARY KEY, slug text UNIQUE, author_id integer REFERENCES users ON DELETE CASCADE,
    title text, views integer DEFAULT 0
  );
  CREATE TABLE comments (id integer PRIMARY KEY, post_id integer REFERENCES posts ON DELETE CASCADE, body text);`;

export const BLOG_ROWS = `
  DELETE FROM users;
  INSERT INTO users VALUES (1, 'An', 'an@example.com'), (2, 'Binh', 'binh@example.com');
  INSERT INTO posts VALUES (1, 'one', 1, 'One'), (2, 'two', 2, 'Two');
  INSERT INTO comments VALUES (1, 1, 'first'), (2, 2, 'second');`;

export function trackedPostgres(url, options = {}, driver = postgres) {
  const sql = track(driver(url, { onnotice() {}, ...options }));
  onTestFinished(() => sql.end({ timeout: 1 }));
  return sql;
}

export function trackedPool(url, options = {}) {
  const pool = track(new pg.Pool({ connectionString: url, ...options }));
  onTestFinished(() => pool.end());
  return pool;
}

const overPostgresJs = (driver) => (url, options) => {
  const sql = trackedPostgres(url, options, driver);
  const over = (own) => async (text, values) => [...(await own.unsafe(text, values))];
  return { query: over(sql), transaction: (mode, work) => sql.begin(mode, (own) => work(over(own))) };
};

/** Each driver as `query(text, values)`, which gives rows, and `transaction(mode, work)`, whose work gets a `query`. */
export const DRIVERS = {
  "postgres.js 4": overPostgresJs(postgres),
  "postgres.js 3": overPostgresJs(postgres3),
  "node-postgres": (url, options) => {
    const pool = trackedPool(url, options);
    const over = (own) => async (text, values) => (await own.query(text, values)).rows;
    async function transaction(mode, work) {
      const client = await pool.connect();
      try {
        await client.query(`BEGIN ${mode}`);
        const result = await work(over(client));
        await client.query("COMMIT");
        return result;
      } catch (error) {
        await client.query("ROLLBACK");
        throw error;
      } finally {
        client.release();
      }
    }
    return { query: over(pool), transaction };
  },
};

/** A database with this schema and no rules, and one cache over it, for the calling file. */
export async function useTracking(schema, config?) {
  const [database, redis] = await Promise.all([usePostgres(), useRedis()]);
  await database.run(schema);
  await install(database.url, config);
  const warnings = [];
  const log = { info() {}, warn: ({ err }, message) => warnings.push(err ? `${message}: ${err.message}` : message) };
  const client = connectRedis(redis.url, PATIENT_REDIS);
  const cache = new Cache(client, { database: database.url, log, earlyRefresh: 0, ...PATIENT });
  afterAll(() => cache.close().then(() => client.disconnect()));
  await eventually(() => expect(cache.status.fresh, String(warnings)).toBe(true));
  const write = (text) => cache.write(() => database.run(text));

  /** One cached value, with what can be asserted of it. */
  function cached(load) {
    const key = randomUUID();
    const plain = async () => JSON.parse(JSON.stringify((await load()) ?? "nothing"));
    const family = cache.family({ version: 1, key: () => key, load: async () => new Map([[1, await plain()]]) });
    const read = () => family.getMany([1]);
    const value = {
      read,
      get: () => family.get(1),
      /** Waits until it is a hit. */
      async warm() {
        await eventually(async () => expect((await read()).source, warnings.at(-1)).toBe("hit"));
        return value.get();
      },
      /** Each write changes the answer, and the cache shows that. */
      async follows(...writes) {
        for (const text of writes) {
          const before = await value.warm();
          await write(text);
          const after = await value.get();
          expect(after, text).toEqual(await plain());
          expect(after, text).not.toEqual(before);
        }
        return value;
      },
      /** No write costs it its place. */
      async ignores(...writes) {
        for (const text of writes) {
          await value.warm();
          await write(text);
          expect((await read()).source, text).toBe("hit");
        }
        return value;
      },
      async isRefused(reason) {
        for (const _ of [1, 2, 3]) expect((await read()).source).toBe("miss");
        await eventually(() => expect(warnings.filter((line) => reason.test(line))).toHaveLength(1));
      },
    };
    return value;
  }

  return { database, redis, cache, warnings, write, cached };
}
