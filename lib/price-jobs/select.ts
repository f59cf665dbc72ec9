import { eq } from "drizzle-orm";
import type { Fragment } from "postgres";
import type { Sql } from "@/db/client";
import { orm } from "@/db/orm";
import { categories } from "@/db/schema/catalog";
import { quote } from "@/lib/platform/http/parse";
import { Problem } from "@/lib/platform/http/problem";
import { countOf } from "./describe";
import { findById, findBySku } from "./find-products";
import { hasOptions } from "./options";
import type { JobRequest, Selection } from "./request";

interface Chosen {
  /** A condition on `products p`. */
  where: Fragment;
  /** To follow “on”, as in “−20% on Lanterns”. */
  label: string;
}

function refuseUnknown(what: string, unknown: (string | number)[]): void {
  if (unknown.length === 0) return;
  const some = unknown.slice(0, 5).map((key) => (typeof key === "string" ? quote(key) : key));
  const more = unknown.length > some.length ? ` and ${unknown.length - some.length} more` : "";
  throw new Problem(422, `No single product has the ${what} ${some.join(", ")}${more}. Nothing was applied.`);
}

function chooseListed(sql: Sql, products: { id: number; sku: string }[]): Chosen {
  const skus = new Set(products.map(({ sku }) => sku));
  return {
    where: sql`p.id = ANY(${products.map(({ id }) => id)})`,
    label: skus.size > 3 ? countOf(skus.size, "chosen product") : [...skus].join(", "),
  };
}

/** An archived product is chosen only when it is named. A name that matches nothing is refused: it is a typing slip. */
async function chooseProducts(sql: Sql, { ids, skus, category, search }: Selection): Promise<Chosen> {
  if (ids) {
    const found = await findById(sql, ids);
    refuseUnknown(
      "id",
      ids.filter((id) => !found.has(id)),
    );
    return chooseListed(sql, [...found.values()]);
  }
  if (skus) {
    const find = await findBySku(sql, skus);
    refuseUnknown(
      "SKU",
      skus.filter((sku) => find(sku).length !== 1),
    );
    return chooseListed(sql, skus.flatMap(find));
  }
  if (category !== undefined) {
    const [found] = await orm(sql).select().from(categories).where(eq(categories.slug, category));
    if (!found) throw new Problem(422, `There is no category ${quote(category)}.`);
    return { where: sql`NOT p.archived AND p.category_id = ${found.id}`, label: found.name };
  }
  if (search)
    return {
      where: sql`NOT p.archived AND p.id IN (SELECT find_products(${search}))`,
      label: `matches for “${search}”`,
    };
  return { where: sql`NOT p.archived`, label: "all products" };
}

export async function choose(sql: Sql, selection: Selection, withOptions?: JobRequest["withOptions"]): Promise<Chosen> {
  const chosen = await chooseProducts(sql, selection);
  if (!withOptions) return chosen;
  const { where } = await hasOptions(sql, withOptions);
  const options = Object.entries(withOptions).map(([name, values]) => `${name} ${values.join(" or ")}`);
  return { where: sql`${chosen.where} AND ${where}`, label: `${chosen.label} with ${options.join(" and ")}` };
}
