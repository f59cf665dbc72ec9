import type { Sql } from "@/db/client";

const TABLES = `{
  products, product_groups, product_index, search_words, sale_prices, categories,
  pictures, group_pictures, picture_sources, wanted_pictures
}`;

/**
 * Plans that were made for an empty shop scan whole tables, and autovacuum may take a minute to notice that it has
 * filled. An empty table is left alone, since the planner then assumes that it will grow.
 */
export async function analyzeCatalog(sql: Sql): Promise<void> {
  const grown = await sql<{ name: string }[]>`
    SELECT relname AS name FROM pg_class
    WHERE oid = ANY(${TABLES}::text::regclass[]) AND pg_relation_size(oid) / 8192 > 8 * relpages::bigint + 4`;
  for (const { name } of grown) await sql`ANALYZE (SKIP_LOCKED) ${sql(name)}`;
}
