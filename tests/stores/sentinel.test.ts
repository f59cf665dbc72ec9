import { Redis } from "ioredis";
import { expect, onTestFinished, test } from "vitest";
import { closeServices, openServices } from "@/lib/origin/open";
import { readSettings } from "@/lib/platform/settings";
import { getPrices } from "@/lib/pricing/prices";
import { freePort } from "@/lib/system/ports";
import { eventually } from "../support/eventually";
import { startSentinelGroup } from "../support/sentinel";
import { startStores } from "../support/stores";

test("after a failover the shop caches on the new master, and believes nothing that it missed", async () => {
  const stores = await startStores();
  onTestFinished(stores.stop);
  const group = await startSentinelGroup(stores.dir);
  onTestFinished(group.stop);
  await stores.sql`INSERT INTO assets (path, content_type, body) VALUES ('/img/a', 'image/webp', '')`;
  await stores.sql`INSERT INTO pictures (small, large) VALUES ('/img/a', '/img/a')`;
  await stores.sql`INSERT INTO categories (id, slug, name, name_vi, picture_id) VALUES (1, 'hats', 'Hats', 'Nón', 1)`;
  await stores.sql`INSERT INTO products (id, sku, name, category_id, price, stock) VALUES (1, 'X-1', 'Nón lá', 1, 85000, 5)`;
  // The first sentinel of the list is gone.
  const REDIS_URL = group.url.replace("@", `@127.0.0.1:${await freePort()},`);
  const shop = await openServices(readSettings({ ...stores.env, REDIS_URL, LOG_LEVEL: "silent" }));
  onTestFinished(() => closeServices(shop));
  const [master, replica] = [new Redis(group.master.url), new Redis(group.replica.url)];
  onTestFinished(() => replica.disconnect());
  await eventually(async () => expect((await getPrices(shop.prices, [1])).source).toBe("hit"));
  await eventually(async () => expect(await replica.keys("cho-pho:*price-1#*")).toHaveLength(1));

  // The replica keeps the old price and never hears of its invalidation.
  await replica.config("SET", "masterauth", "wrong");
  await master.client("KILL", "TYPE", "replica");
  master.disconnect();
  await shop.write((tx) => tx`UPDATE products SET price = 99000`);
  process.kill(group.master.pid, "SIGKILL");
  await group.promoted();
  expect(await replica.keys("cho-pho:*price-1#*")).toHaveLength(1);

  const seen = new Set<number | undefined>();
  await eventually(async () => {
    const { prices, source } = await getPrices(shop.prices, [1]);
    seen.add(prices[0]?.price);
    expect(source).toBe("hit");
  });
  expect([...seen]).toEqual([99000]);
});
