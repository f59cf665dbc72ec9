import type { Transaction } from "@/db/client";
import { transaction } from "@/db/transaction";
import type { Shop } from "@/lib/origin/services";

/** A transaction that resolves only when no request, on any origin, can still see what it replaced. */
export async function write<T>(shop: Shop, work: (tx: Transaction) => Promise<T>): Promise<T> {
  const result = await transaction(shop.writer, work);
  await shop.relay.settle();
  return result;
}
