import type { Page } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { AISLE, closeAisle, openAisle, settled } from "../integration/catalog/aisle";
import { expectAccessible, openPage } from "../support/browser";
import { sql, viaEdge } from "../support/stack";
import { setPricePoll, startSale } from "../support/storefront";

// Groups 701 to 724 have a hundred variants each. Those of group 701 are 700001 to 700100, from ₫49,000 to ₫148,000.
beforeAll(async () => {
  await openAisle();
  await sql`
    INSERT INTO product_groups SELECT n, 'áo-' || n, 'Áo ' || n, 'Frock ' || n, '{Size}' FROM generate_series(701, 724) n`;
  await sql`
    INSERT INTO products (id, sku, name, category_id, price, stock, group_id, options)
    SELECT 700001 + n, 'T-' || n, 'Áo', ${AISLE.id}, 49000 + n % 100 * 1000 + n / 100, 5, 701 + n / 100, ARRAY[(n % 100)::text]
    FROM generate_series(0, 2399) n`;
  await settled();
});
afterAll(async () => {
  await closeAisle();
  await sql`DELETE FROM product_groups WHERE id BETWEEN 701 AND 724`;
  await settled();
});

const firstCard = (page: Page) => expect.poll(() => page.locator(".cards li").first().textContent());

test("a page of large groups shows live “from” prices that fit its filters, and is renewed only when they refute it", async () => {
  const path = `${AISLE.path}?sort=price-asc&band=50k-200k&stock=1`;
  expect(await (await viaEdge(path)).text()).not.toMatch(/50,001|50001|Sold out</);
  const page = await openPage();
  await page.setViewportSize({ width: 340, height: 700 });
  await setPricePoll(page, 1);
  const fetched: string[] = [];
  page.on("request", (request) => request.resourceType() === "fetch" && fetched.push(request.url()));
  await page.goto(path);
  await firstCard(page).toBe("Áo 701Frock 701from ₫50,000");
  expect(await page.locator(".listing-head p").textContent()).toBe("24 products");
  await expectAccessible(page);
  await expect.poll(() => fetched.filter((url) => url.includes("groups=")).length).toBeGreaterThan(2);
  expect(fetched.filter((url) => url.includes(AISLE.path))).toEqual([]);

  await sql`UPDATE products SET stock = 0 WHERE id = 700002`;
  await firstCard(page).toBe("Áo 702Frock 702from ₫50,001");
  await page.getByRole("link", { name: "Áo 702" }).click();
  await page.waitForURL("/products/700102");
});

test("a card opens the variant whose price it shows, and a whole SKU opens its own", async () => {
  const page = await openPage();
  const link = (name: string) => expect.poll(() => page.getByRole("link", { name }).getAttribute("href"));
  await setPricePoll(page, 1);
  await startSale(700250, "1 h", 30_000);
  await page.goto(AISLE.path);
  await link("Áo 703").toBe("/products/700250");
  await sql`UPDATE products SET stock = 0 WHERE id = 700250`;
  await link("Áo 703").toBe(`/products/${encodeURIComponent("áo-703")}`);

  await page.getByRole("combobox").fill("T-2345");
  await page.getByRole("option", { name: "Áo 724 · Frock 724 · 45" }).click();
  await page.waitForURL("/products/702346");
  await page.goto("/search?q=T-2345");
  await firstCard(page).toBe("Áo 724 – 45Frock 724₫94,023");
  await link("Áo 724").toBe("/products/702346");
});

test("a group is sold out only when all its variants are, and a suggestion leads to it", async () => {
  await sql`UPDATE products SET stock = CASE id WHEN 700100 THEN NULL ELSE 0 END, price = 9000 WHERE group_id = 701`;
  const page = await openPage();
  await setPricePoll(page, 1);
  await page.goto(AISLE.path);
  await firstCard(page).toBe("Áo 701Frock 701₫9,000");
  await sql`UPDATE products SET stock = 0 WHERE id = 700100`;
  await firstCard(page).toBe("Áo 701Frock 701₫9,000Sold out");

  await page.goto("/danh-muc/test-aisle?sort=price-desc");
  await firstCard(page).toMatch(/^Áo 724từ 49.023\s₫$/);
  await page.getByRole("combobox").fill("frock 703");
  await page.getByRole("option", { name: "Áo 703", exact: true }).click();
  await page.waitForURL(`**/san-pham/${encodeURIComponent("áo-703")}`);
});

test.each([
  ["groups=x", "group id"],
  [`groups=${Array(49).fill(1)}`, "at most 48 groups"],
  ["groups=1&band=cheap", "band parameter"],
])("the price API refuses ?%s by name", async (query, cause) => {
  const response = await viaEdge(`/api/prices?${query}`);
  expect([response.status, await response.text()]).toEqual([400, expect.stringContaining(cause)]);
});
