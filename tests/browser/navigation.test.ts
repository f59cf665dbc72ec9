import type { Browser, CDPSession, Page } from "puppeteer-core";
import { afterEach, beforeEach, expect, test } from "vitest";
import { settled } from "../integration/catalog/aisle";
import { evaluateAt, launchPuppeteer } from "../support/puppeteer";
import { sql, stack } from "../support/stack";
import { addProduct, reprice, startSale } from "../support/storefront";

let browser: Browser;
beforeEach(async () => {
  browser = await launchPuppeteer();
});
afterEach(() => browser.close());

async function open(path: string, before?: (page: Page) => unknown): Promise<Page> {
  const page = await browser.newPage();
  await before?.(page);
  await page.goto(stack.edgeUrl + path, { waitUntil: "networkidle0" });
  return page;
}

const text = (page: Page, selector: string) => expect.poll(() => page.$eval(selector, (found) => found.textContent));

/** What the speculation rules are loading, as Chromium itself reports it. */
async function speculations(page: Page): Promise<{ wanted: string[]; ready: string[] }> {
  const seen = { wanted: [] as string[], ready: [] as string[] };
  // A second session on the page would switch prerendering off.
  const session = (page as Page & { _client(): CDPSession })._client();
  session.on("Preload.preloadingAttemptSourcesUpdated", ({ preloadingAttemptSources }) => {
    seen.wanted.push(...preloadingAttemptSources.map(({ key }) => new URL(key.url).pathname));
  });
  session.on("Preload.prerenderStatusUpdated", ({ key, status }) => {
    if (status === "Ready") seen.ready.push(new URL(key.url).pathname);
  });
  await session.send("Preload.enable");
  return seen;
}

test("Back restores the page without its old price, then shows the new price and cart", async () => {
  const id = await addProduct();
  const page = await open(`/products/${id}`);
  await text(page, ".price b").toBe("₫200,000");
  await page.evaluate(
    `addEventListener("pageshow", () => { window.restored = document.querySelector(".price").textContent })`,
  );
  await Promise.all([page.waitForNavigation(), page.click("#buy")]);
  await reprice(id, 123_000);

  await page.goBack();
  await text(page, ".price b").toBe("₫123,000");
  expect(await page.evaluate("window.restored")).toBe("");
  await text(page, "#cart-count").toBe("1");
});

test("a tab that comes back to the front asks again", async () => {
  const id = await addProduct();
  const page = await open(`/products/${id}`);
  await open("/sale");
  await text(page, ".price").toBe("");
  await reprice(id, 99_000);

  await page.bringToFront();
  await text(page, ".price b").toBe("₫99,000");
});

test("a hovered product is prerendered, and opens with the price of that moment", async () => {
  const id = await addProduct();
  const page = await open(`/search?q=STORE-${id}`);
  const seen = await speculations(page);
  await page.hover(".cards a");
  await expect.poll(() => seen.ready).toContain(`/products/${id}`);
  await reprice(id, 77_000);

  await page.click(".cards a");
  const read = (expression: string) => evaluateAt(browser, `${stack.edgeUrl}/products/${id}`, expression);
  expect(await read(`document.querySelector(".price.detailed b")?.textContent`)).toBe("₫77,000");
  expect(await read(`performance.getEntriesByType("navigation")[0].activationStart`)).toBeGreaterThan(0);
});

const FIRST_CARD = `document.querySelector("[data-price]").dataset.price`;

/** Two products that lead the sale by price. */
async function dearestOnSale(): Promise<[number, number]> {
  const ids: [number, number] = [await addProduct(), await addProduct()];
  await sql`UPDATE products SET price = 9000000000 WHERE id IN ${sql(ids)}`;
  await startSale(ids[0], "1 day", 8_000_000_000);
  await startSale(ids[1], "1 day", 7_000_000_000);
  await settled();
  return ids;
}

test.for(["Back", "another tab"])(
  "a listing that comes back by %s is renewed where it was scrolled to",
  async (way) => {
    const [first, second] = await dearestOnSale();
    const page = await open("/sale?sort=price-desc&stock=1");
    expect(await page.evaluate(FIRST_CARD)).toBe(`${first}`);
    await page.evaluate("scrollTo(0, 150); window.sameDocument = true");
    await (way === "Back" ? page.goto(`${stack.edgeUrl}/products/2`) : open("/products/2"));
    await sql`UPDATE products SET stock = 0 WHERE id = ${first}`;
    await settled();

    await (way === "Back" ? page.goBack() : page.bringToFront());
    await expect.poll(() => page.evaluate(FIRST_CARD)).toBe(`${second}`);
    await text(page, ".price b").toBe("₫7,000,000,000");
    expect(await page.evaluate("[scrollY, sameDocument]")).toEqual([150, true]);
  },
);

test("a prerendered sale page drops a product whose sale ended before it was opened", async () => {
  const [first, second] = await dearestOnSale();
  const path = "/sale?sort=price-desc";
  const page = await open("/sale");
  const seen = await speculations(page);
  await page.hover(`a[href="${path}"]`);
  await expect.poll(() => seen.ready).toContain("/sale");
  await sql`DELETE FROM sale_prices WHERE product_id = ${first}`;
  await settled();

  await page.click(`a[href="${path}"]`);
  const read = (expression: string) => evaluateAt(browser, stack.edgeUrl + path, expression);
  await expect.poll(() => read(FIRST_CARD)).toBe(`${second}`);
  expect(await read(`performance.getEntriesByType("navigation")[0].activationStart`)).toBeGreaterThan(0);
});

test("an idle listing loads no other page, and intent loads public pages only", async () => {
  const requests: string[] = [];
  const page = await open("/categories/hats", async (page) => {
    await page.setCacheEnabled(false);
    page.on("request", (request) => requests.push(new URL(request.url()).pathname));
  });
  const seen = await speculations(page);
  expect(new Set(requests).size).toBeLessThanOrEqual(45);
  expect([...new Set(requests)].filter((path) => !/^\/(_next\/static\/|img\/|icon\.svg)/.test(path))).toEqual([
    "/categories/hats",
    "/api/prices",
  ]);

  for (const path of ["/cart", "/account", "/sale"]) {
    await page.hover(`a[href="${path}"]`);
    await page.waitForSelector(`a[href="${path}"][data-intent]`);
  }
  await expect.poll(() => [...new Set(seen.wanted)]).toEqual(["/sale"]);
});
