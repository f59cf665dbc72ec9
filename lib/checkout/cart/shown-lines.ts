import { z } from "zod";
import type { Sql } from "@/db/client";
import { transaction } from "@/db/transaction";
import { wholeNumber } from "@/lib/platform/http/fields";
import { MAX_ID, parseInput } from "@/lib/platform/http/parse";
import { type Item, lockCart, updateCart } from "./edit";
import { MAX_QUANTITY } from "./limits";
import type { Cart } from "./read";
import { refusal } from "./refusal";

/** A line as a page showed it. The cart and checkout forms send theirs back as `expectedLines`. */
interface ShownLine extends Item {
  price: number;
}

const productId = wholeNumber(1, MAX_ID);
const shownLine = z.object({
  productId,
  quantity: wholeNumber(1, MAX_QUANTITY),
  price: wholeNumber(0, Number.MAX_SAFE_INTEGER),
});

/** A list in JSON, and the same JSON as text in a form. */
export const expectedLines: z.ZodType<ShownLine[] | undefined> = z
  .preprocess(
    (value) => {
      try {
        return typeof value === "string" ? JSON.parse(value) : value;
      } catch {
        return value;
      }
    },
    z.array(shownLine, "must be a list of lines, each with productId, quantity and price"),
  )
  .optional();

const cartForm = z.object({ expectedLines, remove: productId.optional() });

export function encodeLines(lines: ShownLine[]): string {
  const sorted = lines.toSorted((a, b) => a.productId - b.productId);
  return JSON.stringify(sorted.map(({ productId, quantity, price }) => ({ productId, quantity, price })));
}

export function quantityField(id: number): string {
  return `quantity.${id}`;
}

/**
 * Applies the Remove button and the quantities of a posted cart, and returns the cart if that changed it. Only a
 * quantity that differs from the one shown counts, so an old tab does not undo what another has done.
 */
export async function applyTypedQuantities(
  writer: Sql,
  owner: string,
  form: Record<string, unknown>,
): Promise<Cart | undefined> {
  const { expectedLines: shown = [], remove } = parseInput(cartForm, form);
  const changes: Item[] = [];
  let mistyped = false;
  for (const { productId, quantity } of shown.filter((line) => line.productId !== remove)) {
    const typed = wholeNumber(0, MAX_QUANTITY).safeParse(form[quantityField(productId)] ?? quantity);
    if (!typed.success) mistyped = true;
    else if (typed.data !== quantity) changes.push({ productId, quantity: typed.data });
  }
  if (remove) changes.push({ productId: remove, quantity: 0 });
  const cart = owner && changes.length > 0 ? await updateCart(writer, owner, ...changes) : undefined;
  if (mistyped) throw refusal(400, "badQuantity", `A quantity must be a whole number from 0 to ${MAX_QUANTITY}.`);
  return cart;
}

/** Keeps each shown price that is no longer true, so that the next page marks its line and says what it was. */
export async function markMovedPrices(writer: Sql, owner: string, form: Record<string, unknown>): Promise<void> {
  const shown = expectedLines.safeParse(form.expectedLines).data;
  if (!owner || !shown?.length) return;
  await transaction(writer, async (tx) => {
    await lockCart(tx, owner);
    await tx`
      UPDATE cart_lines SET seen_price = shown.price
      FROM json_to_recordset(${encodeLines(shown)}::text::json) AS shown ("productId" integer, price bigint),
           products p, price_at(p.id, p.price, now()) AS offer
      WHERE owner = ${owner} AND product_id = shown."productId" AND p.id = product_id AND offer.price <> shown.price`;
  });
}
