import { not } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { orm } from "@/db/orm";
import { products } from "@/db/schema/catalog";
import { readZones } from "@/lib/checkout/delivery/zones";
import { NEW_SHOP, type Shop } from "@/lib/platform/shop";

/** Which of the steps towards opening a shop have been taken. */
export type Setup = Record<"name" | "products" | "delivery" | "pages" | "cards" | "mail", boolean>;

export async function readSetup(sql: Queryable, shop: Shop, outside: Pick<Setup, "cards" | "mail">): Promise<Setup> {
  const [goods, zones] = await Promise.all([
    orm(sql).select({ id: products.id }).from(products).where(not(products.archived)).limit(1),
    readZones(sql),
  ]);
  return {
    name: shop.name !== NEW_SHOP.name,
    products: goods.length > 0,
    delivery: zones.length > 0,
    pages: shop.pages.length > 0,
    ...outside,
  };
}
