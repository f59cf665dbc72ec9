import type { Fragment } from "postgres";
import type { Queryable } from "@/db/client";
import { priceBands } from "./bands";
import { dependsOnPrices, type Selection } from "./listing-query";

/** The products that a listing starts from, as SQL over `product_search s`. Archived ones are left out afterwards. */
export interface Source {
  where: Fragment;
  /** The listing's own order, lowest first. Ties go by id. */
  rank: Fragment;
  /** Says that `where` is quick only through its index, and slow when it is tried on products one by one. */
  needsIndex?: boolean;
}

/** A run of a listing's ids. */
export interface Slice {
  ids: number[];
  /** In the whole listing. */
  total: number;
  /** The next start or end of a sale, in epoch milliseconds, if that can change the listing. */
  validUntil: number | null;
}

export interface Range {
  offset: number;
  limit: number;
}

/** Filters, counts and orders in one pass and one snapshot. The last page costs about what the first does. */
export async function selectSlice(sql: Queryable, source: Source, selection: Selection, range: Range): Promise<Slice> {
  const { sort, band, sale, stock } = selection;
  const priced = dependsOnPrices(selection);
  const when = (wanted: boolean, fragment: Fragment): Fragment => (wanted ? fragment : sql``);
  const [from, below] = priceBands()[band ?? ""] ?? [0, 0];
  const price = sql`least(s.price, sale.price)`;
  const order = {
    relevance: source.rank,
    name: sql`s.name`,
    newest: sql`s.created_at`,
    "price-asc": price,
    "price-desc": sql`-${price}`,
  }[sort ?? "relevance"];

  // The two say the same, but only the second lets PostgreSQL start from the sales and look up their products.
  const isOnSale = source.needsIndex ? sql`${price} < s.price` : sql`sale.price < s.price`;

  const query = sql`
    WITH listed AS MATERIALIZED (
      SELECT s.id, ${order} AS place
      FROM product_search s ${when(priced, sql`LEFT JOIN lowest_sales sale ON sale.product_id = s.id`)}
      WHERE NOT s.archived AND (${source.where})
        ${when(stock, sql`AND s.in_stock`)}
        ${when(band !== null, sql`AND ${price} >= ${from} AND ${price} < ${below}`)}
        ${when(sale, sql`AND ${isOnSale}`)}
    )
    SELECT
      ARRAY(
        SELECT id FROM listed ORDER BY ${sort === "newest" ? sql`place DESC, id DESC` : sql`place, id`}
        OFFSET ${range.offset} LIMIT ${range.limit}
      ) AS ids,
      (SELECT count(*) FROM listed) AS total,
      ${priced ? sql`floor(extract(epoch FROM next_sale_boundary(now())) * 1000)` : sql`NULL`}::bigint
        AS valid_until`;
  // A prepared statement settles on one plan, and no plan suits both ten matches and a hundred thousand.
  const [slice] = await sql.unsafe<[Slice]>(query.text, query.parameters, { prepare: false });
  return slice;
}
