import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { expectAccessible, openPage } from "../support/browser";
import { eventually } from "../support/eventually";
import { addProduct, priceBecomes, reprice, setPricePoll } from "../support/storefront";

const offerOn = async (page: Page) => JSON.parse(await page.locator("#product-data").textContent())["@graph"][0].offers;

test.each(["", "/live"])(
  "the offer on /products/<id>%s follows the price, and goes when the price does",
  async (end) => {
    const id = await addProduct();
    await priceBecomes(id, 200_000);
    const page = await openPage({ allowErrors: [/ERR_FAILED/] });
    await setPricePoll(page, 0.2);
    await page.goto(`/products/${id}${end}`);
    await eventually(async () => expect(await offerOn(page)).toMatchObject({ "@type": "Offer", price: 200_000 }));
    await reprice(id, 210_000);
    await eventually(async () => expect(await offerOn(page)).toMatchObject({ price: 210_000 }));
    expect(await page.locator(".price.detailed b").textContent()).toBe("₫210,000");
    await page.route("**/api/prices*", (route) => route.abort());
    await eventually(async () => expect(await offerOn(page)).toBeUndefined());
  },
);

test("the live page shows its price once, and sells, without JavaScript", async () => {
  const id = await addProduct();
  await priceBecomes(id, 200_000);
  const page = await openPage({ javaScriptEnabled: false });
  await page.goto(`/san-pham/${id}/live`);
  expect([await page.locator(".price.detailed b").isVisible(), await page.locator("iframe").count()]).toEqual([
    true,
    0,
  ]);
  await page.locator("#buy").click();
  await page.waitForURL("**/gio-hang*");
});

test("an error page keeps what was searched for, and its search box and language switch work", async () => {
  const page = await openPage({ allowErrors: [/status of 400/] });
  await page.goto("/search?q=n%C3%B3n&sort=x");
  await expectAccessible(page);
  await page.locator(".masthead [hreflang]").click();
  await page.waitForURL("**/tim-kiem?q=n%C3%B3n&sort=x");
  expect(await page.locator("#search").inputValue()).toBe("nón");
  await page.locator("#search").pressSequentially(" ");
  await page.locator("#suggestions [role=option]").first().waitFor();
});
