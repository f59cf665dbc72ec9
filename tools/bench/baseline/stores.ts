import { Redis } from "ioredis";
import { connect, type Sql } from "@/db/client";
import type { FamilyOptions } from "@/lib/cache";
import type { Shop } from "@/lib/origin/services";
import { once } from "@/lib/platform/once";

export const sql = (): Sql => once("baseline sql", () => connect(process.env.DATABASE_URL as string));

export const redis = (): Redis =>
  once("baseline redis", () => new Redis(process.env.REDIS_URL as string, { enableAutoPipelining: true }));

/** ISR is this shop's page cache, so its view models come straight from PostgreSQL, by the same queries. */
function uncached<Id, Value>({ load }: FamilyOptions<Id, Value>): object {
  return {
    get: async (id: Id) => (await load([id])).get(id) ?? null,
    async getMany(ids: Id[]) {
      const found = await load(ids);
      return { values: ids.map((id) => found.get(id) ?? null) };
    },
  };
}

export const catalogue = (): Shop =>
  once("baseline shop", () => ({ sql: sql(), cache: { family: uncached }, parts: new Map() }) as Shop);
