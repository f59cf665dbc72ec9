import fc from "fast-check";
import { expect, test } from "vitest";
import { addressOf, edgeUrl } from "@/learn/inspect/addresses";
import { arrivalOf } from "@/learn/inspect/arrival";
import { askShop } from "@/learn/inspect/in-shop";
import { parseShopPath } from "@/learn/inspect/shop-path";
import { Problem } from "@/lib/platform/http/problem";
import { readSettings } from "@/lib/platform/settings";
import { startMockSite } from "@/packages/cache/tests/support/mock-site";
import { eventually } from "../support/eventually";

const SHOP = "https://shop.example";
const shopBehind = (EDGE_URL: string) => readSettings({ EDGE_URL });

test.each([
  [" /products/42#reviews ", "/products/42"],
  [`${SHOP}/sale?page=2`, "/sale?page=2"],
  [SHOP, "/"],
  ["/tim-kiem?q=nón lá", "/tim-kiem?q=n%C3%B3n%20l%C3%A1"],
])("%j is the path %s", (typed, path) => {
  expect(parseShopPath(typed, SHOP)).toBe(path);
});

test("whatever is typed is refused with a 400, or stays on the shop and off its internal routes", () => {
  const piece = fc.constantFrom(
    ...["/", "/", "\\", "@", ":", ".", "..", "%2e", "%2f", "%5c", "%", "?", "#", "\t", "\0", " ", "\ud800"],
    ...["other.example", SHOP, "metrics", "%6detrics", "api/", "inspect", "%69nspect", ".edge"],
  );
  fc.assert(
    fc.property(fc.constantFrom("", "/", SHOP), fc.array(piece, { maxLength: 5 }), (start, pieces) => {
      let path: string;
      try {
        path = parseShopPath(start + pieces.join(""), SHOP);
      } catch (error) {
        return void expect(error instanceof Problem && error.status).toBe(400);
      }
      expect([new URL(path, SHOP).origin, new URL(SHOP + path).origin]).toEqual([SHOP, SHOP]);
      expect(decodeURIComponent(new URL(SHOP + path).pathname)).not.toMatch(/^\/(metrics|(api\/)?inspect|\.edge)\/?$/);
    }),
    { seed: 6, numRuns: 5000 },
  );
});

test("an origin asks its own edge before the public address, and never a CDN's purge API", () => {
  const at = (env: Record<string, string>) => edgeUrl(readSettings({ PUBLIC_URL: SHOP, ...env }));
  expect(at({ PURGE_URLS: "http://edge:3000/" })).toBe("http://edge:3000");
  expect(at({ PURGE_URLS: "https://cdn.example/zones/abc/purge_cache" })).toBe(SHOP);
  expect(at({ PURGE_URLS: "http://edge:3000", EDGE_URL: "http://balancer" })).toBe("http://balancer");
});

test("a visitor is not shown the origin's network address", () => {
  expect(addressOf(readSettings({ HOST: "192.0.2.7" }), "origin").shown).toBe("http://origin:3000");
});

test("a redirect to another host is shown and not followed", async () => {
  const other = await startMockSite((_request, response) => response.end());
  const edge = await startMockSite((_request, response) => response.writeHead(302, { location: other.url }).end());
  expect(await askShop(shopBehind(edge.url), "edge", "/moved")).toMatchObject({ status: 302 });
  expect(other.requests).toEqual([]);
});

test("the ninth inspection at once is turned away, and failed ones give their turn back", async () => {
  const edge = await startMockSite(({ url }, response) => url === "/quick" && response.end());
  const shop = shopBehind(edge.url);
  const held = Array.from({ length: 8 }, () => askShop(shop, "edge", "/slow"));
  await expect(askShop(shop, "edge", "/quick")).rejects.toMatchObject({ status: 503 });
  await eventually(() => expect(edge.requests).toHaveLength(8));
  for (const { socket } of edge.requests) socket.destroy();
  for (const result of await Promise.all(held)) expect(result).toEqual({ error: expect.stringContaining("EDGE_URL") });
  expect(await askShop(shop, "edge", "/quick")).toMatchObject({ status: 200 });
});

test.each([
  [{ transferSize: 9000 }, "network"],
  [{ transferSize: 300, deliveryType: "cache" }, "confirmed"],
  [{ transferSize: 0, deliveryType: "cache" }, "stored"],
  [{ transferSize: 0, deliveryType: "navigational-prefetch" }, "prefetched"],
  [{ transferSize: 9000, activationStart: 120 }, "prerendered"],
])("with no Server-Timing, %j claims only that it was %s", (navigation, delivery) => {
  expect(arrivalOf(navigation)).toMatchObject({ delivery, outcome: "unknown", age: null });
});
