import { randomUUID } from "node:crypto";
import type { Sql } from "@/db/client";
import { onlyRow, orm } from "@/db/orm";
import { orderLines, orders } from "@/db/schema/checkout";

/** Stores an order of two hats as plain SQL would, with no history and no mail, and returns its id. */
export async function insertOrder(sql: Sql, values: Partial<typeof orders.$inferInsert> = {}): Promise<number> {
  const delivery = { name: "Test Shopper", phone: "0912 345 678", address: "1 Test Street, Hà Nội" };
  const { id } = await orm(sql)
    .insert(orders)
    .values({ owner: "guest:test", idempotencyKey: randomUUID(), ...delivery, total: 100_000, ...values })
    .returning({ id: orders.id })
    .then(onlyRow);
  const line = { productId: 42, sku: "HAT", name: "Nón lá", options: "Size: M", quantity: 2, price: 50_000 };
  await orm(sql)
    .insert(orderLines)
    .values({ orderId: id, position: 0, ...line });
  return id;
}
