import { isNull } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { expr, orm } from "@/db/orm";
import { shopSettings } from "@/db/schema/shop";
import { isTimeZone } from "@/lib/platform/i18n/format";

/** SHOP_TIME_ZONE sets the shop's zone whenever it is new or has changed. A shop that has none takes its machine's. */
export async function adoptTimeZone(sql: Queryable, wanted: string | undefined): Promise<void> {
  if (wanted) {
    await orm(sql)
      .update(shopSettings)
      .set({ timeZone: wanted, adoptedTimeZone: wanted })
      .where(expr`${shopSettings.adoptedTimeZone} IS DISTINCT FROM ${wanted}`);
    return;
  }
  const machine = new Intl.DateTimeFormat().resolvedOptions().timeZone;
  await orm(sql)
    .update(shopSettings)
    .set({ timeZone: isTimeZone(machine) ? machine : "UTC" })
    .where(isNull(shopSettings.timeZone));
}
