import type { Transaction } from "@/db/client";
import { lockCart } from "../cart/edit";
import { refusal } from "../cart/refusal";
import { listWaitingPayments, readCardPayment } from "../payments/read";
import { afterClosingSession, checkSession } from "../payments/session";
import { updatePayment } from "../payments/settle";
import type { PaymentServices } from "../payments/stripe";
import { type Order, readOrder } from "./read";
import { lockOrder, markCancelled } from "./stock";

/** Cancels an order for its shopper if it is still waiting for a card, and returns whether it was. */
export async function withdraw(tx: Transaction, id: number, note: string): Promise<boolean> {
  await lockOrder(tx, id);
  if ((await readCardPayment(tx, id))?.status !== "waiting") return false;
  await updatePayment(tx, id, { status: "closed" });
  await markCancelled(tx, id, { actor: "Shopper", note });
  return true;
}

/** Cancels an unpaid card order. With `cartOwner`, its goods and code go back in that cart, so that it can be changed. */
export async function cancelUnpaidOrder(services: PaymentServices, id: number, cartOwner?: string): Promise<Order> {
  await afterClosingSession(services, id, async (tx) => {
    // Stripe's event for the expiry may have cancelled the order already.
    await withdraw(tx, id, "");
    const { cancelledAt, paidAt, payment } = await lockOrder(tx, id);
    if (cartOwner && cancelledAt && !paidAt && payment === "card") await refillCart(tx, id, cartOwner);
  });
  const order = await readOrder(services.sql, "everyone", id);
  if (order.cancelledAt) return order;
  throw refusal(409, "confirmed", `Order ${id} is confirmed, so only the shop can cancel it.`);
}

/** A line that the cart has already keeps the larger quantity, so a second press adds nothing. */
async function refillCart(tx: Transaction, orderId: number, owner: string): Promise<void> {
  await lockCart(tx, owner);
  await tx`
    INSERT INTO cart_lines AS kept (owner, product_id, quantity, name, seen_price, added_at)
    SELECT ${owner}, product_id, quantity, name, price, now() + position * interval '1 microsecond'
    FROM order_lines WHERE order_id = ${orderId}
    ON CONFLICT (owner, product_id) DO UPDATE SET quantity = greatest(kept.quantity, excluded.quantity)`;
  await tx`
    UPDATE carts c SET discount_code = o.discount_code FROM orders o
    WHERE c.owner = ${owner} AND c.discount_code = '' AND o.id = ${orderId}`;
}

/**
 * Runs a checkout, which withdraws its shopper's unpaid card orders. Stripe is asked first, in case one has just been
 * paid, and their payment pages are closed afterwards. If Stripe is away, the sweep does that, and the checkout goes on.
 */
export async function replacingUnpaidOrders<Result>(
  services: PaymentServices,
  owners: string[],
  checkOut: () => Promise<Result>,
): Promise<Result> {
  const earlier = services.cards ? await listWaitingPayments(services.sql, owners) : [];
  const check = (): Promise<unknown> =>
    Promise.allSettled(earlier.map(({ orderId }) => checkSession(services, orderId)));
  await check();
  const result = await checkOut();
  await check();
  return result;
}
