import type { Cache, FamilyOptions } from "@cho-pho/cache";
import { Redis } from "ioredis";
import { connect, type Sql } from "@/db/client";
import { cachedCatalog } from "@/lib/cached";
import type { Catalog } from "@/lib/catalog/pages/page";
import { once } from "@/lib/platform/once";

export const sql = (): Sql => once("baseline sql", () => connect(process.env.DATABASE_URL as string));

export const redis = (): Redis =>
  once("baseline redis", () => new Redis(process.env.REDIS_URL as string, { enableAutoPipelining: true }));

/** ISR is this shop's page cache, so its view models come straight from PostgreSQL, by the same queries. */
function uncached<Id, Value>({ load }: FamilyOptions<Id, Value>): object {
  return {
    async getMany(ids: Id[]) {
      const found = await load(ids);
      return { values: ids.map((id) => found.get(id) ?? null) };
    },
  };
}

export const catalogue = (): Catalog =>
  once("baseline catalog", () => cachedCatalog({ family: uncached } as Pick<Cache, "family">, sql()));
