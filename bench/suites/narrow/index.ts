// How narrow derived tags are, and what they cost. Every way of caching sees the same reads and writes in the same
// order, so the counts do not depend on the machine.
import { isDeepStrictEqual } from "node:util";
import { Cache, type Family, type FamilyOptions, track } from "@cho-pho/cache";
import { install } from "@cho-pho/cache/postgres";
import { drizzle } from "drizzle-orm/postgres-js";
import postgres from "postgres";
import { startStores } from "@/learn/lab/rig/stores";
import { type Defer, withCleanUp } from "@/lib/system/clean-up";
import { median, table, whole } from "../../report";
import { BLOG } from "./blog";
import { DrizzleStore } from "./drizzle-store";
import { SHOP } from "./shop";
import type { Db, Read, Workload } from "./workload";

const WRITES = 400;
const READS_A_WRITE = 20;
const TIMED_MISSES = 1000;
const TIMED_HITS = 100_000;
const FIRST_NEW_ID = 1_000_000;
const DAY_MS = 86_400_000;

interface Rig {
  cache: Cache;
  plain: Db;
  /** A client of its own, which is tracked from the first call. */
  tracked(): Db;
  connect(): postgres.Sql;
}

async function startRig(defer: Defer): Promise<Rig> {
  const { DATABASE_URL, REDIS_URL } = (await startStores(defer)).env;
  function connect(): postgres.Sql {
    const sql = postgres(DATABASE_URL);
    defer(() => sql.end({ timeout: 1 }));
    return sql;
  }
  await connect().unsafe(`${BLOG.schema} ${SHOP.schema} ANALYZE`);
  const rules = Object.entries({ ...BLOG.rules, ...SHOP.rules });
  const tables = Object.fromEntries(rules.map(([name, own]) => [name, [...own, { tags: [`table:${name}`] }]]));
  await install(DATABASE_URL, { tables, exclude: [] });
  const tuning = { ttlMs: DAY_MS, earlyRefresh: 0, loadTimeoutMs: DAY_MS };
  const cache = new Cache({ redis: REDIS_URL, database: DATABASE_URL, purge: {}, ...tuning });
  defer(() => cache.close());
  await cache.ready();
  await cache.settle();
  return { cache, connect, plain: drizzle(connect()), tracked: () => drizzle(track(connect())) };
}

let families = 0;

function familyOf(
  cache: Cache,
  load: (id: number) => PromiseLike<unknown>,
  tags?: FamilyOptions<number, never>["tags"],
) {
  const name = `read-${++families}`;
  return cache.family({
    ...{ version: 1, key: (id: number) => `${name}:${id}`, tags },
    load: async ([id = 0]) => new Map([[id, (await load(id)) as never]]),
  }) as Family<number, unknown>;
}

function seededRandom(): () => number {
  let state = 1;
  return () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return state / 2 ** 32;
  };
}

async function countLoads(
  { cache, plain, tracked, connect }: Rig,
  { name, reads, writes }: Workload,
): Promise<object[]> {
  const random = seededRandom();
  /** Zipf's law: an id is read in inverse proportion to its rank. */
  const pick = (ids: number): number => Math.floor((ids + 1) ** random());
  function choose<T extends { weight: number }>(items: T[]): T {
    const lots = items.flatMap((item) => Array<T>(item.weight).fill(item));
    return lots[Math.floor(random() * lots.length)] as T;
  }

  function byFamilies(way: string, db: Db, tagsOf?: (read: Read) => FamilyOptions<number, never>["tags"]) {
    const counts = { loads: 0 };
    const load = (read: Read) => (id: number) => {
      counts.loads++;
      return read.query(db, id);
    };
    const own = new Map(reads.map((read) => [read, familyOf(cache, load(read), tagsOf?.(read))]));
    return { way, counts, stale: 0, get: async (read: Read, id: number) => own.get(read)?.get(id) };
  }

  const store = new DrizzleStore();
  const app = drizzle(connect(), { cache: store });
  const ways = [
    byFamilies("Derived tags", tracked()),
    byFamilies("The best hand-written tags", plain, (read) => (id, rows) => read.tags(id, rows ?? [])),
    byFamilies("One tag a table", plain, (read) => () => read.tables.map((each) => `table:${each}`)),
    {
      way: "Drizzle's `$withCache`",
      counts: store,
      stale: 0,
      get: (read: Read, id: number) => read.query(app, id).$withCache(),
    },
  ];

  for (let serial = FIRST_NEW_ID; serial < FIRST_NEW_ID + WRITES; serial++) {
    const { run, isForeign } = choose(writes);
    await cache.write(() => run(isForeign ? plain : app, pick, serial));
    for (let n = 0; n < READS_A_WRITE; n++) {
      const read = choose(reads);
      const id = pick(read.ids);
      const fresh = await read.query(plain, id);
      for (const way of ways) if (!isDeepStrictEqual(await way.get(read, id), fresh)) way.stale++;
    }
  }
  return ways.map(({ way, counts: { loads }, stale }) => ({
    [`${whole(WRITES * READS_A_WRITE)} reads and ${WRITES} writes`]: `${name}: ${way}`,
    "hit ratio": (1 - loads / (WRITES * READS_A_WRITE)).toFixed(3),
    loads: whole(loads),
    "stale answers": whole(stale),
  }));
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Microseconds for a hit and for a miss of one read. The two clients take turns. */
async function timeRead({ cache, plain, tracked }: Rig, name: string, read: Read): Promise<object[]> {
  const both = [plain, tracked()].map((db) => ({
    family: familyOf(cache, (n) => read.query(db, 1 + (n % read.ids))),
    misses: [] as number[],
    hits: [] as number[],
  }));
  for (let n = 0; n < TIMED_MISSES; n++)
    for (const { family, misses } of both) misses.push(await timed(() => family.get(n)));
  const round = 1000;
  for (let n = 0; n < TIMED_HITS; n += round) {
    for (const { family, hits } of both) {
      const inTurn = async (): Promise<void> => {
        for (let hit = 0; hit < round; hit++) await family.get(hit % TIMED_MISSES);
      };
      hits.push((await timed(inTurn)) / round);
    }
    // Lets the relay poll, or the cache's trust would run out.
    await cache.settle();
  }
  return (["hits", "misses"] as const).map((kind) => {
    const [without, withTrack] = both.map((each) => median(each[kind]) * 1000) as [number, number];
    return {
      median: `${kind === "hits" ? "A hit" : "A miss"}, ${name}`,
      untracked: `${without.toFixed(1)} µs`,
      tracked: `${withTrack.toFixed(1)} µs`,
      ratio: (withTrack / without).toFixed(2),
    };
  });
}

export const measureNarrow = (): Promise<void> =>
  withCleanUp(async (defer) => {
    const rig = await startRig(defer);
    console.log(`\n${table([...(await countLoads(rig, BLOG)), ...(await countLoads(rig, SHOP))])}`);
    const [joined, byKey] = SHOP.reads as [Read, Read];
    console.log(
      `\n${table([...(await timeRead(rig, "by key", byKey)), ...(await timeRead(rig, "with a join", joined))])}`,
    );
  });
