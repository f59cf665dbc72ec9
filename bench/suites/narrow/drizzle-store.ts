import { getTableName, type Table } from "drizzle-orm";
import { Cache, type MutationOption } from "drizzle-orm/cache/core";

/** A store for Drizzle's `$withCache`. The one that Drizzle ships needs Upstash, and also drops results by table. */
export class DrizzleStore extends Cache {
  loads = 0;
  readonly #results = new Map<string, { rows: unknown[]; tables: string[] }>();

  strategy(): "explicit" {
    return "explicit";
  }

  async get(key: string): Promise<unknown[] | undefined> {
    return this.#results.get(key)?.rows;
  }

  async put(key: string, rows: unknown[], tables: string[]): Promise<void> {
    this.loads++;
    this.#results.set(key, { rows, tables });
  }

  async onMutate({ tables = [] }: MutationOption): Promise<void> {
    const changed = [tables].flat().map((table) => (typeof table === "string" ? table : getTableName(table as Table)));
    for (const [key, result] of this.#results)
      if (result.tables.some((table) => changed.includes(table))) this.#results.delete(key);
  }
}
