import pg from "pg";
import postgres from "postgres";
import postgres3 from "postgres3";
import { expect, onTestFinished, test } from "vitest";
import { track } from "../../src/index.ts";
import { install, uninstall } from "../../src/postgres/index.ts";
import { openCache, range, usePostgres, useRedis } from "../harness.ts";
import { Generator } from "./generate.ts";

const [database, redis] = await Promise.all([usePostgres(), useRedis()]);

/** `SEEDS=100-300` tries more. */
const [first, last] = (process.env.SEEDS ?? "0-2").split("-").map(Number);
const seeds = range(last - first + 1).map((n) => first + n - 1);
const [QUERIES, WRITES] = [120, 30];

/** Each gives a query's rows as lists, and a way to end. */
const DRIVERS = [postgres, postgres3, undefined].map((driver) => (wrap) => {
  if (driver) {
    const sql = wrap(driver(database.url, { max: 2 }));
    return [({ text, parameters }) => sql.unsafe(text, parameters).values(), () => sql.end()];
  }
  const pool = wrap(new pg.Pool({ connectionString: database.url, max: 2 }));
  const run = async ({ text, parameters }) => (await pool.query({ text, rowMode: "array" }, parameters)).rows;
  return [run, () => pool.end()];
});

const inOrder = (rows) => rows.map((row) => JSON.stringify(row)).sort();

test.for(seeds)("every cached answer equals a fresh one, under seed %i", async (seed) => {
  const random = new Generator(seed);
  await uninstall(database.url);
  await database.run(`DROP SCHEMA public CASCADE; CREATE SCHEMA public; CREATE EXTENSION citext; ${random.schema()}`);
  const write = (text) => database.run(text).catch((error) => expect(error.code).toMatch(/^(23|21|27)/));
  for (const n of range(45)) await write(random.insert(`t${n % 3}`));
  await install(database.url);

  const [[tracked, endTracked], [plain, endPlain]] = [track, (client) => client].map(DRIVERS[seed % 3]);
  onTestFinished(() => Promise.all([endTracked(), endPlain()]));
  const queries = [];
  while (queries.length < QUERIES) {
    const query = random.query();
    if (await plain(query).then(Boolean, () => false)) queries.push(query);
  }
  const cache = await openCache(redis.url, { database: database.url, earlyRefresh: 0 });
  const answers = cache.family({
    version: 1,
    batchSize: 1,
    key: (at) => `answer:${at}`,
    load: async ([at]) => new Map([[at, inOrder(await tracked(queries[at]))]]),
  });

  const counts = { hit: 0, miss: 0, changed: 0 };
  let [previous, lastWrite] = [[], "nothing"];
  for (const _ of range(WRITES)) {
    const fresh = (await Promise.all(queries.map(plain))).map(inOrder);
    const reads = await Promise.all(queries.map((_, at) => answers.getMany([at])));
    for (const [at, { values, source }] of reads.entries()) {
      expect(values[0], `${JSON.stringify(queries[at])} after ${lastWrite}`).toEqual(fresh[at]);
      counts[source]++;
      if (previous[at] && String(previous[at]) !== String(fresh[at])) counts.changed++;
    }
    [previous, lastWrite] = [fresh, random.write()];
    await cache.write(() => write(lastWrite));
  }
  if (process.env.SEEDS) console.log(seed, counts);
  // A cache that kept nothing, or writes that changed nothing, would pass too.
  expect(counts.hit).toBeGreaterThan(counts.miss);
  expect(counts.changed).toBeGreaterThan(10);
});
