import type { Fragment } from "postgres";
import type { Queryable } from "@/db/client";
import { priceBands } from "./bands";
import { dependsOnOffers, dependsOnPrices, type Selection } from "./listing-query";

/** The products that a listing starts from, as SQL over `product_search s`. Archived ones are left out afterwards. */
export interface Source {
  where: Fragment;
  /** The listing's own order, lowest first. Ties go by id. */
  rank: Fragment;
  /** Says that one variant stands for its whole group, so that filters and prices take its siblings into account. */
  findsGroups?: boolean;
}

/** A run of a listing's cards. A group is named by one of its variants' ids. */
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

/**
 * Filters, groups, counts and orders in one pass and one snapshot. The last page costs about what the first does. A
 * group is listed if one variant passes every filter, and its price is the lowest of those that do.
 */
export async function selectSlice(sql: Queryable, source: Source, selection: Selection, range: Range): Promise<Slice> {
  const { sort, band, sale, stock } = selection;
  const priced = dependsOnPrices(selection);
  const when = (wanted: boolean | undefined, fragment: Fragment): Fragment => (wanted ? fragment : sql``);
  const [from, below] = priceBands()[band ?? ""] ?? [0, 0];

  const offers = sql`product_search s ${when(priced, sql`LEFT JOIN lowest_sales sale ON sale.product_id = s.id`)}`;
  const price = sql`least(s.price, sale.price)`;
  const fits = sql`true
    ${when(stock, sql`AND s.in_stock`)}
    ${when(band !== null, sql`AND ${price} >= ${from} AND ${price} < ${below}`)}
    ${when(sale, sql`AND sale.price < s.price`)}`;
  const [place, order] = {
    relevance: [source.rank, sql`place, id`],
    name: [sql`s.name`, sql`place, id`],
    newest: [sql`s.created_at`, sql`place DESC, id DESC`],
    "price-asc": [price, sql`place, id`],
    "price-desc": [price, sql`place DESC, id`],
  }[sort ?? "relevance"] as [Fragment, Fragment];

  // A card shows the price of its whole group, so the variants that a search did not find must count here too.
  const widened = source.findsGroups && dependsOnOffers(selection);
  const siblings = sql`, LATERAL (
    SELECT min(${priced ? price : sql`s.price`}) AS lowest FROM ${offers}
    WHERE s.group_id = grouped.group_id AND NOT s.archived AND ${fits} HAVING count(*) > 0
  ) AS siblings`;

  // Rows are gathered into arrays, which takes half the time of storing them in a CTE and reading that three times.
  const query = sql`
    WITH found AS MATERIALIZED (
      SELECT
        array_agg(id) FILTER (WHERE group_id IS NULL) AS ids,
        array_agg(place) FILTER (WHERE group_id IS NULL) AS places,
        array_agg(id) FILTER (WHERE group_id IS NOT NULL) AS variant_ids,
        array_agg(place) FILTER (WHERE group_id IS NOT NULL) AS variant_places,
        array_agg(group_id) FILTER (WHERE group_id IS NOT NULL) AS group_ids
      FROM (
        SELECT s.id, s.group_id, ${place} AS place FROM ${offers}
        WHERE NOT s.archived AND (${source.where}) AND (${fits} ${when(widened, sql`OR s.group_id IS NOT NULL`)})
        -- Keeps this a query of its own, so that parallel workers work out the places.
        OFFSET 0
      ) AS listed
    ),
    groups AS MATERIALIZED (
      SELECT id, ${widened && place === price ? sql`lowest` : sql`place`} AS place FROM (
        SELECT group_id, min(id) AS id, min(place) AS place
        FROM (SELECT unnest(group_ids), unnest(variant_ids), unnest(variant_places) FROM found) AS v (group_id, id, place)
        GROUP BY group_id
      ) AS grouped ${when(widened, siblings)}
    )
    SELECT
      ARRAY(
        SELECT id FROM (SELECT unnest(ids) AS id, unnest(places) AS place UNION ALL TABLE groups) AS cards
        ORDER BY ${order} OFFSET ${range.offset} LIMIT ${range.limit}
      ) AS ids,
      coalesce(cardinality(ids), 0) + (SELECT count(*) FROM groups) AS total,
      ${priced ? sql`floor(extract(epoch FROM next_sale_boundary(now())) * 1000)` : sql`NULL`}::bigint AS valid_until
    FROM found`;
  // A prepared statement settles on one plan, and no plan suits both ten matches and a hundred thousand.
  const [slice] = await sql.unsafe<[Slice]>(query.text, query.parameters, { prepare: false });
  return slice;
}
