import { setTimeout as sleep } from "node:timers/promises";
import type { Cache } from "@cho-pho/cache";
import type { Catalog } from "@/lib/catalog/pages/page";
import { tags } from "@/lib/catalog/tags";
import type { Shop } from "@/lib/platform/shop";

/** Gives the shop's name and look. Error pages show them too, so they must be at hand while PostgreSQL is away. */
export interface ShopSource {
  /** As it is now. It fails if the stores do, so a page that is cached uses this. */
  load(): Promise<Shop>;
  /** As it is now, from memory if it can be. If the stores fail or are slow, it is the one last loaded. */
  recent(): Shop | Promise<Shop>;
  /** The one last loaded, without asking the stores. */
  last(): Shop;
}

const PATIENCE_MS = 500;

export async function openShopSource(cache: Cache, catalog: Pick<Catalog, "shop">): Promise<ShopSource> {
  const memo = cache.memo<Shop>({ ttlMs: 600_000, memoryBytes: 2 ** 20 });
  let last = await catalog.shop();

  async function load(): Promise<Shop> {
    last = await catalog.shop();
    return last;
  }

  async function loadOrLast(): Promise<Shop> {
    const filling = memo.fill("shop", async () => ({ value: await load(), tags: [tags.allPages] }));
    await Promise.race([filling, sleep(PATIENCE_MS, null, { ref: false })]).catch(() => {});
    return last;
  }

  return { load, recent: () => memo.get("shop") ?? loadOrLast(), last: () => last };
}
