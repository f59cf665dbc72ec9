import { expect, onTestFinished, test } from "vitest";
import { cachingHeaders } from "@/lib/origin/exchange";
import { closeServices, openServices } from "@/lib/origin/open";
import { readSettings } from "@/lib/platform/settings";
import { startLink } from "@/packages/cache/tests/support/link";
import { eventually } from "../support/eventually";
import { addCategory, startStores } from "../support/stores";

test("a page made from values that PostgreSQL could not confirm is marked, and is not public", async () => {
  const stores = await startStores();
  onTestFinished(stores.stop);
  await addCategory(stores.sql, 1);
  const link = await startLink(stores.env.DATABASE_URL);
  const services = await openServices(readSettings({ ...stores.env, DATABASE_URL: link.url, LOG_LEVEL: "silent" }));
  onTestFinished(() => closeServices(services).then(link.close));
  async function page() {
    const unconfirmedReads = services.catalog.unconfirmedReads();
    const categories = await services.catalog.categories("en");
    const exchange = { services, request: { method: "GET" }, policy: "page", unconfirmedReads };
    return { categories, headers: cachingHeaders(exchange, 200, false) };
  }
  await eventually(() => expect(services.cache.status.fresh).toBe(true));
  const { categories, headers } = await page();
  expect(headers["Cache-Control"]).toMatch(/^public/);

  link.cut();
  await eventually(() => expect(services.cache.status.fresh).toBe(false));
  expect(await page()).toEqual({
    categories,
    headers: { "Cache-Control": "private, no-store", "Cache-Status": "cho-pho; hit; detail=unconfirmed" },
  });
  link.mend();
  await eventually(async () => expect((await page()).headers).toEqual(headers));
});
