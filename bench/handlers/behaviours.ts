import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { startInstance, startVarnish } from "@/bench/example/apps";
import { withCleanUp } from "@/lib/system/clean-up";
import { freePort } from "@/lib/system/ports";
import { median, ms } from "../report";
import { type Contender, read, timeUntil, warm } from "./contenders";

/** A change that has not shown by then counts as not followed, and a read that has not ended counts as hanging. */
const PATIENCE_MS = 3000;
const SQL_CHANGES = 20;
const OUTAGE_MS = 3000;
const NO_REDIS = "uses no Redis";

/** One handler on three instances behind Varnish. Each method is one row of the table, and gives its cell. */
class Trial {
  constructor(
    private readonly contender: Contender,
    private readonly instances: string[],
  ) {}

  async concurrentMisses(): Promise<string> {
    const { source } = this.contender;
    source.holds.set("crowd", sleep(1500));
    await Promise.all(this.#urls("crowd").flatMap((url) => Array.from({ length: 20 }, () => read(url))));
    return String(source.loads("crowd"));
  }

  async reach(): Promise<string> {
    await this.#warm("reach");
    await this.#change("reach");
    await sleep(500);
    return `${3 - (await this.#countOld("reach"))} of 3 instances`;
  }

  /** One instance has read the old value, and ends its load after another has invalidated it. */
  async slowReader(): Promise<string> {
    const { source } = this.contender;
    let release = (): void => {};
    source.holds.set("slow", new Promise<void>((resolve) => (release = resolve)));
    const slow = read(`${this.instances[1]}/api/posts/slow`);
    await timeUntil(() => source.loads("slow"), 30_000);
    await this.#change("slow");
    await sleep(250);
    release();
    await slow;
    await sleep(250);
    return (await this.#countOld("slow")) > 0 ? "yes" : "no";
  }

  /** From the commit until all three show the change. The pauses differ, so that commits fall anywhere between two polls. */
  async plainSql(): Promise<string> {
    const { sql } = this.contender;
    const timings: number[] = [];
    await this.#warm("row");
    for (let change = 0; change < SQL_CHANGES; change++) {
      const isNew = change % 2 === 0;
      await sleep(200 + Math.random() * 100);
      await sql`UPDATE posts SET title = ${isNew ? "new" : "old"}`;
      const took = await timeUntil(async () => (await this.#countOld("row")) === (isNew ? 0 : 3), PATIENCE_MS);
      if (took === undefined) break;
      timings.push(took);
    }
    await sql`UPDATE posts SET title = 'old'`;
    return timings.length < SQL_CHANGES ? "no" : `yes, in ${ms(median(timings))}`;
  }

  async purge(): Promise<string> {
    const url = `${this.contender.env.PURGE_URLS}/posts/edge`;
    const isHit = async () => (await fetch(url, { method: "HEAD" })).headers.get("cache-status") === "varnish; hit";
    if ((await timeUntil(isHit, PATIENCE_MS)) === undefined) return "its page is not cached there";
    await this.#change("edge");
    const took = await timeUntil(async () => (await read(url)).includes("<h1>new</h1>"), PATIENCE_MS);
    return took === undefined ? "no" : `yes, in ${ms(took)}`;
  }

  /** The slower of two reads: a value that is cached, and one that is not. */
  async frozenRedis(): Promise<string> {
    const { redis } = this.contender;
    if (!redis) return NO_REDIS;
    await this.#warm("frozen");
    process.kill(redis.pid, "SIGSTOP");
    try {
      const startedAt = performance.now();
      await Promise.all(["frozen", "unseen"].map((id) => read(`${this.instances[0]}/api/posts/${id}`, PATIENCE_MS)));
      return `answers in ${ms(performance.now() - startedAt)}`;
    } catch (error) {
      return (error as Error).name === "TimeoutError" ? `no answer in ${PATIENCE_MS / 1000} s` : "fails";
    } finally {
      process.kill(redis.pid, "SIGCONT");
    }
  }

  /** Redis moves to another port and back. It keeps its data, so a restart cannot hide a lost invalidation. */
  async absentRedis(): Promise<string> {
    const { redis } = this.contender;
    if (!redis) return NO_REDIS;
    await this.#warm("away");
    await redis.client.config("SET", "port", await freePort());
    for (const type of ["normal", "pubsub"]) await redis.client.call("CLIENT", "KILL", "TYPE", type);
    await sleep(250);
    const wasAccepted = this.#change("away").catch(() => false);
    await sleep(OUTAGE_MS);
    await redis.client.config("SET", "port", redis.port);
    // An instance that has not reconnected loads everything, which would look like a kept invalidation.
    if (!(await warm(this.contender, this.#urls("back")))) return "does not cache again";
    const took = await timeUntil(async () => (await this.#countOld("away")) === 0, PATIENCE_MS);
    if (took !== undefined) return "kept";
    return (await wasAccepted) ? "lost in silence" : "lost, with an error";
  }

  #urls(id: string): string[] {
    return this.instances.map((instance) => `${instance}/api/posts/${id}`);
  }

  async #warm(id: string): Promise<void> {
    assert(await warm(this.contender, this.#urls(id)), `${this.contender.name} does not cache the post "${id}"`);
    assert.equal(await this.#countOld(id), 3, `the post "${id}" has changed before its trial`);
  }

  async #countOld(id: string): Promise<number> {
    return (await Promise.all(this.#urls(id).map((url) => read(url)))).filter((title) => title === "old").length;
  }

  /** Changes a title, and has the first instance revalidate it. It says whether that instance reported success. */
  async #change(id: string): Promise<boolean> {
    this.contender.source.titles.set(id, "new");
    const request = { method: "POST", body: `post:${id}`, signal: AbortSignal.timeout(30_000) };
    return (await fetch(`${this.instances[0]}/api/revalidate`, request)).ok;
  }
}

/** A handler's column of the table. The faults come last, because a handler may not recover from them. */
export function tryBehaviours(contender: Contender): Promise<Record<string, string>> {
  return withCleanUp(async (defer) => {
    const path = "/api/reads/1";
    const instances = await Promise.all([1, 2, 3].map(() => startInstance(contender, path, defer)));
    await startVarnish(contender, instances, path, defer);
    await warm(
      contender,
      instances.map((instance) => `${instance}/api/posts/first`),
    );
    const trial = new Trial(contender, instances);
    return {
      "Loads for 60 concurrent misses": await trial.concurrentMisses(),
      "`revalidateTag` reaches": await trial.reach(),
      "A slow reader stores an old value": await trial.slowReader(),
      "Follows plain SQL": await trial.plainSql(),
      "`revalidateTag` purges Varnish": await trial.purge(),
      "Redis frozen": await trial.frozenRedis(),
      "`revalidateTag` while Redis is away": await trial.absentRedis(),
    };
  });
}
