import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { MAX_PRICE } from "@/lib/pricing/money";
import { settled } from "../integration/catalog/aisle";
import { openAdminPage } from "../support/admin";
import { openPage } from "../support/browser";
import { placeOrder, shopperWith } from "../support/selling";
import { sql } from "../support/stack";
import { addProduct, startSale } from "../support/storefront";

const LONG = "W".repeat(100);
const SCREENS = [320, 390, 640, 768, 960, 1120, 1280].flatMap((width) => [100, 200].map((text) => ({ width, text })));

/** Runs the check at each width, with ordinary text and with text of twice the size. */
async function onEveryScreen(page: Page, check: (screen: string) => Promise<void>): Promise<void> {
  for (const { width, text } of SCREENS) {
    await page.setViewportSize({ width, height: 700 });
    await page.evaluate(`document.documentElement.style.fontSize = "${text}%"`);
    const screen = `${page.url()} at ${width} px and ${text}%`;
    expect.soft(await page.evaluate(() => document.documentElement.scrollWidth), screen).toBe(width);
    await check(screen);
  }
}

/** The parts of price tags that stick out of their card or tag, or lie on another part. */
function misplacedParts(): string[] {
  return [...document.querySelectorAll(".price > *")].flatMap((part) => {
    const tag = part.parentElement as Element;
    const room = (
      getComputedStyle(part).position === "absolute" ? (tag.closest("li") as Element) : tag
    ).getBoundingClientRect();
    const box = part.getBoundingClientRect();
    const outside = box.right > room.right + 1 || box.bottom > room.bottom + 1 || part.scrollWidth > box.width + 1;
    const overlaps = [...tag.children].some((other) => {
      const { left, right, top, bottom } = other.getBoundingClientRect();
      return (
        other !== part && left < box.right - 1 && box.left < right - 1 && top < box.bottom - 1 && box.top < bottom - 1
      );
    });
    return outside || overlaps ? `${part.textContent}` : [];
  });
}

test.for([
  ["/sale", "/products"],
  ["/khuyen-mai", "/san-pham"],
])("the longest amounts and names, and the chosen chips, show whole on %s and %s", async ([sale, products]) => {
  const id = await addProduct({ name: LONG, description: LONG, stock: 0 });
  await sql`UPDATE products SET price = ${MAX_PRICE} WHERE id = ${id}`;
  await startSale(id, "1 day", MAX_PRICE * 0.9);
  await settled();
  const page = await openPage();
  await page.route("**/api/prices?*", async (route) => {
    const { prices } = await (await route.fetch()).json();
    await route.fulfill({ json: { prices: [{ ...prices[0], unconfirmed: true }, ...prices.slice(1)] } });
  });

  for (const path of [`${sale}?sort=price-desc&band=over-2m`, `${products}/${id}`]) {
    await page.goto(path);
    await expect.poll(() => page.locator(`[data-price="${id}"] > :is(b, s, .saving, .status)`).count()).toBe(5);
    await onEveryScreen(page, async (screen) => {
      expect.soft(await page.evaluate(misplacedParts), screen).toEqual([]);
      const offScreen = await page.$$eval(".controls [aria-current]", (chips) =>
        chips.filter((chip) => chip.getBoundingClientRect().right > innerWidth).map((chip) => chip.textContent),
      );
      expect.soft(offScreen, screen).toEqual([]);
    });
  }
  await page.unrouteAll({ behavior: "ignoreErrors" });
});

test("the Cache button covers nothing in the cart, and a long name and a large total do not widen it", async () => {
  const id = await addProduct({ name: LONG });
  await sql`UPDATE products SET price = ${MAX_PRICE} WHERE id = ${id}`;
  const page = await openPage();
  await page.goto(`/products/${id}`);
  await page.click("#buy");
  await page.waitForURL(/cart/);
  await onEveryScreen(page, async (screen) => {
    const [button, content] = await Promise.all(
      [".cache-badge", "main > *"].map((one) => page.locator(one).first().boundingBox()),
    );
    expect.soft(Number(button?.y) + Number(button?.height), screen).toBeLessThanOrEqual(Number(content?.y));
  });
  await page.goto("/checkout");
  await onEveryScreen(page, async () => {});
});

test("a long name widens neither the order list nor the order", async () => {
  const order = await placeOrder(await shopperWith([[await addProduct({ name: LONG }), 1]]));
  await sql`UPDATE orders SET name = ${LONG}, address = ${LONG} WHERE id = ${order}`;
  const page = await openAdminPage("/admin/orders");
  await page.getByText(LONG).first().waitFor();
  expect(await page.$eval(".scroll", (list) => list.scrollWidth - list.clientWidth)).toBe(0);

  await page.setViewportSize({ width: 320, height: 700 });
  await page.goto(`/admin/orders/${order}`);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
});
