import { desc, eq, getTableColumns, lt, type SQL } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { expr, orm } from "@/db/orm";
import { discounts } from "@/db/schema/checkout";
import { readShopSettings } from "@/lib/catalog/shop";
import type { Discount } from "@/lib/checkout/discounts/allot";
import { Problem } from "@/lib/platform/http/problem";
import { writeMoment } from "@/lib/pricing/moments";

/** Of the orders that used a code and are not cancelled. `takings` is their totals less their refunds. */
type Results = Record<"uses" | "discounted" | "takings", number>;

export interface AdminDiscount extends Omit<Discount, "categoryIds" | "startsAt" | "endsAt">, Results {
  /** Slugs, or null for all goods. It is empty once all of them have been removed. */
  categories: string[] | null;
  /** On the shop's clock. */
  startsAt: string | null;
  endsAt: string | null;
  status: "scheduled" | "active" | "spent" | "ended";
}

const DISCOUNTS_A_PAGE = 50;

/** Newest first. `next` is the `before` of the next page. */
export async function listDiscounts(
  sql: Queryable,
  before?: number,
): Promise<{ discounts: AdminDiscount[]; next: number | null }> {
  const found = await selectDiscounts(sql, before ? lt(discounts.id, before) : undefined);
  const page = found.slice(0, DISCOUNTS_A_PAGE);
  return { discounts: page, next: (found.length > page.length && page.at(-1)?.id) || null };
}

export async function readDiscount(sql: Queryable, id: number): Promise<AdminDiscount> {
  const [discount] = await selectDiscounts(sql, eq(discounts.id, id));
  if (!discount) throw new Problem(404, `There is no discount ${id}.`);
  return discount;
}

async function selectDiscounts(sql: Queryable, where: SQL | undefined): Promise<AdminDiscount[]> {
  const { timeZone } = await readShopSettings(sql);
  const rows = await orm(sql)
    .select({
      ...getTableColumns(discounts),
      slugs: expr<string[]>`ARRAY(SELECT slug FROM categories c WHERE c.id = ANY(category_ids) ORDER BY slug)`,
      time: expr<"scheduled" | "ended" | null>`
        CASE WHEN ends_at <= now() THEN 'ended' WHEN starts_at > now() THEN 'scheduled' END`,
      results: expr<Results>`(
        SELECT json_build_object(
          'uses', count(*), 'discounted', coalesce(sum(discount), 0), 'takings', coalesce(sum(total - refunded), 0))
        FROM orders WHERE discount_code = discounts.code AND discount_code <> '' AND cancelled_at IS NULL)`,
    })
    .from(discounts)
    .where(where)
    .orderBy(desc(discounts.id))
    .limit(DISCOUNTS_A_PAGE + 1);
  return rows.map(({ categoryIds, slugs, time, results, startsAt, endsAt, ...terms }) => ({
    ...terms,
    ...results,
    categories: categoryIds && slugs,
    startsAt: startsAt && writeMoment(startsAt, timeZone),
    endsAt: endsAt && writeMoment(endsAt, timeZone),
    status: time ?? (results.uses >= (terms.maxUses ?? Infinity) ? "spent" : "active"),
  }));
}
