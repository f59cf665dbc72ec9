import type { Fragment } from "postgres";
import type { Queryable } from "@/db/client";
import { picturedProducts } from "@/lib/catalog/cards";
import { MAX_ID } from "@/lib/platform/http/parse";
import { Problem } from "@/lib/platform/http/problem";
import type { ProductFields } from "./fields";

/** A product as the admin sees it: straight from PostgreSQL, archived or not. */
export interface Product extends ProductFields {
  id: number;
  category: string;
  picture: { small: string; large: string };
  /** What it sells for now, if a sale has it below `price`. */
  salePrice: number | null;
}

export interface ProductFilter {
  /** Words of the name, the start of a SKU, or an id. */
  q: string;
  /** A category's slug. */
  category: string;
  before: number | undefined;
}

export interface ProductPage {
  products: Product[];
  /** The `before` of the next page, or null on the last. */
  next: number | null;
}

const PRODUCTS_A_PAGE = 50;

export async function readProduct(sql: Queryable, id: number): Promise<Product> {
  const [product] = await selectProducts(sql, sql`ARRAY[${id}::integer]`);
  if (!product) throw new Problem(404, `There is no product ${id}.`);
  return product;
}

/** Newest first, paged by id. */
export async function findProducts(sql: Queryable, { q, category, before }: ProductFilter): Promise<ProductPage> {
  const id = /^\d{1,9}$/.test(q) ? Number(q) : 0;
  const ids = sql`ARRAY(
    SELECT id FROM products WHERE id <= ${before ? before - 1 : MAX_ID}
    ${q ? sql`AND id IN (SELECT find_products(${q}) UNION SELECT ${id}::integer)` : sql``}
    ${category ? sql`AND category_id = (SELECT id FROM categories WHERE slug = ${category})` : sql``}
    ORDER BY id DESC LIMIT ${PRODUCTS_A_PAGE + 1}
  )`;
  const found = await selectProducts(sql, ids);
  const products = found.slice(0, PRODUCTS_A_PAGE);
  return { products, next: (found.length > products.length && products.at(-1)?.id) || null };
}

function selectProducts(sql: Queryable, ids: Fragment): Promise<Product[]> {
  return sql<Product[]>`
    SELECT p.id, p.sku, p.name, p.description, p.description_vi, p.category_id, c.name AS category, p.price,
           nullif(offer.price, p.price) AS sale_price, p.stock, p.archived,
           json_build_object('small', picture.small, 'large', picture.large) AS picture
    FROM ${picturedProducts(sql)}, price_at(p.id, p.price, now()) AS offer
    WHERE p.id = ANY(${ids}) ORDER BY p.id DESC`;
}
