import type { Fragment } from "postgres";
import type { Queryable } from "@/db/client";
import { picturedProducts } from "@/lib/catalog/cards";
import { MAX_ID } from "@/lib/platform/http/parse";
import { Problem } from "@/lib/platform/http/problem";
import { beforeParam, queryParam } from "@/lib/platform/http/query";
import type { ProductFields } from "./fields";

/** A product as the admin sees it: straight from PostgreSQL, archived or not. */
export interface Product extends ProductFields {
  id: number;
  category: string;
  groupId: number | null;
  /** A variant's value for each of its group's options. */
  options: string[];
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

/** The filter in the request's query, for the page and the API alike. */
export function productFilter(): ProductFilter {
  return { q: queryParam("q").trim(), category: queryParam("category"), before: beforeParam() };
}

export interface ProductPage {
  products: Product[];
  /** The `before` of the next page, or null on the last. */
  next: number | null;
}

const PRODUCTS_A_PAGE = 50;

export async function readProduct(sql: Queryable, id: number): Promise<Product> {
  const [product] = await selectProducts(sql, sql`p.id = ${id}`);
  if (!product) throw new Problem(404, `There is no product ${id}.`);
  return product;
}

/** Newest first, paged by id. */
export async function findProducts(sql: Queryable, { q, category, before }: ProductFilter): Promise<ProductPage> {
  const id = /^\d{1,9}$/.test(q) ? Number(q) : 0;
  const ids = sql`ARRAY(
    SELECT id FROM products WHERE id <= ${before ? before - 1 : MAX_ID}
      AND ${q ? sql`id IN (SELECT find_products(${q}) UNION SELECT ${id}::integer)` : sql`true`}
      AND ${category ? sql`category_id = (SELECT id FROM categories WHERE slug = ${category})` : sql`true`}
    ORDER BY id DESC LIMIT ${PRODUCTS_A_PAGE + 1}
  )`;
  const found = await selectProducts(sql, sql`p.id = ANY(${ids})`);
  const page = found.slice(0, PRODUCTS_A_PAGE);
  return { products: page, next: (found.length > page.length && page.at(-1)?.id) || null };
}

function selectProducts(sql: Queryable, where: Fragment): Promise<Product[]> {
  return sql`
    SELECT p.id, p.sku, p.name, p.name_en, p.group_id, p.options, p.description, p.description_vi,
      p.category_id, c.name AS category, p.price, nullif(offer.price, p.price) AS sale_price, p.stock, p.archived,
      json_build_object('small', picture.small, 'large', picture.large) AS picture
    FROM ${picturedProducts(sql)}, price_at(p.id, p.price, now()) AS offer
    WHERE ${where} ORDER BY p.id DESC`;
}
