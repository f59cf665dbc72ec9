import type Stripe from "stripe";
import { transaction } from "@/db/transaction";
import { Problem } from "@/lib/platform/http/problem";
import { settleRefund } from "./refunds";
import { settleSession } from "./settle";
import type { Cards, PaymentServices } from "./stripe";

/** Takes in one of Stripe's events. An error answers with a 5xx, and Stripe then sends the event again. */
export async function receiveEvent(services: PaymentServices, body: Buffer, signature: string): Promise<void> {
  const { cards, write, writer } = services;
  if (!cards) throw new Problem(404, "The shop does not take cards.");
  const event = verify(cards, body, signature);
  switch (event.type) {
    case "checkout.session.completed":
    case "checkout.session.expired":
    case "checkout.session.async_payment_succeeded":
    case "checkout.session.async_payment_failed":
      await write((tx) => settleSession(tx, cards, event.data.object, event.type.endsWith("failed")));
      return cards.wakeRefunds();
    case "refund.created":
    case "refund.updated":
    case "refund.failed":
      return transaction(writer, (tx) => settleRefund(tx, event.data.object));
  }
}

function verify({ stripe, webhookSecret }: Cards, body: Buffer, signature: string): Stripe.Event {
  try {
    return stripe.webhooks.constructEvent(body, signature, webhookSecret);
  } catch {
    throw new Problem(400, "The Stripe-Signature header is missing, too old, or does not match this body.");
  }
}
