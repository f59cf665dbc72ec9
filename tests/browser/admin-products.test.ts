import sharp from "sharp";
import { expect, onTestFinished, test } from "vitest";
import { openAdminPage, signInThroughForm } from "../support/admin";
import { expectAccessible, openPage } from "../support/browser";
import { eventually } from "../support/eventually";
import { placeOrder, shopperWith, stockOf } from "../support/selling";
import { sql, viaEdge } from "../support/stack";
import { addProduct } from "../support/storefront";

test("a new picture reaches the cached page, and the old URL keeps working", async () => {
  const id = await addProduct();
  const shopper = await openPage();
  async function pictureInShop() {
    await shopper.goto(`/products/${id}`);
    return shopper
      .locator("main img")
      .first()
      .evaluate((img: HTMLImageElement) => new URL(img.currentSrc).pathname);
  }
  const before = await pictureInShop();

  const page = await openAdminPage(`/admin/products/${id}`);
  await page.getByLabel("New picture").click({ trial: true });
  const buffer = await sharp({ create: { width: 900, height: 600, channels: 3, background: "teal" } })
    .png()
    .toBuffer();
  await page.getByLabel("New picture").setInputFiles({ name: "ảnh mới.png", mimeType: "image/png", buffer });
  await page.getByRole("button", { name: "Remove the picture" }).waitFor();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Save changes" }).click();
  await page.getByText("Saved. Shoppers").waitFor();

  await eventually(async () => expect(await (await viaEdge(`/products/${id}`)).text()).toContain("/img/upload-"));
  await expect.poll(pictureInShop).toContain("/img/upload-");
  expect((await viaEdge(before)).status).toBe(200);
});

test("the admin creates a product, and is told when its stock moved under an edit", async () => {
  onTestFinished(async () => void (await sql`DELETE FROM products WHERE sku = 'FORM-1'`));
  const page = await openAdminPage("/admin/products", { allowErrors: [/status of 409/] });
  await expectAccessible(page);
  await page.getByRole("link", { name: "New product" }).click();
  const fields = { name: "Test basket", sku: "FORM-1", price: "85.000", stock: "5" };
  for (const [name, value] of Object.entries(fields)) await page.fill(`#${name}`, value);
  await page.selectOption("#categoryId", "2");
  await page.getByRole("button", { name: "Create product" }).click();
  await page.getByText("Saved. Shoppers").waitFor();
  const id = Number(/products\/(\d+)/.exec(page.url())?.[1]);
  expect(await page.inputValue("#price")).toBe("85000");

  await page.fill("#stock", "20");
  await placeOrder(await shopperWith([[id, 2]]));
  await sql`UPDATE products SET price = 90000 WHERE id = ${id}`;
  await page.getByRole("button", { name: "Save changes" }).click();
  await page.getByText("Changed meanwhile to: 3").waitFor();
  expect([await stockOf(id), await page.inputValue("#stock")]).toEqual([3, "20"]);
  expect(await page.getByText("Saved. Shoppers").isVisible()).toBe(false);
  await page.getByRole("button", { name: "Save changes" }).click();
  await page.getByText("Saved. Shoppers").waitFor();
  expect(await sql`SELECT stock, price FROM products WHERE id = ${id}`).toEqual([{ stock: 20, price: 90_000 }]);
});

test("a test may end while a save is loading the next page, and its tab still closes", async () => {
  // These hooks run in reverse order, so this one follows the clean-up of `openPage`.
  onTestFinished(() => expect(page.isClosed()).toBe(true));
  const page = await openAdminPage(`/admin/products/${await addProduct()}`);
  await page.fill("#stock", "7");
  await Promise.all([
    page.waitForResponse(/saved=1/),
    page.getByRole("button", { name: "Save changes" }).click({ noWaitAfter: true }),
  ]);
});

test("a refusal names a field as the form does", async () => {
  const page = await openAdminPage(`/admin/products/${await addProduct()}`, { allowErrors: [/status of 4\d\d/] });
  async function refusalOf(label: string, value: string, button = "Save changes") {
    await page.getByLabel(label).and(page.locator("input, textarea")).fill(value);
    await page.getByRole("button", { name: button }).click();
    const refusal = await page.locator("main").getByRole("alert").textContent();
    await page.reload();
    return refusal;
  }
  expect(await refusalOf("List price", "19,99")).toMatch(/^List price: “19,99” has a fraction/);
  expect(await refusalOf("Stock", "1.5")).toMatch(/^Stock: must be a whole number/);
  expect(await refusalOf("Vietnamese description", "x".repeat(200_001))).toMatch(/^Vietnamese description: must be/);
  expect(await refusalOf("SKU", "cp-00002")).toBe('SKU: another product has the SKU "CP-00002".');

  await page.goto("/admin/jobs/new?skus=CP-00002");
  await page.getByLabel("By how much").fill("5");
  expect(await refusalOf("Ends", "2020-01-01T00:00", "Preview")).toMatch(/^Ends: /);
});

test("a refusal is shown at its control, which gets the focus, and the API names the field", async () => {
  const page = await openAdminPage(`/admin/products/${await addProduct()}`, { allowErrors: [/status of 422/] });
  const price = page.getByLabel("Sale price (sale 2)");
  for (const [place, typed] of ["150k", "250k"].entries()) {
    await page.getByRole("button", { name: "Add a sale" }).click();
    await page.getByLabel(`Sale price (sale ${place + 1})`).fill(typed);
  }
  const [answer] = await Promise.all([page.waitForResponse(/group$/), price.press("Enter")]);
  const message = "must be below the list price, ₫200,000.";
  expect(await answer.json()).toMatchObject({
    detail: expect.stringMatching(/^sales: for ".*", price: must be below/),
    errors: [{ field: "variants.0.sales.1.price", message }],
  });
  await page.getByText(`Sale price (sale 2): ${message}`).waitFor();
  await price.and(page.locator("[aria-invalid=true]:focus")).waitFor();
  await expectAccessible(page);
  await price.fill("100k");
  expect(await page.locator("[aria-invalid=true]").count()).toBe(0);
});

test("a form stays disabled while its save loads the next page, so a late second tap saves nothing", async () => {
  const page = await openAdminPage(`/admin/products/${await addProduct()}`);
  // A 204 leaves the tab on the old page, as a slow answer does.
  await page.route(/saved=1/, (route) => route.fulfill({ status: 204 }));
  await page.fill("#stock", "7");
  const save = page.getByRole("button", { name: "Save changes" });
  await Promise.all([page.waitForEvent("requestfailed"), save.click({ noWaitAfter: true })]);
  expect(await save.isDisabled()).toBe(true);
});

test("after the session has ended, an edit is kept, and a download or a form leads to the sign-in and back", async () => {
  const id = await addProduct();
  const page = await openAdminPage(`/admin/products/${id}`, { allowErrors: [/status of 401/] });
  const endSession = () => page.context().clearCookies();
  await page.getByLabel("Stock").fill("1.200");
  await endSession();
  await page.getByRole("button", { name: "Save changes" }).click();
  const [tab] = await Promise.all([
    page.context().waitForEvent("page"),
    page.getByRole("link", { name: "Sign in again" }).click(),
  ]);
  await signInThroughForm(tab);
  await page.getByRole("button", { name: "Save changes" }).click();
  await page.getByText("Saved. Shoppers").waitFor();
  expect(await stockOf(id)).toBe(1200);

  for (const button of ["Download", "End all sessions"]) {
    await page.goto("/admin/jobs");
    await endSession();
    await page.getByRole("button", { name: button }).click();
    await page.getByText("Your session has ended, so that was not done").waitFor();
    await signInThroughForm(page);
    expect(new URL(page.url()).pathname).toBe("/admin/jobs");
  }
});

test("a missing admin page keeps the admin's navigation", async () => {
  const page = await openAdminPage("/admin/products", { allowErrors: [/status of 404/] });
  for (const path of ["/admin/nowhere", "/admin/products/2000000000"]) {
    expect((await page.goto(path))?.status()).toBe(404);
    expect(await page.getByRole("navigation", { name: "Admin" }).isVisible()).toBe(true);
  }
  await page.getByText("There is no product 2000000000.").waitFor();
  await expectAccessible(page);
});

test("a file's preview names the columns that it does not use", async () => {
  const page = await openAdminPage("/admin/jobs/new?by=file");
  const file = page.locator("input[type=file]");
  await file.click({ trial: true });
  const buffer = Buffer.from("SKU,Price,Stock,Colour\nCP-00002,123000,4,red");
  await file.setInputFiles({ name: "prices.csv", mimeType: "text/csv", buffer });
  await page.getByRole("button", { name: "Preview" }).click();
  expect(await page.getByText("not used").textContent()).toBe("Columns that are not used: Stock, Colour.");
});

test("the admin cancels an order, purges a product and signs out", async () => {
  const id = await addProduct();
  const orderId = await placeOrder(await shopperWith([[id, 2]]));
  const page = await openAdminPage("/admin/orders", { colorScheme: "dark" });
  await expectAccessible(page);
  await page.getByRole("link", { name: `Order ${orderId}`, exact: true }).click();
  await page.getByText("Cancel this order").click();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Cancel and restock" }).click();
  await page.getByText("Cancelled", { exact: true }).first().waitFor();
  expect(await stockOf(id)).toBe(50);

  await page.getByRole("link", { name: "Purge" }).click();
  await page.getByLabel("Product id").fill(String(id));
  await page.getByRole("button", { name: "Purge a product" }).click();
  await page.getByText(`product-${id}`).waitFor();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Sign out" }).click();
  await page.waitForURL("/admin/sign-in");
  await expectAccessible(page);
});

test("the editor says what shoppers pay during a sale, and changes and ends it", async () => {
  const id = await addProduct();
  await sql`UPDATE products SET price = 100000 WHERE id = ${id}`;
  await sql`INSERT INTO sale_prices (product_id, price, starts_at, ends_at) VALUES (${id}, 70000, now(), '2099-01-01Z')`;
  const offer = async () => (await viaEdge(`/api/prices/${id}`)).json();
  const page = await openAdminPage(`/admin/products/${id}`);
  const save = () => page.getByRole("button", { name: "Save changes" }).click();
  await page.fill("#price", "90000");
  await save();
  await page.getByText("A sale is on, so shoppers pay ₫70,000").waitFor();

  expect(await page.getByLabel("End (sale 1)").inputValue()).toBe("2099-01-01T07:00");
  await page.getByLabel("Sale price").fill("80k");
  await page.getByLabel("End (sale 1)").fill("2098-01-01T07:00");
  await expectAccessible(page);
  await save();
  await page.getByText("shoppers pay ₫80,000").waitFor();
  expect(await offer()).toMatchObject({ price: 80_000, saleEndsAt: "2098-01-01T00:00:00Z" });

  await page.getByRole("button", { name: "End sale 1" }).click();
  await save();
  await page.getByText("Saved. Shoppers").waitFor();
  expect(await offer()).toMatchObject({ price: 90_000, saleEndsAt: null });
});

test("leaving a form asks first, for as long as it holds unsaved edits", async () => {
  const id = await addProduct();
  const page = await openAdminPage(`/admin/products/${id}`, { allowErrors: [/status of 400/] });
  let asked = 0;
  page.on("dialog", (dialog) => {
    asked++;
    dialog.dismiss();
  });
  const leave = () => page.getByRole("link", { name: "Settings" }).click({ noWaitAfter: true });
  const save = () => page.getByRole("button", { name: "Save changes" }).click();
  await page.getByRole("button", { name: "Add an option" }).click();
  await leave();
  await expect.poll(() => asked).toBe(1);

  await page.getByRole("button", { name: "Remove option 1" }).click();
  await page.fill("#stock", "many");
  await save();
  await page.locator(".notice.bad").waitFor();
  await leave();
  await expect.poll(() => asked).toBe(2);

  await page.fill("#stock", "7");
  await save();
  await page.getByText("Saved. Shoppers").waitFor();
  await page.fill("#stock", "8");
  await page.fill("#stock", "7");
  await leave();
  await page.waitForURL("**/admin/settings");
  expect(asked).toBe(2);
});

test("the admin sets the time zone, and times then follow it and name it", async () => {
  onTestFinished(async () => void (await sql`UPDATE shop_settings SET time_zone = 'Asia/Ho_Chi_Minh'`));
  const id = await addProduct();
  await sql`INSERT INTO sale_prices (product_id, price, starts_at, ends_at) VALUES (${id}, 1, now(), '2099-01-01Z')`;
  const page = await openAdminPage("/admin/settings");
  await page.getByLabel("Time zone").selectOption("America/New_York");
  await page.getByRole("button", { name: "Save settings" }).click();
  await page.getByText("Saved. Shoppers").waitFor();
  await page.goto(`/admin/products/${id}`);
  await page.getByText("to 31 Dec 2098, 19:00 GMT-5").waitFor();
});
