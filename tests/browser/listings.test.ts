import type { Page } from "playwright-core";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { AISLE, closeAisle, openAisle, settled } from "../integration/catalog/aisle";
import { expectAccessible, openPage } from "../support/browser";
import { sql, stack, viaEdge } from "../support/stack";
import { setPricePoll, startSale } from "../support/storefront";

const FIRST = 700_001;
const LAST = 700_100;
const shown = (page: Page) =>
  expect.poll(() => page.$$eval("[data-price]", (tags) => tags.map((tag) => Number(tag.getAttribute("data-price")))));
const at = (page: Page) => expect.poll(() => page.url().replace(stack.edgeUrl + AISLE.path, ""));
const run = (from: number, step = 1) => Array.from({ length: 24 }, (_, index) => from + index * step);

beforeAll(openAisle);
afterAll(closeAisle);
beforeEach(async () => {
  await sql`DELETE FROM products WHERE category_id = ${AISLE.id}`;
  await sql`
    INSERT INTO products (id, sku, name, category_id, price, stock)
    SELECT id, 'T-' || id, 'Thing ' || id, ${AISLE.id}, id, 5 FROM generate_series(${FIRST}::int, ${LAST}) AS id`;
  await settled();
});

async function openListing(query: string, pricePoll: number, before?: (page: Page) => Promise<unknown>): Promise<Page> {
  const page = await openPage({ allowErrors: [/status of 503/] });
  await setPricePoll(page, pricePoll);
  await before?.(page);
  await page.goto(AISLE.path + query);
  await page.waitForFunction(() =>
    /__reactFiber/.test(`${Object.keys(document.getElementById("listing-claims") ?? {})}`),
  );
  await expect.poll(() => page.locator(".price:empty").count()).toBe(0);
  return page;
}

test("an open listing follows prices and stock, and keeps the scroll position, the focus and what was typed", async () => {
  const page = await openListing("?sort=price-desc&stock=1", 1);
  await page.getByRole("combobox").fill("x");
  await page.getByLabel("Go to page").fill("4");
  await page.getByRole("link", { name: `Thing ${LAST - 12}` }).focus();
  await page.evaluate("scrollTo(0, 700)");

  await sql`UPDATE products SET stock = 0 WHERE id = ${LAST}`;
  await shown(page).toEqual(run(LAST - 1, -1));
  await sql`UPDATE products SET price = 1000 WHERE id = ${LAST - 1}`;
  await shown(page).toEqual(run(LAST - 2, -1));
  await expect.poll(() => page.locator(".price b").count()).toBe(24);
  expect(await page.locator(".listing-head p").textContent()).toBe("99 products");
  expect(await page.evaluate("[scrollY, document.activeElement.textContent]")).toEqual([700, `Thing ${LAST - 12}`]);
  expect(await page.getByRole("combobox").inputValue()).toBe("x");
  expect(await page.getByLabel("Go to page").inputValue()).toBe("4");
  await expectAccessible(page);
});

test("goods join an empty listing when their sale starts and leave when it ends, with no polling", async () => {
  await sql`INSERT INTO sale_prices (product_id, price, starts_at, ends_at)
    VALUES (${FIRST}, 1000, now() + interval '1 hour', now() + interval '2 hours')`;
  await settled();
  const page = await openListing("?sale=1", 0, (page) => page.clock.install());
  await shown(page).toEqual([]);

  // The database's clock cannot be wound on with the page's, so the sale is moved instead.
  await sql`UPDATE sale_prices SET starts_at = now() WHERE product_id = ${FIRST}`;
  await settled();
  await page.clock.fastForward("01:00:02");
  await shown(page).toEqual([FIRST]);
  await page.getByText("₫1,000").waitFor();

  await sql`DELETE FROM sale_prices WHERE product_id = ${FIRST}`;
  await settled();
  await page.clock.fastForward("02:00:02");
  await page.getByText("Nothing fits these filters").waitFor();
});

test("a product that no shown price tells of joins within about a minute", async () => {
  await startSale(FIRST, "1 day");
  await settled();
  const page = await openListing("?sale=1", 5, (page) => page.clock.install());
  await startSale(LAST, "1 day");
  await settled();
  await page.clock.fastForward(62_000);
  await shown(page).toEqual([FIRST, LAST]);
});

test.for([200, 503])("while the edge answers %i with the old copy, renewal backs off", async (status) => {
  const url = `${AISLE.path}?stock=1`;
  const body = await (await viaEdge(url)).text();
  const page = await openListing("?stock=1", 0, (page) => page.clock.install());
  await page.clock.pauseAt(Date.now() + 600_000);
  await page.evaluate(
    ({ body, status }) => {
      const real = window.fetch;
      const edge = { stale: true, asked: [] as string[] };
      const fetch = async (address: string, init: RequestInit) => {
        if (address.includes("/api/") || !edge.stale) return real(address, init);
        edge.asked.push(address);
        return { ok: status === 200, text: async () => body };
      };
      Object.assign(window, { edge, fetch });
    },
    { body, status },
  );
  await sql`UPDATE products SET stock = 0 WHERE id = ${FIRST}`;
  await settled();
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  await page.getByText("Sold out").waitFor();

  // At once, and then after 1, 2, 4, 8, 16 and 32 s.
  await page.clock.runFor(100_000);
  expect(await page.evaluate("edge.asked")).toEqual(Array(7).fill(stack.edgeUrl + url));
  await page.evaluate("edge.stale = false");
  await page.clock.resume();
  await page.clock.fastForward(61_000);
  await shown(page).toEqual(run(FIRST + 1));
});

test("an open page that the list has shrunk away from leads to the last one", async () => {
  const page = await openListing("?sort=price-asc&stock=1&page=5", 1);
  await sql`UPDATE products SET stock = 0 WHERE id BETWEEN ${FIRST + 48} AND ${LAST}`;
  await at(page).toBe("?sort=price-asc&stock=1&page=2");
  await shown(page).toEqual(run(FIRST + 24));
});

test("without JavaScript the pager jumps to any page, and from past the end to the last", async () => {
  const page = await openPage({ javaScriptEnabled: false });
  await page.goto(`${AISLE.path}?sort=price-desc&stock=1`);
  for (const [typed, reached] of Object.entries({ 3: 3, 999: 5 })) {
    await page.getByLabel("Go to page").fill(typed);
    await page.keyboard.press("Enter");
    await at(page).toBe(`?sort=price-desc&stock=1&page=${reached}`);
  }
});
