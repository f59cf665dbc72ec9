import type { Page } from "playwright-core";
import sharp from "sharp";
import { expect, onTestFinished, test } from "vitest";
import { startMockSite } from "@/packages/cache/tests/support/mock-site";
import { openAdminPage } from "../support/admin";
import { expectAccessible } from "../support/browser";
import { eventually } from "../support/eventually";
import { adminHeaders, sql, viaEdge } from "../support/stack";
import { addProduct } from "../support/storefront";

const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();

async function fill(page: Page, values: Record<string, string>): Promise<void> {
  for (const [label, value] of Object.entries(values)) await page.getByLabel(label, { exact: true }).fill(value);
}

async function photo(background: string) {
  const image = sharp({ create: { width: 60, height: 90, channels: 3, background } });
  return { name: `${background}.png`, mimeType: "image/png", buffer: await image.png().toBuffer() };
}

test("an ordinary product gains a slug, a gallery and variants, and a sale under the edit is shown", async () => {
  const id = await addProduct();
  onTestFinished(async () => {
    await sql`DELETE FROM products WHERE sku = 'GRID-L'`;
    await sql`DELETE FROM product_groups WHERE slug = 'grid-lantern'`;
  });
  const page = await openAdminPage(`/admin/products/${id}`, { allowErrors: [/status of 40[09]/] });
  await press(page, "Add an option");
  await page.getByLabel("Add pictures").setInputFiles([await photo("red"), await photo("blue")]);
  await fill(page, { "Alt text of picture 2": "From behind", Slug: "grid-lantern", "Name of option 1": "Size" });
  await press(page, "Move picture 2 up");
  await press(page, "Add a variant");
  await fill(page, { "Size of variant 1": "S", "Size of variant 2": "S", "SKU of variant 2": "GRID-L" });
  await fill(page, { "Stock of variant 1": "9", "Stock of variant 2": "many" });
  await press(page, "Save changes");
  await page.getByText("Stock of variant 2: must be a whole number").waitFor();

  await fill(page, { "Stock of variant 2": "" });
  await sql`UPDATE products SET stock = 48 WHERE id = ${id}`;
  await press(page, "Save changes");
  await page.getByText("Changed meanwhile to: 48").waitFor();
  await expectAccessible(page);
  await press(page, "Save changes");
  await page.getByText('are both "S"').waitFor();

  await fill(page, { "Size of variant 2": "L" });
  await press(page, "Move variant 2 up");
  await page.getByRole("button", { name: "Save changes" }).dblclick();
  await page.getByText("Saved. Shoppers").waitFor();
  expect(await (await viaEdge(`/api/admin/products/${id}/group`, { headers: adminHeaders })).json()).toMatchObject({
    slug: "grid-lantern",
    gallery: [{ alt: "From behind" }, { alt: "" }],
    variants: [
      { options: ["L"], price: 200_000, stock: null },
      { options: ["S"], id, stock: 9 },
    ],
  });
  await page.goto("/admin/products?q=GRID-L");
  await page.getByRole("link", { name: "Test lantern (L)" }).waitFor();
});

test("a category is added, moved, renamed and removed, and the storefront follows", async () => {
  onTestFinished(async () => {
    await sql`DELETE FROM categories WHERE slug = 'kites'`;
    await sql`UPDATE categories SET position = NULL`;
  });
  const id = await addProduct();
  const page = await openAdminPage("/admin/categories", { allowErrors: [/status of 409/] });
  await press(page, "New category");
  await fill(page, { Name: "Kites" });
  await press(page, "Add category");
  await press(page, "Move Kites up");
  await expect.poll(() => page.locator("main li").last().textContent()).not.toContain("Kites");
  await press(page, "Edit Kites");
  await page.getByLabel("New picture").setInputFiles(await photo("green"));
  await fill(page, { Name: "Paper kites" });
  await press(page, "Save changes");
  await eventually(async () => expect(await (await viaEdge("/danh-muc/kites")).text()).toContain("Paper kites"));

  await sql`UPDATE products SET category_id = (SELECT id FROM categories WHERE slug = 'kites') WHERE id = ${id}`;
  await press(page, "Edit Paper kites");
  await page.getByText("Remove this category").click();
  await press(page, "Remove");
  await page.getByText("still has products").waitFor();
  await page.getByLabel("Move its products to").selectOption("2");
  await press(page, "Remove");
  await eventually(async () => expect((await viaEdge("/categories/kites")).status).toBe(404));
  expect(await sql`SELECT category_id FROM products WHERE id = ${id}`).toEqual([{ categoryId: 2 }]);
});

test("by default a loopback picture is refused, listed and can be retried, and its product stays on sale", async () => {
  const site = await startMockSite((_, response) => response.end());
  const id = await addProduct();
  onTestFinished(async () => void (await sql`DELETE FROM picture_sources WHERE url = ${site.url}`));
  const body = JSON.stringify({ variants: [{ id, picture: site.url }] });
  await viaEdge(`/api/admin/products/${id}/group`, { method: "PATCH", headers: adminHeaders, body });
  const page = await openAdminPage("/admin/products/pictures");
  const failure = page.getByRole("row").filter({ hasText: site.url }).filter({ hasText: "PICTURE_HOSTS" });
  await failure.waitFor();
  const [retried] = await Promise.all([page.waitForResponse(/retry/), failure.getByRole("button").click()]);
  expect([retried.status(), (await viaEdge(`/api/prices/${id}`)).status, site.requests]).toEqual([202, 200, []]);
});
