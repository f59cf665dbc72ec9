import type { Sql } from "@/db/client";

export const OPEN_CODE = "OPEN";
/** Cash and card buyers compete for its uses, and the card orders that are cancelled give theirs back. */
export const SCARCE_CODE = "SCARCE";

/** The amount is odd, so that it does not split evenly between two lines. */
export async function addDiscounts(sql: Sql): Promise<void> {
  await sql`
    INSERT INTO discounts (code, percent, amount, max_uses)
    VALUES (${OPEN_CODE}, 12.5, NULL, NULL), (${SCARCE_CODE}, NULL, 7777, 20) ON CONFLICT DO NOTHING`;
}

/** Each promise is named by how it would be broken. The drill's shop has no delivery charge and no tax. */
export async function auditDiscounts(sql: Sql): Promise<Record<string, boolean>> {
  const wrong = await sql`
    SELECT FROM orders o LEFT JOIN discounts d ON d.code = o.discount_code, LATERAL (
      SELECT sum(price * quantity) AS goods, sum(l.discount) AS shares FROM order_lines l WHERE order_id = o.id) l
    WHERE (total, shares, discount) IS DISTINCT FROM
      (goods - discount, discount, coalesce(amount, round(goods * percent / 100), 0))`;
  const overused = await sql`
    SELECT FROM discounts WHERE max_uses < (SELECT count(*) FROM orders WHERE discount_code = code AND cancelled_at IS NULL)`;
  return {
    "no order had a discount": (await sql`SELECT FROM orders WHERE discount > 0`).count > 0,
    "an order's lines, discount and total do not add up": wrong.count === 0,
    "a code was used more often than it may be": overused.count === 0,
  };
}
