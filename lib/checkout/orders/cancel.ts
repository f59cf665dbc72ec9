import { Problem } from "@/lib/platform/http/problem";
import { readCardPayment } from "../payments/read";
import { afterClosingSession } from "../payments/session";
import { updatePayment } from "../payments/settle";
import type { PaymentServices } from "../payments/stripe";
import { type Order, readOrder } from "./read";
import { refundRest } from "./refund";
import { lockOrder, markCancelled } from "./stock";

/** Cancels an order, puts its goods back in stock and refunds what a card has paid. Cancelling it again changes nothing. */
export async function cancelOrder(services: PaymentServices, id: number, actor: string): Promise<Order> {
  await afterClosingSession(services, id, async (tx) => {
    const order = await lockOrder(tx, id);
    if (order.cancelledAt) return;
    if (order.shippedAt) throw new Problem(409, `Order ${id} has been shipped. Refund and restock it instead.`);
    await markCancelled(tx, id, { actor });
    const payment = await readCardPayment(tx, id);
    if (payment?.status === "waiting") await updatePayment(tx, id, { status: "closed" });
    if (payment?.status === "paid") await refundRest(tx, id, actor);
  });
  services.cards?.wakeRefunds();
  return readOrder(services.sql, "everyone", id);
}
