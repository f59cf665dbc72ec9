import sharp from "sharp";
import { expect } from "vitest";
import { eventually } from "../support/eventually";
import { jobsApi } from "../support/jobs";
import type { OwnStack } from "../support/launch";
import { type StripeStandIn, stripeError } from "../support/stripe";
import { Visitor } from "../support/visitor";
import { query } from "./support";

export const ACCOUNT = { name: "Test Shopper", email: "shopper@example.com", password: "mật khẩu cũ" };

export const json = async (answer: Promise<Response>) => {
  const response = await answer;
  expect(response.ok, `${response.url} answered ${response.status}`).toBe(true);
  return response.json();
};

export const asAdmin = ({ edgeUrl, adminToken }: OwnStack, path: string, init?: RequestInit) =>
  json(
    fetch(`${edgeUrl}/api/admin${path}`, {
      ...init,
      headers: {
        authorization: `Bearer ${adminToken}`,
        ...(typeof init?.body === "string" && { "content-type": "application/json" }),
      },
    }),
  );

export const post = (stack: OwnStack, path: string, body = {}) =>
  asAdmin(stack, path, { method: "POST", body: JSON.stringify(body) });

async function checkOut(shopper: Visitor, key: string, fields = {}, productId = 42) {
  const { total } = await json(shopper.postJson("/api/cart", { productId, quantity: 2 }));
  const order = { name: ACCOUNT.name, phone: "0912 345 678", address: "1 Test Street, Hà Nội", expectedTotal: total };
  return json(shopper.postJson("/api/checkout", { ...order, ...fields }, { "idempotency-key": key }));
}

export const buy = async (shopper: Visitor, key: string): Promise<number> => (await checkOut(shopper, key)).id;

/** Uses the shop as its owner and a shopper would. */
export async function fill(stack: OwnStack) {
  await query(stack.databaseUrl, "UPDATE products SET price = 100000, stock = 50 WHERE id IN (41, 42, 43)");
  const jobs = jobsApi(stack);
  const cut = await jobs.run({ select: { ids: [41] }, change: { percent: -10 } });
  await jobs.run({ select: { ids: [42] }, change: { price: 1000 }, endsAt: "2099-01-01" });
  const scheduled = await jobs.start({ select: { ids: [43] }, change: { percent: 5 }, startsAt: "2099-01-01" });
  const photo = sharp({ create: { width: 800, height: 800, channels: 3, background: "teal" } }).png();
  await asAdmin(stack, "/products/42/picture", { method: "PUT", body: new Uint8Array(await photo.toBuffer()) });

  const shopper = new Visitor(stack.edgeUrl);
  await json(shopper.postJson("/api/account/register", ACCOUNT));
  const order = await buy(shopper, "before");
  await json(shopper.postJson("/api/cart", { productId: 43, quantity: 3 }));
  return { cut: cut.id, scheduled: scheduled.id, order, cookies: shopper.cookies };
}

/** Adds what format 2 brought: variants, a text page, and card orders in each state, with their refunds and mail. */
export async function fillFormat2(stack: OwnStack, stripe: StripeStandIn) {
  const variants = ["Red", "Blue"].map((colour) => ({
    sku: `TOTE-${colour}`,
    options: [colour],
    price: 90000,
    stock: 20,
  }));
  const group = {
    name: "Túi vải",
    nameEn: "Canvas tote",
    slug: "tote",
    categoryId: 1,
    optionNames: ["Colour"],
    variants,
  };
  await post(stack, "/groups", group);
  await post(stack, "/pages", { title: "Returns", body: "Within **30** days." });
  const productId = Number((await query(stack.databaseUrl, "SELECT id FROM products WHERE sku = 'TOTE-Red'"))[0]?.id);
  const refundsAre = (id: number, statuses: string[]) =>
    eventually(async () => {
      const rows = await query(
        stack.databaseUrl,
        `SELECT status FROM refunds WHERE order_id = ${id} ORDER BY created_at`,
      );
      expect(rows.map(({ status }) => status)).toEqual(statuses);
    });

  async function order(key: string) {
    const fields = { payment: "card", email: `${key}@example.com` };
    const { id, paymentUrl } = await checkOut(new Visitor(stack.edgeUrl), key, fields, productId);
    return { id: id as number, session: stripe.sessionAt(paymentUrl) };
  }
  async function paidOrder(key: string) {
    const made = await order(key);
    stripe.pay(made.session);
    await eventually(async () => expect((await asAdmin(stack, `/orders/${made.id}`)).paymentStatus).toBe("paid"));
    return made;
  }

  const shipped = await paidOrder("shipped");
  for (const tracking of ["FIRST-1", "SECOND-2"]) await post(stack, `/orders/${shipped.id}/ship`, { tracking });
  await post(stack, `/orders/${shipped.id}/refund`, { amount: 90000, restock: [{ productId, quantity: 1 }] });
  await refundsAre(shipped.id, ["succeeded"]);

  const retried = await paidOrder("retried");
  stripe.before = (call) => (call === "POST /v1/refunds" ? stripeError(400, "The balance is too low.") : undefined);
  await post(stack, `/orders/${retried.id}/refund`, { restock: true });
  await refundsAre(retried.id, ["failed"]);
  stripe.before = () => undefined;
  await post(stack, `/orders/${retried.id}/refund`, { restock: true });
  await refundsAre(retried.id, ["failed", "succeeded"]);

  const waiting = await order("waiting");
  const pending = await paidOrder("pending");
  // Stripe takes no refund from here on, so this one is still to be sent when the shop is upgraded.
  stripe.before = (call) => (call === "POST /v1/refunds" ? stripeError(429, "Too many requests.") : undefined);
  await post(stack, `/orders/${pending.id}/refund`, { amount: 30000 });
  return { productId, shipped, retried, waiting, pending };
}
