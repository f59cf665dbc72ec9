import { afterAll, expect, test, vi } from "vitest";
import { updateSchema } from "@/lib/origin/schema";
import { currency } from "@/lib/pricing/currency";
import { adoptCurrency } from "@/lib/pricing/stored-currency";
import { startStores } from "../support/stores";

const { sql, env, stop } = await startStores();
vi.stubEnv("SHOP_CURRENCY", undefined);
afterAll(async () => {
  vi.unstubAllEnvs();
  await stop();
});

test("a new database takes the first currency that it is given, and keeps it", async () => {
  await adoptCurrency(sql, "KWD");
  await expect(adoptCurrency(sql, "USD")).rejects.toThrow(
    "SHOP_CURRENCY is USD, but this shop's prices and orders are in KWD",
  );
  await adoptCurrency(sql, undefined);
  expect(currency()).toEqual({ code: "KWD", decimals: 3 });
});

test("a shop from before currencies were kept is in đồng, whatever its first start then asks for", async () => {
  await sql`DROP TABLE shop_currency`;
  await sql`DELETE FROM migrations WHERE name = '0025_currency.sql'`;
  await sql`INSERT INTO catalog_seeded DEFAULT VALUES`;
  await updateSchema(env.DATABASE_URL);
  await expect(adoptCurrency(sql, "USD")).rejects.toThrow("are in VND");
});
