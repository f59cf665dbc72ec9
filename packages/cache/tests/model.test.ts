import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { REDIS_OPTIONS, TRUST_MS } from "../src/index.ts";
import { install } from "../src/postgres/index.ts";
import { fresh, keysOf, openCache, range, usePostgres, useRedis } from "./harness.ts";
import { startLink } from "./servers.ts";

const [redis, { url, sql, run }] = await Promise.all([useRedis(), usePostgres()]);
await run(`
  CREATE TABLE groups (id int PRIMARY KEY, version int);
  CREATE TABLE things (id int PRIMARY KEY, version int, group_id int);
  INSERT INTO groups VALUES (1, 0), (2, 0);
  INSERT INTO things VALUES (1, 0, 1), (2, 0, 1), (3, 0, 2)`);
const rulesFor = (thing) => ({ tables: { things: { tags: [`${thing}:{id}`] }, groups: { tags: ["group:{id}"] } } });
await install(url, rulesFor("thing"));

/** Raises every group's version without firing a trigger. The default of a new column rewrites no row. */
const migrate = (version) =>
  run(
    `ALTER TABLE groups ADD next int DEFAULT ${version}; ALTER TABLE groups DROP version; ALTER TABLE groups RENAME next TO version`,
  );

const WEIGHTS = {
  read: 160,
  "finish oldest": 60,
  "finish newest": 50,
  "fail a load": 4,
  "change thing": 25,
  "change group": 25,
  "move thing": 10,
  "evict value": 15,
  "new process": 1,
  fault: 2,
  migrate: 1,
  install: 2,
  "fall idle": 2,
};
const FAULTS = ["evict feed", "forget scripts", "drop connections", "cut from Redis", "cut from PostgreSQL", "freeze"];

const STEP = fc.record({
  kind: fc.oneof(...Object.entries(WEIGHTS).map(([kind, weight]) => ({ arbitrary: fc.constant(kind), weight }))),
  process: fc.nat(3),
  id: fc.constantFrom(...range(3)),
});

/**
 * Four processes read things that each belong to a group, whose tag is known only after the load. Loads stall and
 * finish out of order. Whatever else happens, a read may not return less than what was reported written when it began.
 * With a database, the third process is another build with other rules, and the fourth is another app.
 */
test.each([
  ["a database", url, 1],
  ["Redis alone", null, 3],
])("no interleaving of reads, writes, evictions and faults gives a stale value, with %s", async (_, database, seed) => {
  const namespace = `model-${seed}`;
  const stalled = [];
  let stalling = true;

  async function startProcess(at) {
    const [memoryBytes, tag] = [at === 1 ? 0 : 1e6, database && at > 1 ? `thing-${at}` : "thing"];
    const links = { redis: await startLink(redis.url), database: await startLink(url) };
    onTestFinished(() => Object.values(links).forEach((link) => void link.close()));
    const own = database && { config: rulesFor(tag), namespace: at === 3 ? `${namespace}-other` : namespace };
    const options = {
      namespace,
      database: database && links.database.url,
      memoryBytes,
      concurrency: 100,
      waitMs: 300,
      idleMs: 100,
      ...own,
    };
    const cache = await openCache(links.redis.url, options, REDIS_OPTIONS);
    const things = cache.family({
      version: 1,
      frozen: true,
      key: (id) => `${tag}:${id}`,
      tags: (_, thing) => [`group:${thing.group}`],
      async load(ids) {
        const rows = await sql`
          SELECT t.id, t.version, g.id AS group, g.version AS "groupVersion"
          FROM things t JOIN groups g ON g.id = group_id WHERE t.id = ANY(${ids})`;
        if (stalling) await new Promise((finish, fail) => stalled.push({ finish, fail }));
        return new Map(rows.map((row) => [row.id, row]));
      },
    });
    return { cache, things, links };
  }

  const processes = await Promise.all([0, 1, 2, 3].map(startProcess));
  const reported = {};
  const reads = [];
  const faults = [];
  const counts = { hit: 0, miss: 0, unconfirmed: 0, failed: 0, idle: 0 };
  const stale = [];

  function read({ things }, id) {
    const floor = { ...reported };
    const check = ({ values: [thing], source }) => {
      counts[source]++;
      const isStale = thing.version < floor[`thing:${id}`] || thing.groupVersion < floor[`group:${thing.group}`];
      if (isStale && source !== "unconfirmed") stale.push({ thing, floor, source });
    };
    const values = things.fromMemory([id]);
    const answer = values ? Promise.resolve({ values, source: "hit" }) : things.getMany([id]);
    reads.push(answer.then(check, () => counts.failed++));
  }

  /** A writer waits only for its own namespace. */
  const settle = () => Promise.all([processes[0].cache.settle(), processes[3].cache.settle()]);

  async function write({ cache }, tag, statement) {
    const [{ version }] = await statement;
    await (database ? settle() : cache.invalidate([tag]));
    reported[tag] = version;
  }

  async function injectFault(name, { links }) {
    if (name === "evict feed") await redis.admin.del(`${namespace}:feed`);
    if (name === "forget scripts") await redis.admin.script("FLUSH");
    if (name === "drop connections") await redis.admin.client("KILL", "TYPE", "normal");
    const cut =
      { "cut from Redis": [links.redis], "cut from PostgreSQL": [links.database], freeze: Object.values(links) }[
        name
      ] ?? [];
    for (const link of cut) link.cut();
    faults.push(sleep(1200).then(() => cut.forEach((link) => void link.mend())));
  }

  for (const { kind, process, id } of fc.sample(STEP, { seed, numRuns: 1500, unbiased: true })) {
    const actor = processes[process];
    const group = (id % 2) + 1;
    const changeThing = (moves) =>
      sql`UPDATE things SET version = version + 1, group_id = ${moves ? sql`3 - group_id` : sql`group_id`} WHERE id = ${id} RETURNING version`;
    if (kind === "read") read(actor, id);
    if (kind === "finish oldest") stalled.shift()?.finish();
    if (kind === "finish newest") stalled.pop()?.finish();
    if (kind === "fail a load") stalled.pop()?.fail(new Error("failed"));
    // The first process is never cut off, because an invalidation that cannot be recorded promises nothing.
    if (kind === "change thing" || kind === "move thing")
      await write(processes[0], `thing:${id}`, changeThing(kind === "move thing"));
    if (kind === "change group")
      await write(
        processes[0],
        `group:${group}`,
        sql`UPDATE groups SET version = version + 1 WHERE id = ${group} RETURNING version`,
      );
    if (kind === "migrate" && database) {
      const [{ version }] = await sql`SELECT max(version) + 1 AS version FROM groups`;
      await migrate(version);
      await settle();
      Object.assign(reported, { "group:1": version, "group:2": version });
    }
    if (kind === "install" && database) await install(url, rulesFor(["thing", "thing-2", "unused"][id - 1]));
    if (kind === "fall idle") {
      // The change is one that nobody waits for, and the first read after it has to wake the process.
      await sleep(250);
      counts.idle += processes.filter(({ cache }) => cache.status.idle).length;
      const [{ version }] = await changeThing(false);
      await (database ? sleep(TRUST_MS) : processes[0].cache.invalidate([`thing:${id}`]));
      reported[`thing:${id}`] = version;
    }
    if (kind === "evict value")
      for (const key of await keysOf(redis.admin, namespace, `thing:${id}`)) await redis.admin.del(key);
    if (kind === "new process") processes[process] = await startProcess(process);
    if (kind === "fault") await injectFault(FAULTS[faults.length % FAULTS.length], processes[(process % 2) + 1]);
    // Every process is asked straight after a write, when a lost invalidation shows best.
    if (/^(change|migrate|fall)/.test(kind)) for (const each of processes) read(each, id);
    await sql`SELECT`;
  }

  stalling = false;
  for (const load of stalled.toReversed()) load.finish();
  await Promise.all([...reads, ...faults]);
  await Promise.all(processes.map(({ cache }) => fresh(cache)));
  for (const each of processes) for (const id of range(3)) read(each, id);
  await Promise.all(reads);

  expect(stale).toEqual([]);
  expect(faults.length).toBeGreaterThanOrEqual(FAULTS.length);
  expect(counts.idle).toBeGreaterThan(0);
  expect(counts.hit).toBeGreaterThan(30);
});
