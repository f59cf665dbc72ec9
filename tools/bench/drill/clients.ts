import assert from "node:assert/strict";
import { randomInt, randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { StackInfo } from "@/cli/stack/data-folder";
import type { Sql } from "@/db/client";
import { Visitor } from "@/tests/support/visitor";
import { okJson, readPage, readPrices, runJob } from "../answers";
import { NEW_PRICE } from "./history";
import { PAGES, type Traffic } from "./traffic";

export function repriceBySql(sql: Sql, id: number): Promise<unknown> {
  return sql`UPDATE products SET price = ${NEW_PRICE} WHERE id = ${id}`;
}

/** Buys as a careful client would: it repeats one idempotency key until it gets a plain yes or no. */
export async function buy(traffic: Traffic, edgeUrl: string): Promise<void> {
  const visitor = new Visitor(edgeUrl);
  const post = (path: string, body: unknown, signal: AbortSignal, key = ""): Promise<Response> =>
    visitor.fetch(path, {
      method: "POST",
      body: JSON.stringify(body),
      headers: { "content-type": "application/json", ...(key && { "idempotency-key": key }) },
      signal,
    });
  let cart: { total: number } | undefined;
  for (const productId of [randomInt(1, PAGES + 1), randomInt(1, PAGES + 1)]) {
    cart = await traffic.record("buy", (signal) => okJson(post("/api/cart", { productId, quantity: 1 }, signal)));
    if (!cart) return;
  }

  const key = randomUUID();
  const form = { name: "Test Shopper", phone: "0900000000", address: "1 Test Street", expectedTotal: cart?.total };
  for (let tries = 0; tries < 600; tries++) {
    const order = await traffic.record("buy", async (signal) => {
      const response = await post("/api/checkout", form, signal, key);
      const body: { id?: string; reason?: string; detail?: string } = await response.json();
      assert.ok(response.ok || body.reason === "total", body.detail);
      return body;
    });
    if (order?.reason === "total") return;
    if (order) return void traffic.history.orders.push(String(order.id));
    await sleep(100);
  }
  throw new Error("A checkout never got an answer");
}

/** Shoppers, buyers, the admin API and plain SQL. Price readers also go to each origin, so that none can hide. */
export function addClients(traffic: Traffic, stack: StackInfo, sql: Sql): void {
  const { edgeUrl, originUrls } = stack;
  for (const base of [edgeUrl, edgeUrl, ...originUrls])
    traffic.addReader((ids, signal) => readPrices(base, ids, signal));
  traffic.repeat(50, () => traffic.record("page", (signal) => readPage(edgeUrl, randomInt(1, PAGES + 1), signal)));
  traffic.addWriter("sql", (id) => repriceBySql(sql, id));
  traffic.addWriter("app", (id, signal) =>
    runJob(stack, { select: { ids: [id] }, change: { price: NEW_PRICE } }, signal),
  );
  for (const _ of [1, 2]) traffic.repeat(100, () => buy(traffic, edgeUrl));
}
