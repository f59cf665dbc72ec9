import { afterAll, expect, test, vi } from "vitest";
import { adoptTimeZone } from "@/lib/admin/shop/time-zone";
import { readShopSettings } from "@/lib/catalog/shop";
import { updateSchema } from "@/lib/origin/schema";
import { adoptCurrency } from "@/lib/pricing/stored-currency";
import { startStores } from "../support/stores";

const { sql, env, stop } = await startStores();
afterAll(async () => {
  vi.unstubAllEnvs();
  await stop();
});

async function zoneAfterStart(machine: string, setting?: string): Promise<string> {
  vi.stubEnv("TZ", machine);
  await adoptTimeZone(sql, setting);
  return (await readShopSettings(sql)).timeZone;
}

test("a new shop takes its machine's zone, and keeps it on another machine", async () => {
  expect(await zoneAfterStart("America/Chicago")).toBe("America/Chicago");
  expect(await zoneAfterStart("Europe/Paris")).toBe("America/Chicago");
});

test("of SHOP_TIME_ZONE and the admin, the later choice stands", async () => {
  expect(await zoneAfterStart("UTC", "Asia/Tokyo")).toBe("Asia/Tokyo");
  await sql`UPDATE shop_settings SET time_zone = 'Europe/Oslo'`;
  expect(await zoneAfterStart("UTC", "Asia/Tokyo")).toBe("Europe/Oslo");
  expect(await zoneAfterStart("UTC", "Asia/Seoul")).toBe("Asia/Seoul");
});

test("a zone that plain SQL has misspelt breaks no page", async () => {
  await sql`UPDATE shop_settings SET time_zone = 'Mars/Olympus'`;
  expect((await readShopSettings(sql)).timeZone).toBe("UTC");
});

test("a shop from before the zone was stored stays on Vietnam's time", async () => {
  vi.stubEnv("SHOP_CURRENCY", undefined);
  await adoptCurrency(sql, "USD");
  await sql`ALTER TABLE shop_settings DROP time_zone, DROP adopted_time_zone`;
  await sql`DELETE FROM migrations WHERE name = '0037_time_zone.sql'`;
  await updateSchema(env.DATABASE_URL);
  expect(await zoneAfterStart("America/Chicago")).toBe("Asia/Ho_Chi_Minh");
});
