import type { Queryable } from "@/db/client";
import { picturedProducts } from "@/lib/catalog/cards";
import { Problem } from "@/lib/platform/http/problem";
import { getJob } from "@/lib/price-jobs/queries";
import type { Terminal } from "./terminal";

export interface TourProduct {
  id: number;
  name: string;
  picture: string;
}

/** The first product that is in no sale, since a sale price would hide a change to the list price. */
export async function findTourProduct(sql: Queryable): Promise<TourProduct> {
  const [product] = await sql<TourProduct[]>`
    SELECT p.id, p.name, picture.small AS picture
    FROM ${picturedProducts(sql)}
    WHERE p.id IN (SELECT id FROM products WHERE NOT archived ORDER BY id LIMIT 50)
    ORDER BY EXISTS (SELECT FROM sale_prices WHERE product_id = p.id AND ends_at > now()), p.id
    LIMIT 1`;
  if (!product) throw new Problem(404, "The tour needs a product, and the shop has none yet.");
  return product;
}

/** What the inspector and the tour may offer to this visitor. */
export interface Controls {
  isAdmin: boolean;
  publicUrl: string;
  terminal: Terminal | null;
  productId: number | null;
  /** A cut of the product's price that can still be put back. */
  cut: PriceCut | null;
}

interface PriceCut {
  jobId: number;
  /** The list price before it. */
  from: number;
}

/** The latest 10% cut of this product alone, if the product still has the price that it set. */
export async function findPriceCut(sql: Queryable, productId: number): Promise<PriceCut | null> {
  const [cut] = await sql<PriceCut[]>`
    SELECT h.job_id, h.old_price AS "from"
    FROM price_history h JOIN price_jobs j ON j.id = h.job_id JOIN products p ON p.id = h.product_id
    WHERE h.product_id = ${productId} AND h.new_price = p.price AND j.total = 1 AND j.rule->>'percent' = '-10'
    ORDER BY h.changed_at DESC LIMIT 1`;
  return cut && (await getJob(sql, cut.jobId)).canUndo ? cut : null;
}
