import { eq, getTableColumns } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { expr, orm } from "@/db/orm";
import { discounts } from "@/db/schema/checkout";
import type { Cart } from "../cart/read";
import type { CodeProblem } from "../cart/refusal";
import { allot, covers, type Discount } from "./allot";

/** Who is ordering. Only checkout knows more than the cart's owner. */
export interface Buyer {
  owners: string[];
  email?: string;
  phone: string;
}

/** The cart with its code's discount, or with the reason that there is none. For a buyer, this stays true until the commit. */
export async function withCode(sql: Queryable, cart: Cart, text: string, owner: string, buyer?: Buyer): Promise<Cart> {
  const [found] = await orm(sql)
    .select({
      ...getTableColumns(discounts),
      untimely: expr<CodeProblem | null>`
        CASE WHEN ends_at <= statement_timestamp() THEN 'codeEnded' WHEN starts_at > statement_timestamp() THEN 'codeEarly' END`,
    })
    .from(discounts)
    .where(eq(discounts.code, text));
  if (!found) return { ...cart, code: { text, problem: "codeUnknown", minTotal: 0 } };
  const minTotal = found.minTotal ?? 0;
  const problem =
    found.untimely ??
    (await limitReached(sql, found, owner, buyer)) ??
    (cart.subtotal < minTotal
      ? "codeMinimum"
      : cart.lines.some((line) => covers(found, line))
        ? undefined
        : "codeGoods");
  const code = { text, problem, minTotal };
  if (problem) return { ...cart, code };

  const shares = allot(found, cart.lines);
  const discount = shares.reduce((sum, share) => sum + share, 0);
  return {
    ...cart,
    code,
    lines: cart.lines.map((line, at) => ({ ...line, discount: shares[at] ?? 0 })),
    saving: { discount, discountCode: text, freeShipping: found.freeShipping },
  };
}

async function limitReached(
  sql: Queryable,
  { id, code, maxUses, oncePerShopper }: Discount,
  owner: string,
  buyer?: Buyer,
): Promise<CodeProblem | undefined> {
  if (!maxUses && !oncePerShopper) return undefined;
  // Buyers take turns, and each counts in a later statement, which sees the orders of those before.
  if (buyer) await sql`SELECT FROM discounts WHERE id = ${id} FOR UPDATE`;
  const { owners = [owner], email = "", phone = "" } = buyer ?? {};
  // The shopper's own unpaid card order is no use, because their next checkout cancels it.
  const uses = sql`
    FROM orders o WHERE discount_code = ${code} AND discount_code <> '' AND cancelled_at IS NULL
      AND NOT (owner = ${owner} AND EXISTS (
        SELECT FROM card_payments WHERE order_id = o.id AND status = 'waiting' AND NOT wants_cash))`;
  const [{ isUsed, isSpent }] = await sql<[{ isUsed: boolean; isSpent: boolean }]>`
    SELECT ${oncePerShopper} AND (SELECT count(*) > 0 ${uses} AND (
             owner = ANY(${owners}) OR mailbox(email) = mailbox(${email || null})
             OR right(regexp_replace(phone, '[^0-9]', '', 'g'), 9) = ${phone.replace(/\D/g, "").slice(-9) || null}
           )) AS is_used,
           ${maxUses !== null} AND (SELECT count(*) ${uses}) >= ${maxUses} AS is_spent`;
  return isUsed ? "codeUsed" : isSpent ? "codeSpent" : undefined;
}
