import { randomUUID } from "node:crypto";
import { expect, onTestFinished } from "vitest";
import type { Transaction } from "@/db/client";
import { eventually } from "./eventually";
import { sql, stack } from "./stack";
import { Visitor } from "./visitor";

export const DELIVERY = { name: "Test Shopper", phone: "0912 345 678", address: "1 Test Street, Hà Nội" };

/** A guest with these quantities in the cart, added in this order. */
export async function shopperWith(items: [id: number, quantity: number][], baseUrl = stack.edgeUrl): Promise<Visitor> {
  const shopper = new Visitor(baseUrl);
  for (const [productId, quantity] of items) {
    expect((await shopper.postJson("/api/cart", { productId, quantity })).status).toBe(200);
  }
  return shopper;
}

/** The same cookies, at another address. */
export function sameCookies(visitor: Visitor, baseUrl = visitor.baseUrl): Visitor {
  const twin = new Visitor(baseUrl);
  for (const [name, value] of visitor.cookies) twin.cookies.set(name, value);
  return twin;
}

export function checkOut(shopper: Visitor, expectedTotal: number, key: string = randomUUID()): Promise<Response> {
  return shopper.postJson("/api/checkout", { ...DELIVERY, expectedTotal }, { "idempotency-key": key });
}

/** Checks out at whatever the total is, and returns the order's id. */
export async function placeOrder(shopper: Visitor): Promise<number> {
  const response = await checkOut(shopper, (await cartOf(shopper)).total);
  expect(response.status).toBe(201);
  return (await response.json()).id;
}

export async function cartOf(shopper: Visitor): Promise<{ lines: Record<string, unknown>[]; total: number }> {
  return (await shopper.fetch("/api/cart")).json();
}

export async function stockOf(id: number): Promise<number | undefined> {
  return (await sql`SELECT stock FROM products WHERE id = ${id}`)[0]?.stock;
}

export function newAccount(): { name: string; email: string; password: string } {
  return { name: "Test Shopper", email: `${randomUUID()}@example.com`, password: "mật khẩu thử" };
}

/** Resolves to the problem, after checking that the response is one. */
export async function problemOf(answer: Promise<Response>, status: number): Promise<Record<string, unknown>> {
  const response = await answer;
  expect([response.status, response.headers.get("content-type")]).toEqual([status, "application/problem+json"]);
  return response.json();
}

export async function endSessions(email: string): Promise<void> {
  await sql`DELETE FROM sessions WHERE user_id = (SELECT id FROM users WHERE email = ${email})`;
}

/** Makes this product's orders fail as if the connection broke, at their insert or their commit, until it is mended. */
export async function breakOrders(productId: number, at: "insert" | "commit"): Promise<() => Promise<void>> {
  const mend = async () => void (await sql`DROP FUNCTION IF EXISTS break_order CASCADE`);
  onTestFinished(mend);
  await sql.unsafe(`
    CREATE FUNCTION break_order() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE connection_failure; END $$;
    CREATE CONSTRAINT TRIGGER break_order AFTER INSERT ON order_lines ${at === "commit" ? "INITIALLY DEFERRED" : ""}
    FOR EACH ROW WHEN (NEW.product_id = ${productId}) EXECUTE FUNCTION break_order()`);
  return mend;
}

/** Holds a product's row until the requests of `start`, which take turns, have waited `count` times. Then `meanwhile` runs. */
export async function whileLocked<T>(
  id: number,
  count: number,
  start: () => Promise<T>,
  meanwhile?: (tx: Transaction) => Promise<unknown>,
): Promise<T> {
  const { started } = await sql.begin(async (tx) => {
    await tx`SELECT FROM products WHERE id = ${id} FOR NO KEY UPDATE`;
    const started = start();
    const waits = new Set<string>();
    await eventually(async () => {
      for (const row of await sql`SELECT virtualtransaction FROM pg_locks WHERE NOT granted`)
        waits.add(row.virtualtransaction);
      expect(waits.size).toBeGreaterThanOrEqual(count);
    });
    await meanwhile?.(tx);
    return { started };
  });
  return started;
}
