import { perShop, type Shop } from "@/lib/origin/services";
import { singly } from "./singly";
import { keys } from "./tags";

const FEATURED = 12;

const featured = perShop("featured", ({ cache, sql }) =>
  cache.family<"all", number[]>({
    version: 1,
    key: keys.listings,
    variant: () => "featured",
    ...singly<"all", number[]>(async () => {
      const rows = await sql<
        { id: number }[]
      >`SELECT id FROM products WHERE NOT archived ORDER BY id LIMIT ${FEATURED}`;
      return rows.map(({ id }) => id);
    }),
  }),
);

/** The home page's products: the shop's first, whatever their prices and stock. */
export async function getFeaturedIds(shop: Shop): Promise<number[]> {
  return (await featured(shop).get("all")) ?? [];
}
