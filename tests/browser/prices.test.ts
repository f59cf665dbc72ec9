import type { Page } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { formatMoney } from "@/lib/pricing/money";
import { expectAccessible, openPage, type PageOptions } from "../support/browser";
import { startStack } from "../support/launch";
import { sql, stack, viaEdge } from "../support/stack";
import { addProduct, priceBecomes, reprice, setPricePoll, startSale } from "../support/storefront";

const PRICES = "**/api/prices?*";
const tag = (page: Page) => expect.poll(() => page.locator(".price.detailed").textContent());

function priceRequests(page: Page): string[] {
  const urls: string[] = [];
  page.on("request", (request) => request.url().includes("/api/prices") && urls.push(request.url()));
  return urls;
}

/** Holds back some requests until the result is called. */
async function hold(page: Page, urls: string): Promise<() => void> {
  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  await page.route(urls, (route) => released.then(() => route.continue()));
  return release;
}

/** A tab that asks for prices only when something prompts it. */
async function openUnpolled(options?: PageOptions): Promise<Page> {
  const page = await openPage(options);
  await setPricePoll(page, 0);
  return page;
}

test("one request fills a listing's prices while React has yet to load, and hydration keeps them", async () => {
  const page = await openUnpolled();
  const requests = priceRequests(page);
  const loadReact = await hold(page, "**/_next/static/**/*.js");
  await page.goto("/danh-muc/lanterns", { waitUntil: "commit" });
  await expect.poll(() => page.locator(".price b").count()).toBe(24);

  loadReact();
  await page.waitForFunction(() =>
    Object.keys(document.querySelector(".price") ?? {})
      .join()
      .includes("__reactFiber"),
  );
  const { price } = await (await viaEdge("/api/prices/1")).json();
  expect(await page.locator('[data-price="1"] b').textContent()).toBe(formatMoney(price, "vi"));
  expect(requests).toHaveLength(1);
  expect(await page.evaluate("lastPrices")).toEqual({
    url: expect.stringMatching(/^\/api\/prices\?ids=(\d+,){23}\d+$/),
    cacheStatus: expect.stringContaining("redis; "),
  });
});

test.for([320, 1280])("prices move nothing on a page %i pixels wide", async (width) => {
  const id = await addProduct({ stock: 3 });
  await sql`UPDATE products SET price = 10000000000 WHERE id = ${id}`;
  await startSale(id, "1 day", 9_000_000_000);
  const page = await openUnpolled({ viewport: { width, height: 800 } });
  const answer = await hold(page, PRICES);
  await page.goto(`/products/${id}`);
  const boxes = () =>
    page.$$eval("main :not(.price *), footer", (all) => all.map((one) => one.getBoundingClientRect().toJSON()));
  const before = await boxes();

  answer();
  await tag(page).toMatch(/^₫9,000,000,000₫10,000,000,000−10%Only 3 leftSale ends /);
  expect(await boxes()).toEqual(before);
});

test("a failure shows as such, and the retry mends it", async () => {
  const page = await openUnpolled({ allowErrors: [/status of 503/] });
  await page.route(PRICES, (route) => route.fulfill({ status: 503, json: {} }), { times: 1 });
  await page.goto(`/products/${await addProduct()}`);
  await tag(page).toBe("Price unavailable");
  await expectAccessible(page);

  await page.getByRole("button", { name: "Try again" }).click();
  await tag(page).toBe("₫200,000In stock");
  expect(await page.locator("#price-failure").isHidden()).toBe(true);
});

test("an unconfirmed price says so, until a later answer confirms it", async () => {
  const id = await addProduct();
  const page = await openUnpolled();
  await page.clock.install();
  const prices = [{ ...(await (await viaEdge(`/api/prices/${id}`)).json()), unconfirmed: true }];
  await page.route(PRICES, (route) => route.fulfill({ json: { prices } }), { times: 1 });
  await page.goto(`/products/${id}`);
  await tag(page).toBe("₫200,000Price unconfirmed");

  await page.clock.fastForward(10_000);
  await tag(page).toBe("₫200,000In stock");
});

test("buying follows the stock each time the window is focused", async () => {
  const id = await addProduct({ stock: 0 });
  const page = await openUnpolled();
  const buy = page.getByRole("button", { name: "Add to cart" });
  await page.goto(`/products/${id}`);
  await tag(page).toBe("₫200,000Sold out");
  expect(await buy.isDisabled()).toBe(true);

  await sql`UPDATE products SET stock = 2 WHERE id = ${id}`;
  await reprice(id, 210_000);
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  await tag(page).toBe("₫210,000Only 2 left");
  expect(await buy.isDisabled()).toBe(false);

  await sql`UPDATE products SET archived = true WHERE id = ${id}`;
  await priceBecomes(id, undefined);
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  await tag(page).toBe("No longer sold");
  expect(await buy.isDisabled()).toBe(true);
});

test.for(["2001-01-01", "2090-01-01"])("an open page drops its sale on time, on a clock that says %s", async (time) => {
  const id = await addProduct();
  await startSale(id, "1 hour");
  const page = await openUnpolled();
  const requests = priceRequests(page);
  await page.clock.install({ time });
  await page.goto(`/products/${id}`);
  await tag(page).toMatch(/^₫150,000₫200,000−25%/);

  await sql`DELETE FROM sale_prices WHERE product_id = ${id}`;
  await priceBecomes(id, 200_000);
  await page.clock.fastForward("55:00");
  await tag(page).toMatch(/^₫150,000/);
  await page.clock.fastForward("05:01");
  await tag(page).toBe("₫200,000In stock");
  expect(requests).toHaveLength(2);
});

test("a sale with a distant end names no date and overflows no timer", async () => {
  const id = await addProduct();
  await startSale(id, "50 years");
  const page = await openUnpolled();
  await page.addInitScript(() => {
    const delays: unknown[] = [];
    const apply: ProxyHandler<typeof setTimeout>["apply"] = (real, _self, args) => {
      delays.push(args[1] ?? 0);
      return Reflect.apply(real, window, args);
    };
    Object.assign(window, { delays, setTimeout: new Proxy(setTimeout, { apply }) });
  });
  await page.goto(`/products/${id}`);
  await tag(page).toBe("₫150,000₫200,000−25%In stock");
  expect(await page.evaluate("Math.max(...delays)")).toBe(2 ** 31 - 1);
});

test("a page in sight shows a new price and the start of a sale by itself", async () => {
  const id = await addProduct();
  const page = await openPage();
  await page.clock.install();
  await page.goto(`/products/${id}`);
  await tag(page).toBe("₫200,000In stock");
  await reprice(id, 300_000);
  await page.clock.fastForward(6000);
  await tag(page).toBe("₫300,000In stock");

  await startSale(id, "1 day");
  await priceBecomes(id, 150_000);
  await page.clock.fastForward(6000);
  await tag(page).toMatch(/^₫150,000₫300,000−50%/);
});

test("polling is jittered, and slows down while requests fail and while nobody is there", async () => {
  const page = await openPage();
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(1000);
  // Answers come from within the page, so that they arrive between two ticks of its clock.
  await page.addInitScript(() => {
    const shop = { failing: false, askedAt: [] as number[] };
    const fetch = async () => {
      shop.askedAt.push(Date.now());
      return { ok: !shop.failing, headers: new Headers(), json: async () => ({ prices: [] }) };
    };
    Object.assign(window, { shop, fetch });
  });
  await page.goto("/products/2");
  async function gapsDuring(seconds: number): Promise<number[]> {
    await page.evaluate("shop.askedAt = shop.askedAt.slice(-1)");
    await page.clock.runFor(seconds * 1000);
    const times = await page.evaluate<number[]>("shop.askedAt");
    return times.slice(1).map((time, index) => (time - (times[index] as number)) / 1000);
  }
  const about = (seconds: number) => expect.toSatisfy((gap) => Math.abs(gap - seconds) <= seconds / 5 + 0.01);

  const attended = await gapsDuring(55);
  expect(attended.slice(0, 9)).toEqual(Array(9).fill(about(5)));
  expect(new Set(attended).size).toBeGreaterThan(1);
  expect((await gapsDuring(15 * 60)).at(-1)).toEqual(about(60));

  await page.keyboard.press("Shift");
  expect((await gapsDuring(12.1)).length).toBeGreaterThanOrEqual(2);
  await page.evaluate("shop.failing = true");
  expect((await gapsDuring(95)).slice(1, 4)).toEqual([about(10), about(20), about(40)]);
  await tag(page).toBe("Price unavailable");

  await page.evaluate("shop.failing = false");
  await gapsDuring(75);
  expect(await page.locator("#price-failure").isHidden()).toBe(true);
});

test("PRICE_POLL reaches the page, and a page made under another value is not confirmed", async () => {
  const own = await startStack({ CATALOG_SIZE: "0", PRICE_POLL: "0", PUBLIC_URL: stack.edgeUrl });
  onTestFinished(own.stop);
  const path = "/search";
  const etag = (await viaEdge(path)).headers.get("etag") as string;
  const response = await fetch(own.originUrls[0] + path, { headers: { "if-none-match": etag } });
  expect(await response.text()).toContain('data-price-poll="0"');
});
