import { and, eq, isNull } from "drizzle-orm";
import type Stripe from "stripe";
import { z } from "zod";
import type { Transaction } from "@/db/client";
import { expr, onlyRow, orm } from "@/db/orm";
import { orders } from "@/db/schema/checkout";
import { ORDERS } from "@/lib/platform/i18n/cart";
import { currency } from "@/lib/pricing/currency";
import { refusal } from "../cart/refusal";
import { totalParts } from "../delivery/parts";
import { lockOrder } from "../orders/stock";
import { isChargeable, toStripeAmount } from "./amounts";
import { readCardPayment } from "./read";
import { type CardPayment, cardPayments } from "./schema";
import { isProcessing, settleSession, stopWaiting } from "./settle";
import { type Cards, isKeyRefused, isRejection, type PaymentServices } from "./stripe";
import { reportTrouble } from "./trouble";

type Session = Stripe.Checkout.Session;

/** How long an order's goods are held for its card payment. */
const HOLD_MINUTES = 30;
/** Stripe refuses a life of under 30 minutes by its own clock. The sweep expires a session on time, so this is a backstop. */
const SESSION_MINUTES = 35;

export const paymentMethod = z.enum(["cash", "card"], "must be cash or card");

export function requireCards({ cards }: PaymentServices): Cards {
  if (!cards) throw refusal(409, "noCards", "The shop does not take cards.");
  return cards;
}

/** Starts the wait for a card, in the transaction that places the order. A total that Stripe would refuse undoes it. */
export async function holdForCard(
  tx: Transaction,
  { id: orderId, total }: { id: number; total: number },
): Promise<void> {
  if (!isChargeable(total, currency())) throw refusal(409, "cardAmount", "A card cannot be charged this total.");
  await orm(tx)
    .insert(cardPayments)
    .values({
      orderId,
      heldUntil: expr`now() + make_interval(mins => ${HOLD_MINUTES})`,
      checkAt: expr`now() + interval '1 minute'`,
    });
}

/**
 * Where to pay for an order, or nothing if it is not waiting for a card. Every tab and every retry gets the same session.
 * A session's URL is given out only once it is stored, so nobody can pay one that a crash or a race has left behind.
 */
export async function paymentUrl(services: PaymentServices, orderId: number): Promise<string | undefined> {
  const { sql } = services;
  const payment = await readCardPayment(sql, orderId);
  if (payment?.status !== "waiting" || payment.wantsCash) return undefined;
  const cards = requireCards(services);
  if (payment.url) return payment.url;

  const order = await orm(sql).select().from(orders).where(eq(orders.id, orderId)).then(onlyRow);
  const session = await createSession(cards, sessionFor(cards, order, payment)).catch(async (error) => {
    if (!isRejection(error) && !isKeyRefused(error)) throw stripeIsAway(services, error);
    if (error.code?.startsWith("amount_too_")) throw refusal(409, "cardAmount", error.message);
    await reportTrouble(services, orderId, `Stripe refused to open a payment page: ${error.message}`);
    throw refusal(409, "cardsRefused", "Stripe refuses to take this payment, and the shop has been told why.");
  });
  const { count } = await orm(sql)
    .update(cardPayments)
    .set({ sessionId: session.id, url: session.url, trouble: "" })
    .where(and(eq(cardPayments.orderId, orderId), eq(cardPayments.status, "waiting"), isNull(cardPayments.sessionId)));
  // The spare session would expire by itself, so a failure here loses nothing.
  if (count === 0) await cards.stripe.checkout.sessions.expire(session.id).catch(() => {});
  return paymentUrl(services, orderId);
}

/** If Stripe will not take the e-mail address, its own page asks for one. */
function createSession({ stripe }: Cards, params: Stripe.Checkout.SessionCreateParams): Promise<Session> {
  return stripe.checkout.sessions.create(params).catch((error) => {
    if (!isRejection(error) || (error.code !== "email_invalid" && error.param !== "customer_email")) throw error;
    return stripe.checkout.sessions.create({ ...params, customer_email: undefined });
  });
}

function sessionFor(
  { publicUrl }: Cards,
  order: typeof orders.$inferSelect,
  { reference }: CardPayment,
): Stripe.Checkout.SessionCreateParams {
  const { id, total, email, locale } = order;
  const name = ORDERS[locale].order(id);
  const parts = totalParts(order, locale).map((part) => part.join(": "));
  const description = parts.join(" · ") || undefined;
  const back = `${publicUrl}/api/orders/${id}/payment?locale=${locale}`;
  const price = { currency: currency().code.toLowerCase(), unit_amount: toStripeAmount(total, currency()) as number };
  return {
    mode: "payment",
    // One item for the whole order, in the shop's own currency, leaves Stripe nothing to add up or convert.
    line_items: [{ quantity: 1, price_data: { ...price, product_data: { name, description } } }],
    adaptive_pricing: { enabled: false },
    // Some accounts have it on by default. It makes Stripe the seller, with its own tax and payment methods.
    managed_payments: { enabled: false },
    allowed_payment_method_types: ["card"],
    client_reference_id: reference,
    metadata: { shop: publicUrl, order: id },
    payment_intent_data: { description: name },
    customer_email: email || undefined,
    locale,
    expires_at: Math.floor(Date.now() / 1000) + SESSION_MINUTES * 60,
    success_url: back,
    cancel_url: back,
  };
}

/** Asks Stripe about an order's session, in case its event is late or lost. It is expired if the order has stopped waiting. */
export async function checkSession({ sql, write, cards }: PaymentServices, orderId: number): Promise<void> {
  const payment = await readCardPayment(sql, orderId);
  if (!cards || !payment?.sessionId || payment.status === "paid") return;
  const session = await (payment.status === "waiting"
    ? cards.stripe.checkout.sessions.retrieve(payment.sessionId)
    : expireSession(cards, payment.sessionId));
  if (session && session.status !== "open") await write((tx) => settleSession(tx, cards, session));
}

/**
 * Makes sure that an order can no longer be paid by card, and then runs `work` with the order locked. If the shopper has
 * paid first, `work` finds the order paid. Stripe is called before the transaction, so no lock waits for it.
 */
export async function afterClosingSession(
  services: PaymentServices,
  orderId: number,
  work: (tx: Transaction, session?: Session) => Promise<void>,
): Promise<void> {
  const { sql, write, cards } = services;
  const seen = await readCardPayment(sql, orderId);
  const sessionId = seen?.status === "waiting" && seen.sessionId;
  const session = sessionId ? await closeSession(services, orderId, sessionId) : undefined;
  const isDone = await write(async (tx) => {
    await lockOrder(tx, orderId);
    // Locked too, or a session could be stored between this look and the commit.
    const [now] = await orm(tx).select().from(cardPayments).where(eq(cardPayments.orderId, orderId)).for("update");
    if (now?.sessionId !== seen?.sessionId) return false;
    if (cards && session?.payment_status === "paid") await settleSession(tx, cards, session);
    await work(tx, session);
    return true;
  });
  if (!isDone) await afterClosingSession(services, orderId, work);
}

/**
 * Without a key that works, waiting for Stripe would hold the goods for ever. So the order goes on, and the sweep keeps
 * asking about the session: if it turns out to be paid, that is a stray payment.
 */
async function closeSession(services: PaymentServices, orderId: number, id: string): Promise<Session | undefined> {
  let cause = "The shop has no Stripe keys.";
  try {
    if (services.cards) return await expireSession(services.cards, id);
  } catch (error) {
    if (!isKeyRefused(error)) throw stripeIsAway(services, error);
    cause = error.message;
  }
  const note = `The payment page could not be closed, so check in Stripe's Dashboard that it was not paid. ${cause}`;
  await reportTrouble(services, orderId, note);
  return undefined;
}

/** The session as it ended, or nothing if the Stripe account does not have it, as after a move from test keys to live ones. */
async function expireSession({ stripe }: Cards, id: string): Promise<Session | undefined> {
  try {
    return await stripe.checkout.sessions.expire(id);
  } catch (error) {
    if (!isRejection(error)) throw error;
    if (error.code === "resource_missing") return undefined;
    // Only an open session can be expired, so this one has probably ended already.
    const session = await stripe.checkout.sessions.retrieve(id);
    if (session.status === "open") throw error;
    return session;
  }
}

/** Turns an order that is waiting for a card into a cash order. Any other order stays as it is. */
export async function chooseCash(services: PaymentServices, orderId: number): Promise<void> {
  // Stored first, because Stripe's event for the expiry may get here before its answer, and would cancel the order.
  const { count } = await orm(services.sql)
    .update(cardPayments)
    .set({ wantsCash: true, checkAt: expr`now() + interval '10 seconds'` })
    .where(and(eq(cardPayments.orderId, orderId), eq(cardPayments.status, "waiting")));
  if (count === 0) return;
  await afterClosingSession(services, orderId, async (tx, session) => {
    if (!isProcessing(session)) await stopWaiting(tx, orderId);
  });
}

function stripeIsAway({ log }: PaymentServices, error: unknown): Error {
  log.warn({ err: error }, "a request to Stripe failed");
  return refusal(503, "cardsAway", "Stripe did not answer as it should. Try again in a moment.");
}
