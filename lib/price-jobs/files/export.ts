import type { Fragment } from "postgres";
import type { Sql } from "@/db/client";
import type { ExportRow } from "./write";

const SLICE = 1000;

/** The products `p` that meet a condition, each with its sale in force, or else its next one. No connection is held between slices. */
export async function* exportRows(sql: Sql, where: Fragment): AsyncGenerator<ExportRow[]> {
  for (let after = 0; ; ) {
    const rows = await sql<(ExportRow & { id: number })[]>`
      SELECT p.id, p.sku, p.name, p.price, sale.price AS sale_price, sale.starts_at, sale.ends_at
      FROM products p
      LEFT JOIN LATERAL (
        SELECT price, starts_at, ends_at FROM sale_prices
        WHERE product_id = p.id AND ends_at > now() AND price < p.price
        ORDER BY greatest(starts_at, now()), price, id LIMIT 1
      ) AS sale ON true
      WHERE p.id > ${after} AND ${where}
      ORDER BY p.id LIMIT ${SLICE}`;
    const last = rows.at(-1);
    if (!last) return;
    yield rows;
    after = last.id;
  }
}
