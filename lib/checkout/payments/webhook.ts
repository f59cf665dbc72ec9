import type Stripe from "stripe";
import { z } from "zod";
import { transaction } from "@/db/transaction";
import { parseInput } from "@/lib/platform/http/parse";
import { Problem } from "@/lib/platform/http/problem";
import { settleDispute } from "./disputes";
import { settleRefund } from "./refunds";
import { settleSession } from "./settle";
import type { Cards, PaymentServices } from "./stripe";

const envelope = z.object({ type: z.string(), data: z.object({ object: z.object({}) }) }, "The body is not an event.");
const hasId = z.object({ id: z.string() });

/** Takes in one of Stripe's events. An error answers with a 5xx, and Stripe then sends the event again. */
export async function receiveEvent(services: PaymentServices, body: Buffer, signature: string): Promise<void> {
  const { cards, write, writer } = services;
  if (!cards) throw new Problem(404, "The shop does not take cards.");
  const event = verify(cards, body, signature);
  parseInput(envelope, event);
  // Some of the objects that the shop has no use for, such as a balance, have no id.
  if (!hasId.safeParse(event.data.object).success) return;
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
    case "charge.dispute.created":
    case "charge.dispute.updated":
    case "charge.dispute.closed":
      return transaction(writer, (tx) => settleDispute(tx, event.data.object));
  }
}

function verify({ stripe, webhookSecret }: Cards, body: Buffer, signature: string): Stripe.Event {
  try {
    return stripe.webhooks.constructEvent(body, signature, webhookSecret);
  } catch {
    throw new Problem(400, "The Stripe-Signature header is missing, too old, or does not match this body.");
  }
}
