import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { expectAccessible, openPage } from "../support/browser";
import { eventually } from "../support/eventually";

// The sample's T-shirt: indigo in M is sold out, and XL costs more.
const SHIRT = "/products/ao-thun-co-tron";
const PHONE = { width: 360, height: 740 };

const chosen = (page: Page) =>
  page.locator(".picker [aria-current]").evaluateAll((links) => links.map((link) => link.firstChild?.textContent));
const struck = (page: Page) =>
  page
    .locator(".picker a")
    .evaluateAll((links) =>
      links
        .filter((link) => getComputedStyle(link).textDecorationLine === "line-through")
        .map((link) => link.firstChild?.textContent),
    );

async function choose(page: Page, name: RegExp, id: number): Promise<void> {
  await page.locator(".picker").getByRole("link", { name }).click();
  await page.waitForURL(`**/products/${id}#options`);
}

test.each([true, false])(
  "a shopper picks a variant, goes back and buys, with JavaScript %s",
  async (javaScriptEnabled) => {
    const page = await openPage({ javaScriptEnabled, viewport: PHONE });
    const price = javaScriptEnabled ? page.locator(".detailed b") : page.frameLocator("iframe").locator("b");
    const picture = () => page.locator(".gallery img").first().getAttribute("src");
    await page.goto(SHIRT);
    expect(await price.textContent()).toBe("₫150,000");
    await page.getByLabel("Quantity").fill("3");
    await choose(page, /^XL/, 383);
    await choose(page, /brick/, 703);
    if (javaScriptEnabled) await expect.poll(() => page.getByLabel("Quantity").inputValue()).toBe("3");
    expect([await chosen(page), await price.textContent()]).toEqual([["Gạch (brick)", "XL"], "₫165,000"]);
    expect(await picture()).toContain("tee-brick");
    expect(await page.locator(".product header").textContent()).toContain("CP-00703");

    await page.goBack({ waitUntil: "commit" });
    await eventually(async () => expect(await chosen(page)).toEqual(["Chàm (indigo)", "XL"]));
    await page.locator("#buy").click();
    await page.waitForURL("**/cart*");
    expect(await page.locator('main a[href="/products/383"]').count()).toBeGreaterThan(0);
  },
);

test("sold-out choices are marked from the page's one price request, for the chosen colour", async () => {
  const page = await openPage();
  const request = page.waitForRequest("**/api/prices?*");
  await page.goto(SHIRT);
  await eventually(async () => expect(await struck(page)).toEqual(["M"]));
  expect((await request).url()).toContain("ids=263,423,583,303,343,383,");
  await expectAccessible(page);

  await choose(page, /^M Sold out$/, 303);
  await eventually(async () => expect(await page.locator("#buy").isDisabled()).toBe(true));
  await choose(page, /turmeric/, 463);
  await eventually(async () => expect(await struck(page)).toEqual(["Chàm (indigo)"]));
  expect(await page.locator("#buy").isEnabled()).toBe(true);
});

test.each([true, false])("a thumbnail shows its picture, with JavaScript %s", async (javaScriptEnabled) => {
  const page = await openPage({ javaScriptEnabled, viewport: PHONE, reducedMotion: "reduce" });
  await page.goto(SHIRT);
  const first = await page.locator("#picture-1").boundingBox();
  await page.getByRole("link", { name: "Picture 3 of 3" }).click();
  await eventually(async () => expect(await page.locator("#picture-3").boundingBox()).toEqual(first));
  expect(page.url().includes("#")).toBe(!javaScriptEnabled);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.width);
});
