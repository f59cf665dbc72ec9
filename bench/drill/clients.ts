import assert from "node:assert/strict";
import { randomInt, randomUUID } from "node:crypto";
import type { Sql } from "@/db/client";
import { Visitor } from "@/tests/support/visitor";
import { okJson, readPage, readPrices, runJob } from "../answers";
import { SCARCE_CODE } from "./discounts";
import { NEW_PRICE } from "./history";
import type { Target } from "./target";
import { PAGES, type Traffic } from "./traffic";

export function repriceBySql(sql: Sql, id: number): Promise<unknown> {
  return sql`UPDATE products SET price = ${NEW_PRICE} WHERE id = ${id}`;
}

export interface Cart {
  visitor: Visitor;
  total: number;
  /** The idempotency key of its checkout. */
  key: string;
}

export function post(visitor: Visitor, path: string, body: unknown, signal?: AbortSignal, key = ""): Promise<Response> {
  return visitor.fetch(path, {
    method: "POST",
    body: JSON.stringify(body),
    headers: { "content-type": "application/json", ...(key && { "idempotency-key": key }) },
    signal,
  });
}

const emptyCart = (edgeUrl: string): Cart => ({ visitor: new Visitor(edgeUrl), total: 0, key: randomUUID() });

async function addToCart(cart: Cart, productId: number, signal?: AbortSignal): Promise<Cart> {
  const { total } = await okJson<Cart>(post(cart.visitor, "/api/cart", { productId, quantity: 1 }, signal));
  return Object.assign(cart, { total });
}

/** A code that is used up leaves the cart as it was. */
async function enterCode(cart: Cart, code: string, signal: AbortSignal): Promise<Cart> {
  const answer = await (await post(cart.visitor, "/api/cart/discount", { code }, signal)).json();
  if (answer.reason === "codeSpent") return cart;
  assert.equal(answer.discountCode, code, answer.detail);
  return Object.assign(cart, { total: answer.total });
}

const hasNewTotal = ({ reason }: { reason?: string }): boolean => reason === "total" || reason === "discount";

export async function fillCart(edgeUrl: string, productIds: number[]): Promise<Cart> {
  const cart = emptyCart(edgeUrl);
  for (const productId of productIds) await addToCart(cart, productId);
  return cart;
}

export async function checkOut(
  { visitor, total, key }: Cart,
  signal: AbortSignal,
  payment?: "card",
): Promise<{ status: number; id?: string; paymentUrl?: string; reason?: string; detail?: string }> {
  const form = { name: "Test Shopper", phone: "0900000000", address: "1 Test Street", expectedTotal: total };
  const response = await post(
    visitor,
    "/api/checkout",
    { ...form, ...(payment && { payment, email: `${key}@example.com` }) },
    signal,
    key,
  );
  return { ...(await response.json()), status: response.status };
}

/** Buys as a careful client would: it repeats one idempotency key until it gets a plain yes or no. */
export async function buy(
  traffic: Traffic,
  edgeUrl: string,
  payment?: "card",
  code?: string,
): Promise<{ visitor: Visitor; id: string; paymentUrl?: string } | undefined> {
  const cart = emptyCart(edgeUrl);
  for (const productId of [randomInt(1, PAGES + 1), randomInt(1, PAGES + 1)]) {
    if (!(await traffic.record("cart", (signal) => addToCart(cart, productId, signal)))) return;
  }
  if (code && !(await traffic.record("cart", (signal) => enterCode(cart, code, signal)))) return;
  const order = await traffic.insist(async (signal) => {
    const answer = await checkOut(cart, signal, payment);
    assert.ok(answer.status < 300 || hasNewTotal(answer), answer.detail);
    return answer;
  });
  if (hasNewTotal(order)) return;
  traffic.history.orders.push(String(order.id));
  return { visitor: cart.visitor, id: String(order.id), paymentUrl: order.paymentUrl };
}

/**
 * Shoppers, buyers, the admin API and plain SQL. Price readers also go to each origin, so that none can hide, and price
 * jobs also go to the last origin, so that one which is cut off takes writes too.
 */
export function addClients(traffic: Traffic, { stack, sql, originUrls }: Target): void {
  const { edgeUrl } = stack;
  for (const _ of [1, 2]) traffic.addReader((ids, signal) => readPrices(edgeUrl, ids, signal), "edge price");
  for (const url of originUrls) traffic.addReader((ids, signal) => readPrices(url, ids, signal));
  traffic.repeat(50, () => traffic.record("page", (signal) => readPage(edgeUrl, randomInt(1, PAGES + 1), signal)));
  traffic.addWriter("sql", (id) => repriceBySql(sql, id));
  for (const url of [edgeUrl, ...originUrls.slice(-1)]) {
    traffic.addWriter("app", (id, signal) =>
      runJob({ ...stack, edgeUrl: url }, { select: { ids: [id] }, change: { price: NEW_PRICE } }, signal),
    );
  }
  for (const code of [undefined, SCARCE_CODE]) traffic.repeat(100, () => buy(traffic, edgeUrl, undefined, code));
}
