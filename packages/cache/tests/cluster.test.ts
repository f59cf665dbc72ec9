import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { afterAll, expect, test } from "vitest";
import { REDIS_OPTIONS } from "../src/index.ts";
import { fresh, keysOf, newCache, openCache, range, Source } from "./harness.ts";
import { eventually, removeDir, startRedisCluster, tempDir } from "./servers.ts";

const JITI = fileURLToPath(new URL("jiti-cli.mjs", import.meta.resolve("jiti")));
const CLI = fileURLToPath(new URL("../src/cli.ts", import.meta.url));

const dir = tempDir();
const cluster = await startRedisCluster(dir);
afterAll(() => cluster.stop().then(() => removeDir(dir)));
// Redis hashes keys with a CRC, which can spread consecutive numbers unevenly.
const ids = range(300).map((n) => n ** 5);

async function setUp(namespace, redisOptions) {
  const source = new Source();
  // A command that times out may leave a lease behind, which must then end well within the test.
  const options = { namespace, memoryBytes: 0, ...(redisOptions && { leaseMs: 3000 }) };
  const [writer, reader] = await Promise.all([0, 1].map(() => openCache(cluster.url, options, redisOptions)));
  const family = source.family(reader, { tags: () => ["all"] });
  const read = async () => {
    const { values, source } = await family.getMany(ids);
    return [...new Set(values), source];
  };
  /** No read may give another value on the way to a hit. */
  async function expectCached(value) {
    const seen = new Set();
    await eventually(async () => {
      const answer = await read();
      for (const each of answer.slice(0, -1)) seen.add(each);
      expect(answer.at(-1)).toBe("hit");
    });
    expect([...seen]).toEqual([value]);
  }
  await expectCached(1);
  return { source, writer, reader, read, expectCached };
}

test("values spread over every master, and one invalidation reaches them all", async () => {
  const { source, writer, read } = await setUp("spread");
  for (const { admin } of await cluster.masters()) expect(await admin.dbsize()).toBeGreaterThan(20);
  expect(source.loads.flatMap((load) => load.ids)).toHaveLength(300);
  source.value = 2;
  await writer.invalidate(["all"]);
  expect(await read()).toEqual([2, "miss"]);
  expect(await read()).toEqual([2, "hit"]);
});

test("a node behind a plain redis:// URL stops the cache and fails the check, and both say what to write", async () => {
  const { url } = cluster.nodes[0].server;
  const cache = newCache(url);
  const advice = /redis\+cluster:/;
  await expect(cache.ready()).rejects.toThrow(advice);
  await expect(new Source().family(cache).get(1)).rejects.toThrow(advice);
  const check = spawnSync(process.execPath, [JITI, CLI, "check"], {
    cwd: dir,
    env: { REDIS_URL: url },
    encoding: "utf8",
  });
  expect(check).toMatchObject({ status: 1, stdout: expect.stringMatching(advice) });
});

test("slots can move, the feed's included", async () => {
  const { source, writer, expectCached } = await setUp("moving", REDIS_OPTIONS);
  const values = await keysOf((await cluster.masters())[0].admin, "moving", "thing:*");
  for (const keys of [values.slice(0, 20), ["moving:feed"]]) {
    source.value++;
    await Promise.all([cluster.reshard(keys), writer.invalidate(["all"])]);
    await expectCached(source.value);
  }
});

test("a shard can fail over, to a replica that missed an invalidation", async () => {
  const { source, writer, reader } = await setUp("failover", REDIS_OPTIONS);
  const master = await cluster.owner("failover:feed");
  await master.admin.wait(1, 5000);
  const snapshot = await master.admin.dumpBuffer("failover:feed");
  source.value = 2;
  await writer.invalidate(["all"]);
  await Promise.all([writer.close(), reader.close()]);
  await master.admin.restore("failover:feed", 0, snapshot, "REPLACE");
  await master.admin.wait(1, 5000);

  const bystander = await setUp("bystander", REDIS_OPTIONS);
  await cluster.failOver(master);
  const latecomer = await openCache(cluster.url, { namespace: "failover" });
  expect(new Set((await source.family(latecomer).getMany(ids)).values)).toEqual(new Set([2]));
  await fresh(bystander.reader);
  await bystander.expectCached(1);
});
