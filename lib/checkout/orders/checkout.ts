import { and, eq, inArray } from "drizzle-orm";
import { z } from "zod";
import type { Transaction } from "@/db/client";
import { NOW, onlyRow, orm } from "@/db/orm";
import { orders } from "@/db/schema/checkout";
import { lockProducts } from "@/db/transaction";
import { typedText, wholeNumber } from "@/lib/platform/http/fields";
import { Problem } from "@/lib/platform/http/problem";
import { LOCALES } from "@/lib/platform/i18n/locale";
import { type Log, report } from "@/lib/platform/log";
import type { Write } from "@/lib/platform/stores";
import { lockCart } from "../cart/edit";
import { MAX_LENGTH } from "../cart/limits";
import { type Cart, cartJson, EMPTY_CART, isShort, lineName, readCart } from "../cart/read";
import { refusal } from "../cart/refusal";
import { ownerOf, ownersOf, type Shopper } from "../cart/shopper";
import { encodeLines, expectedLines } from "../cart/shown-lines";
import { checkDestination } from "../delivery/destination";
import { chosenQuote, type Quote, quotesFor } from "../delivery/quote";
import { readZones } from "../delivery/zones";
import { explainCode } from "../discounts/messages";
import { listWaitingPayments } from "../payments/read";
import { holdForCard, paymentMethod } from "../payments/session";
import { saveAddress } from "./address";
import { delivery, optional } from "./delivery";
import { recordEvent } from "./history";
import { withdraw } from "./withdraw";

const KEY_ERROR = "must be 1 to 255 characters, in the Idempotency-Key header or in this field";

export const checkoutRequest = delivery.extend({
  expectedTotal: wholeNumber(0, Number.MAX_SAFE_INTEGER),
  expectedLines,
  shippingMethod: optional(typedText(MAX_LENGTH.shippingMethod)),
  locale: z.enum(LOCALES).catch("en"),
  payment: paymentMethod.default("cash"),
  saveAddress: z.union([z.boolean(), z.stringbool()], "must be true or false").optional(),
  idempotencyKey: z.string(KEY_ERROR).min(1, KEY_ERROR).max(255, KEY_ERROR),
});

type CheckoutRequest = z.output<typeof checkoutRequest>;

const PLACED = { id: orders.id, total: orders.total, payment: orders.payment };
type Placed = Pick<typeof orders.$inferSelect, keyof typeof PLACED>;

interface Outcome {
  order: Placed;
  /** The cart afterwards: empty, unless it was filled again before a repeat. */
  cart: Cart;
}

/** Turns the cart into an order if it is what the shopper agreed to, or changes nothing. */
export function checkOut(write: Write, log: Log, shopper: Shopper, request: CheckoutRequest): Promise<Outcome> {
  const owner = ownerOf(shopper);
  let mayExist = false;
  const work = async (tx: Transaction): Promise<Outcome> => {
    // A repeat waits here for the first submission, and then finds its order.
    await lockCart(tx, owner);
    const sameKey = and(inArray(orders.owner, ownersOf(shopper)), eq(orders.idempotencyKey, request.idempotencyKey));
    // Sent together, so they cost one round trip.
    const [[earlier], zones, unpaid] = await Promise.all([
      orm(tx).select(PLACED).from(orders).where(sameKey),
      readZones(tx),
      listWaitingPayments(tx, ownersOf(shopper)),
    ]);
    mayExist = Boolean(earlier);
    if (earlier) return { order: earlier, cart: await readCart(tx, owner) };

    const zone = checkDestination(zones, request);
    // A shopper who orders again must not be able to pay twice, and may need the goods that their unpaid order holds.
    for (const { orderId, wantsCash } of unpaid)
      if (!wantsCash) await withdraw(tx, orderId, "A new order replaced it.");
    await lockProducts(tx, tx`SELECT product_id FROM cart_lines WHERE owner = ${owner}`);
    const cart = await readCart(tx, owner, { ...request, owners: ownersOf(shopper) });
    if (cart.lines.length === 0 && shopper.sessionEnded) throw refusal(401, "signedOut", "The session has ended.");
    const quote = chosenQuote(quotesFor(zone, cart.subtotal, cart.saving), request.shippingMethod);
    refuseIfChanged(cart, quote, request);
    const order = await placeOrder(tx, owner, cart, quote, request);
    if (shopper.session && request.saveAddress) await saveAddress(tx, shopper.session, request);
    // Only the commit is left, and PostgreSQL may carry it out even if its answer is lost.
    mayExist = true;
    return { order, cart: EMPTY_CART };
  };
  return write(work).catch((error) => {
    if (!mayExist) throw error;
    const { status, message } = report(log, error);
    throw new Problem(status, message, { order: "unknown" });
  });
}

function refuseIfChanged(cart: Cart, quote: Quote, { expectedTotal, expectedLines }: CheckoutRequest): void {
  const fields = { cart: cartJson(cart), quote };
  const short = cart.lines.find(isShort);
  if (short) {
    const detail = `There is not enough stock of ${lineName(short)}: ${short.stock} left, ${short.quantity} in the cart.`;
    throw refusal(409, "stock", detail, fields);
  }
  if (cart.lines.length === 0) throw refusal(409, "empty", "The cart is empty.", fields);
  // A total that leaves the discount out shows that the shopper has seen why, and the order goes on without it.
  if (quote.total !== expectedTotal && cart.code?.problem) {
    const reason = cart.code.problem === "codeUsed" ? "discountUsed" : "discount";
    throw refusal(409, reason, `${explainCode(cart.code, "en")} The total is now ${quote.total}.`, fields);
  }
  if (quote.total !== expectedTotal) {
    throw refusal(409, "total", `The total is now ${quote.total}, not ${expectedTotal}.`, fields);
  }
  if (expectedLines && encodeLines(expectedLines) !== encodeLines(cart.lines)) {
    throw refusal(409, "lines", "The total is the same, but the cart's goods, quantities or prices are not.", fields);
  }
}

async function placeOrder(
  tx: Transaction,
  owner: string,
  cart: Cart,
  quote: Quote,
  request: CheckoutRequest,
): Promise<Placed> {
  const { idempotencyKey, name, phone, address, email, country, postcode, locale } = request;
  // No card can be charged nothing, and no courier has anything to collect.
  const payment = quote.total === 0 ? { payment: "cash" as const, paidAt: NOW } : { payment: request.payment };
  const order = await orm(tx)
    .insert(orders)
    .values({ owner, idempotencyKey, name, phone, address, email, country, postcode, locale, ...payment, ...quote })
    .returning(PLACED)
    .then(onlyRow);
  const lines = cart.lines.map(({ productId, sku, name, nameEn, options, quantity, price, discount }, position) => {
    return {
      order_id: order.id,
      position,
      product_id: productId,
      sku,
      name,
      name_en: nameEn,
      options,
      quantity,
      price,
      discount,
    };
  });
  await tx`
    WITH sold AS (INSERT INTO order_lines ${tx(lines)} RETURNING product_id, quantity),
    emptied AS (DELETE FROM cart_lines WHERE owner = ${owner}),
    used AS (UPDATE carts SET discount_code = '' WHERE owner = ${owner} AND discount_code <> '')
    UPDATE products SET stock = stock - sold.quantity FROM sold WHERE id = sold.product_id AND stock IS NOT NULL`;
  if (order.payment === "card") await holdForCard(tx, order);
  await recordEvent(tx, order.id, { kind: "placed" });
  return order;
}
