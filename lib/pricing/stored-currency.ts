import type { Queryable } from "@/db/client";
import { onlyRow, orm } from "@/db/orm";
import { shopCurrency } from "./schema";

/** Makes the database's currency this process's. A new database takes `wanted`, and any other must already have it. */
export async function adoptCurrency(sql: Queryable, wanted: string | undefined): Promise<void> {
  await orm(sql)
    .insert(shopCurrency)
    .values({ code: wanted ?? "VND" })
    .onConflictDoNothing();
  const { code } = onlyRow(await orm(sql).select().from(shopCurrency));
  if (wanted && wanted !== code) {
    throw new Error(
      `SHOP_CURRENCY is ${wanted}, but this shop's prices and orders are in ${code}. ` +
        `Unset it, or open a shop in ${wanted} with a new DATA_DIR or DATABASE_URL`,
    );
  }
  process.env.SHOP_CURRENCY = code;
}
