import { seedIfEmpty } from "@/db/catalog/seed";
import { connect } from "@/db/client";
import { allowForPooler } from "@/db/pooler";
import { adoptTimeZone } from "@/lib/admin/shop/time-zone";
import { updateSchema } from "@/lib/origin/schema";
import type { Settings } from "@/lib/platform/settings";
import { scaleFromDong } from "@/lib/pricing/currency";
import { adoptCurrency } from "@/lib/pricing/stored-currency";
import { PICTURES } from "../build/build";

/** Migrates the database, and seeds it with the sample if it is new. */
export async function prepareDatabase(
  url: string,
  { CATALOG_SIZE, SHOP_CURRENCY, SHOP_TIME_ZONE }: Settings,
): Promise<void> {
  const usable = await allowForPooler(url).catch((error) => {
    throw new Error(`cannot reach PostgreSQL at DATABASE_URL: ${error.message || error.code}`);
  });
  await updateSchema(usable);
  const sql = connect(usable, { max: 1, query_timeout: 0 });
  try {
    await adoptCurrency(sql, SHOP_CURRENCY);
    await seedIfEmpty(sql, { size: CATALOG_SIZE, picturesDir: PICTURES, fromDong: scaleFromDong });
    await adoptTimeZone(sql, SHOP_TIME_ZONE);
  } finally {
    await sql.end();
  }
}
