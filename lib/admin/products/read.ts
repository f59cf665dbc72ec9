import { and, desc, eq, lte, type SQL } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { expr, orm } from "@/db/orm";
import { categories, pictures, products } from "@/db/schema/catalog";
import { IS_PRODUCT_PICTURE, PICTURE } from "@/lib/catalog/cards";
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
  const [product] = await selectProducts(sql, eq(products.id, id));
  if (!product) throw new Problem(404, `There is no product ${id}.`);
  return product;
}

/** Newest first, paged by id. */
export async function findProducts(sql: Queryable, { q, category, before }: ProductFilter): Promise<ProductPage> {
  const id = /^\d{1,9}$/.test(q) ? Number(q) : 0;
  const inCategory = orm(sql).select({ id: categories.id }).from(categories).where(eq(categories.slug, category));
  const ids = orm(sql)
    .select({ id: products.id })
    .from(products)
    .where(
      and(
        lte(products.id, before ? before - 1 : MAX_ID),
        q ? expr`${products.id} IN (SELECT find_products(${q}) UNION SELECT ${id}::integer)` : undefined,
        category ? eq(products.categoryId, inCategory) : undefined,
      ),
    )
    .orderBy(desc(products.id))
    .limit(PRODUCTS_A_PAGE + 1);
  const found = await selectProducts(sql, expr`${products.id} = ANY(ARRAY${ids})`);
  const page = found.slice(0, PRODUCTS_A_PAGE);
  return { products: page, next: (found.length > page.length && page.at(-1)?.id) || null };
}

function selectProducts(sql: Queryable, where: SQL): Promise<Product[]> {
  const { id, sku, name, description, descriptionVi, categoryId, price, stock, archived } = products;
  const salePrice = expr<
    number | null
  >`(SELECT nullif(offer.price, ${price}) FROM price_at(${id}, ${price}, now()) AS offer)`;
  return orm(sql)
    .select({
      id,
      sku,
      name,
      nameEn: products.nameEn,
      groupId: products.groupId,
      options: products.options,
      description,
      descriptionVi,
      categoryId,
      category: categories.name,
      price,
      salePrice,
      stock,
      archived,
      picture: PICTURE,
    })
    .from(products)
    .innerJoin(categories, eq(categories.id, categoryId))
    .innerJoin(pictures, IS_PRODUCT_PICTURE)
    .where(where)
    .orderBy(desc(id));
}
