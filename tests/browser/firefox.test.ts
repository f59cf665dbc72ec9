import { afterAll, expect, test } from "vitest";
import { launchFirefox } from "../support/puppeteer";
import { DELIVERY, stockOf } from "../support/selling";
import { stack } from "../support/stack";
import { addProduct, reprice } from "../support/storefront";

const browser = await launchFirefox();
afterAll(() => browser.close());
const [page] = await browser.pages();

const text = (selector) => expect.poll(() => page.$eval(selector, (found) => found.textContent));
const arrivesAt = (path) =>
  expect.poll(() => page.evaluate("document.readyState + location.pathname")).toMatch(`complete${path}`);

test("in Firefox, Back shows the new price and cart, and the shopper buys at that price", async () => {
  const id = await addProduct();
  await page.goto(`${stack.edgeUrl}/products/${id}`);
  await text(".price b").toBe("₫200,000");
  await page.evaluate(
    `addEventListener("pageshow", () => { window.restored = document.querySelector(".price").textContent })`,
  );
  await page.click("#buy");
  await arrivesAt("/cart");
  await reprice(id, 123_000);

  await page.evaluate("history.back()");
  await arrivesAt(`/products/${id}`);
  await text(".price b").toBe("₫123,000");
  expect(await page.evaluate("window.restored ?? ''")).toBe("");
  await text("#cart-count").toBe("1");

  await page.goto(`${stack.edgeUrl}/checkout`);
  for (const [name, value] of Object.entries(DELIVERY)) await page.type(`#${name}`, value);
  await page.click("::-p-text(Place order)");
  await arrivesAt("/orders/");
  await text("main").toMatch(/Your order is placed.*₫123,000/s);
  expect(await stockOf(id)).toBe(49);

  await page.evaluate("history.back()");
  await text("main").toMatch(/Your last order/);
});
