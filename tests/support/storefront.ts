import type { Page } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { eventually } from "./eventually";
import { sql, viaOrigin } from "./stack";

let lastId = 910_000 + (Date.now() % 80_000) * 100;

/** A product of this test's own, at ₫200,000. */
export async function addProduct({ name = "Test lantern", description = "", stock = 50 } = {}): Promise<number> {
  const id = ++lastId;
  await sql`
    INSERT INTO products (id, sku, name, description, category_id, price, stock)
    VALUES (${id}, ${`STORE-${id}`}, ${name}, ${description}, 1, 200000, ${stock})`;
  onTestFinished(async () => void (await sql`DELETE FROM products WHERE id = ${id}`));
  return id;
}

/** Resolves once both origins give the new price. */
export async function reprice(id: number, price: number): Promise<void> {
  await sql`UPDATE products SET price = ${price} WHERE id = ${id}`;
  await priceBecomes(id, price);
}

export async function priceBecomes(id: number, price: number | undefined): Promise<void> {
  for (const origin of [0, 1]) {
    await eventually(async () => {
      expect((await (await viaOrigin(`/api/prices/${id}`, {}, origin)).json()).price).toBe(price);
    });
  }
}

/** Puts a product on sale from now on. `length` is a PostgreSQL interval. */
export async function startSale(id: number, length: string, price = 150_000): Promise<void> {
  await sql`INSERT INTO sale_prices (product_id, price, starts_at, ends_at)
    VALUES (${id}, ${price}, now(), now() + ${length}::interval)`;
}

/** Makes the tab's pages behave as they do under another `PRICE_POLL`. */
export async function setPricePoll(page: Page, seconds: number): Promise<void> {
  await page.addInitScript((value) => {
    const observer = new MutationObserver(() => {
      document.querySelector("[data-price-poll]")?.setAttribute("data-price-poll", value);
    });
    observer.observe(document, { childList: true, subtree: true });
  }, `${seconds}`);
}
