import type { Fragment } from "postgres";
import type { Queryable } from "@/db/client";
import { priceBands } from "./bands";
import { dependsOnOffers, dependsOnPrices, type Selection } from "./listing-query";

/** The products that a listing starts from, as SQL over `product_search s`. Archived ones are left out afterwards. */
export interface Source {
  where: Fragment;
  /** The listing's own order, as a small whole number, lowest first. Ties go by id. */
  rank: Fragment;
  /**
   * Makes one variant stand for its whole group, so that filters and prices take its siblings into account. It is true
   * for a group of which `where` is sure to find every variant, and the siblings of the others are looked up.
   */
  findsWholeGroup?: Fragment;
  /** A variant with this SKU, folded as in the index, is listed as a product of its own. */
  sku?: string;
}

/** A run of a listing's cards. A group is named by a variant that passes the filters. */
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

/** Cards are ordered by their place, and then by their id. */
interface Order {
  place: Fragment;
  /** A coarse form of `place` and `id`, in the same order. Only the few buckets that a page overlaps have to be sorted. */
  bucket: Fragment;
  direction: Fragment;
  /** The direction of the ids. */
  ties: Fragment;
}

function orderOf(sql: Queryable, { sort, byEnglishName }: Selection, rank: Fragment, price: Fragment): Order {
  const [up, down] = [sql`ASC`, sql`DESC`];
  const name = byEnglishName ? sql`coalesce(s.name_en, s.name)` : sql`s.name`;
  // Each bucket's prices are about an eighth higher than the last one's.
  const byPrice = { place: price, bucket: sql`(ln(place) * 8)::integer`, ties: up };
  return {
    relevance: { place: rank, bucket: sql`(place << 18) + (id >> 13)`, direction: up, ties: up },
    name: { place: name, bucket: sql`left(place, 3)`, direction: up, ties: up },
    newest: { place: sql`s.created_at`, bucket: sql`date_bin('7 days', place, 'epoch')`, direction: down, ties: down },
    "price-asc": { ...byPrice, direction: up },
    "price-desc": { ...byPrice, direction: down },
  }[sort ?? "relevance"];
}

/**
 * Filters, groups, counts and orders in one pass and one snapshot. The last page costs about what the first does. A
 * group is listed if one variant passes every filter, and its price is the lowest of those that do. Those that
 * are sold out count only if all are, as in `groupPriceAt`.
 */
export async function selectSlice(sql: Queryable, source: Source, selection: Selection, range: Range): Promise<Slice> {
  const { band, sale, stock } = selection;
  const priced = dependsOnPrices(selection);
  const when = (wanted: boolean | undefined, fragment: Fragment): Fragment => (wanted ? fragment : sql``);
  const [from, below] = priceBands()[band ?? ""] ?? [0, 0];

  const offers = sql`product_search s ${when(priced, sql`LEFT JOIN lowest_sales sale ON sale.product_id = s.id`)}`;
  const price = sql`least(s.price, sale.price)`;
  const fits = sql`true
    ${when(stock, sql`AND s.in_stock`)}
    ${when(band !== null, sql`AND ${price} >= ${from} AND ${price} < ${below}`)}
    ${when(sale, sql`AND sale.price < s.price`)}`;
  const { place, bucket, direction, ties } = orderOf(sql, selection, source.rank, price);

  // A card shows the price of its whole group, so the variants that a search did not find must count here too.
  const groupId = source.sku ? sql`CASE WHEN s.sku <> ${source.sku} THEN s.group_id END` : sql`s.group_id`;
  const partial =
    source.findsWholeGroup && dependsOnOffers(selection)
      ? sql`${groupId} IS NOT NULL AND (${source.findsWholeGroup}) IS NOT true`
      : sql`false`;
  // No other listing is invalidated when a variant sells out, so no other may look at the stock.
  const lowest = (value: Fragment): Fragment =>
    dependsOnOffers(selection)
      ? sql`coalesce(min(${value}) FILTER (WHERE in_stock), min(${value}))`
      : sql`min(${value})`;
  const siblings = sql`LATERAL (
    SELECT ${lowest(sql`s.id`)} AS id, ${lowest(priced ? price : sql`s.price`)} AS price FROM ${offers}
    WHERE s.group_id = grouped.group_id AND NOT s.archived AND ${fits} HAVING count(*) > 0
  ) AS siblings`;

  // Rows are gathered into arrays, which takes half the time of storing them in a CTE and reading that again.
  const query = sql`
    WITH found AS MATERIALIZED (
      -- Variants have no bucket until they have been grouped.
      SELECT CASE WHEN group_id IS NULL THEN ${bucket} END AS bucket, partial, array_agg(id) AS ids, array_agg(place) AS places,
        array_agg(group_id) FILTER (WHERE group_id IS NOT NULL) AS group_ids,
        array_agg(in_stock) FILTER (WHERE group_id IS NOT NULL) AS stocked
      FROM (
        SELECT s.id, ${groupId} AS group_id, s.in_stock, ${place} AS place, ${partial} AS partial FROM ${offers}
        WHERE NOT s.archived AND (${source.where}) AND (${fits} OR ${partial})
        -- Keeps this a query of its own, so that parallel workers work out the places.
        OFFSET 0
      ) AS listed
      GROUP BY 1, 2
    ),
    grouped AS (
      SELECT partial, group_id, ${lowest(sql`id`)} AS id, ${place === price ? lowest(sql`place`) : sql`min(place)`} AS place
      FROM (
        SELECT partial, unnest(group_ids), unnest(stocked), unnest(ids), unnest(places) FROM found WHERE bucket IS NULL
      ) AS v (partial, group_id, in_stock, id, place)
      GROUP BY group_id, partial
    ),
    groups AS (
      SELECT id, place FROM grouped WHERE NOT partial
      UNION ALL
      SELECT siblings.id, ${place === price ? sql`siblings.price` : sql`place`} FROM grouped, ${siblings} WHERE partial
    ),
    buckets AS MATERIALIZED (
      -- A bucket ends after this many cards of the listing.
      SELECT *, sum(cardinality(ids)) OVER (ORDER BY bucket ${direction}) AS ends FROM (
        SELECT bucket, ids, places FROM found WHERE bucket IS NOT NULL
        UNION ALL
        SELECT ${bucket}, array_agg(id), array_agg(place) FROM groups GROUP BY 1
      ) AS cards
    ),
    page AS (
      SELECT
        coalesce(max(ends) FILTER (WHERE ends <= ${range.offset}), 0) AS skipped,
        coalesce(min(ends) FILTER (WHERE ends >= ${range.offset + range.limit}), max(ends)) AS needed,
        coalesce(max(ends), 0) AS total
      FROM buckets
    )
    SELECT
      ARRAY(
        SELECT id FROM (SELECT unnest(ids) AS id, unnest(places) AS place FROM buckets WHERE ends > skipped AND ends <= needed) AS cards
        ORDER BY place ${direction}, id ${ties} OFFSET ${range.offset} - skipped LIMIT ${range.limit}
      ) AS ids,
      total,
      ${priced ? sql`floor(extract(epoch FROM next_sale_boundary(now())) * 1000)` : sql`NULL`}::bigint AS valid_until
    FROM page`;
  // A prepared statement settles on one plan, and no plan suits both ten matches and a hundred thousand.
  const [slice] = await sql.unsafe<[Slice]>(query.text, query.parameters, { prepare: false });
  return slice;
}
