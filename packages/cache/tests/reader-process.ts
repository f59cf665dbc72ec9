// One of two processes that miss the same key. Each load leaves a row in PostgreSQL.
import { setTimeout as sleep } from "node:timers/promises";
import { Redis } from "ioredis";
import postgres from "postgres";
import { Cache } from "../src/index.ts";

const sql = postgres(process.env.DATABASE_URL);
const cache = new Cache(new Redis(process.env.REDIS_URL), {
  namespace: "calm",
  leaseMs: 60_000,
  waitMs: 90_000,
  loadTimeoutMs: 60_000,
  observer: { hit() {}, load: () => () => {}, waited() {}, onError() {}, miss: () => process.send("missed") },
});
const family = cache.family({
  version: 1,
  key: String,
  async load(ids) {
    // The test holds this lock until every reader has missed.
    await sql`INSERT INTO loads SELECT ${ids[0]} FROM pg_advisory_xact_lock_shared(1), pg_sleep(0.25)`;
    return new Map(ids.map((id) => [id, `value of ${id}`]));
  },
});

while (!cache.status.fresh) await sleep(5);
process.on("message", async ({ key, readers }) => {
  process.send(await Promise.all(Array.from({ length: readers }, (_, n) => sleep(n % 20).then(() => family.get(key)))));
});
process.on("disconnect", () => process.exit());
process.send("ready");
