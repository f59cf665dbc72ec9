import type { Page } from "playwright-core";
import { afterAll, beforeEach, expect, test } from "vitest";
import { connect } from "@/db/client";
import { expectAccessible, openPage, type PageOptions } from "../support/browser";
import { eventually } from "../support/eventually";
import { startStack } from "../support/launch";
import { DELIVERY, problemOf, shopperWith } from "../support/selling";
import { StripeStandIn, stripeError } from "../support/stripe";

// The shared shop takes no cards. This one's currency has cents, which the refund form must get right.
const stripe = await StripeStandIn.start();
const shop = await startStack({ CATALOG_SIZE: "20", SHOP_CURRENCY: "USD", ...stripe.env });
const sql = connect(shop.databaseUrl);
afterAll(async () => {
  stripe.stop();
  await sql.end().then(shop.stop);
});
await sql`DELETE FROM sale_prices`;

const EMAIL = "shopper@example.com";
const shows = (page: Page, text: string | RegExp) => page.getByText(text).first().waitFor();
const press = (page: Page, name: string | RegExp) => page.getByRole("button", { name }).click();
const stock = async () => (await sql`SELECT stock FROM products WHERE id = 1`)[0]?.stock;

beforeEach(async () => {
  stripe.before = () => undefined;
  stripe.webhookUrl = `${shop.edgeUrl}/api/stripe/webhook`;
  await sql`UPDATE products SET price = 1999, stock = 10, archived = false WHERE id = 1`;
});

/** Orders two of a product, to be paid by card. */
async function checkOutByCard(options?: PageOptions): Promise<Page> {
  const page = await openPage({ baseURL: shop.edgeUrl, ...options });
  await page.request.post("/api/cart", { data: { productId: 1, quantity: 2 } });
  await page.goto("/checkout");
  for (const [name, value] of Object.entries({ ...DELIVERY, email: EMAIL })) await page.fill(`#${name}`, value);
  await page.getByLabel(/^Card/).check();
  await press(page, /Place order/);
  return page;
}

async function sessionOn(page: Page) {
  await page.waitForURL(`${stripe.url}/pay/*`);
  return stripe.sessionAt(page.url());
}

test("without JavaScript or a webhook, a shopper goes back, tries again and pays", async () => {
  stripe.webhookUrl = undefined;
  const page = await checkOutByCard({ javaScriptEnabled: false });
  const session = await sessionOn(page);
  await shows(page, "3998 usd");
  await page.getByRole("link", { name: "Back to the shop" }).click();
  await shows(page, "This order is not paid yet");
  expect(await page.getByText("Thank you").count()).toBe(0);
  await press(page, "Pay by card · $39.98");
  expect(await sessionOn(page)).toBe(session);
  await press(page, "Pay");
  await shows(page, "Thank you");
  expect([stripe.kept(session), await stock()]).toEqual([3998, 8]);
});

test("after the browser's Back, choosing cash closes the payment page in another tab", async () => {
  const page = await checkOutByCard({ viewport: { width: 360, height: 740 } });
  const session = await sessionOn(page);
  const other = await page.context().newPage();
  await other.goto(page.url());
  await page.goBack();
  await shows(page, "This order is not paid yet");
  await expectAccessible(page);
  await press(page, "Pay in cash on delivery");
  await shows(page, "Thank you");
  await press(other, "Pay");
  await shows(other, "This page has closed.");
  expect([stripe.kept(session), await stock()]).toEqual([0, 8]);
});

test("a shopper comes back to correct the address, and then cancels", async () => {
  const page = await checkOutByCard();
  const first = await sessionOn(page);
  await page.goBack();
  await press(page, "Change the address");
  await page.waitForURL("**/checkout");
  expect([await page.inputValue("#address"), first.status, await stock()]).toEqual([DELIVERY.address, "expired", 10]);
  await page.fill("#address", "2 Right Street");
  await page.fill("#email", "ann@gmail");
  await press(page, /Place order/);
  await shows(page, "Enter an e-mail address");
  await page.fill("#email", EMAIL);
  await press(page, /Place order/);
  const second = await sessionOn(page);
  await page.getByRole("link", { name: "Back to the shop" }).click();
  await shows(page, "2 Right Street");
  await press(page, "Cancel this order");
  await shows(page, "cancelled before it was paid");
  expect([second.status, await stock()]).toEqual(["expired", 10]);
});

test("held goods are not sold out to their shopper, whose next order closes the first", async () => {
  await sql`UPDATE products SET stock = 2 WHERE id = 1`;
  const page = await checkOutByCard();
  const first = await sessionOn(page);
  await page.getByRole("link", { name: "Back to the shop" }).click();
  await page.locator("main section a").first().click();
  await shows(page, "Held for you");
  await page.request.post("/api/cart", { data: { productId: 1, quantity: 1 } });
  await page.goto("/checkout");
  await shows(page, "A new order replaces it");
  for (const [name, value] of Object.entries(DELIVERY)) await page.fill(`#${name}`, value);
  await press(page, /Place order/);
  await shows(page, "Thank you");
  expect([stripe.pay(first), await stock()]).toEqual([false, 1]);
});

test("an order outlasts an outage of Stripe, and the admin refunds it once from two tabs", async () => {
  stripe.before = () => stripeError(429, "Too many requests.");
  const page = await checkOutByCard();
  await shows(page, "The card service did not answer");
  const { pathname } = new URL(page.url());
  stripe.before = () => undefined;
  await press(page, /Pay by card/);
  const session = await sessionOn(page);
  await press(page, "Pay");
  await shows(page, "Thank you");

  await page.request.post("/api/auth/admin", { data: { password: shop.adminPassword } });
  const tabs = [page, await page.context().newPage()];
  for (const tab of tabs) {
    await tab.goto(`/admin${pathname}`);
    await tab.getByText("Refund or restock").click();
    await tab.getByLabel("of 2 ×").fill("1");
    await press(tab, "Review refund");
    await shows(tab, "$19.99 of $39.98 goes back");
  }
  await expectAccessible(page);
  for (const tab of tabs) await press(tab, "Refund $19.99").then(() => shows(tab, "1 restocked"));
  await page.goBack();
  await shows(page, "A refund has been made since");
  await page.goBack();
  await page.waitForURL(`**/admin${pathname}`);
  expect(await page.getByLabel("of 2 ×").inputValue()).toBe("0");
  await eventually(() => expect(stripe.kept(session)).toBe(1999));
  expect([await stock(), (await sql`SELECT FROM refunds`).count]).toEqual([9, 1]);

  stripe.emit("refund.failed", Object.assign(stripe.refunds[0], { status: "failed" }));
  await eventually(async () => expect(await sql`SELECT FROM refunds WHERE status = 'failed'`).toHaveLength(1));
  await page.goto("/admin/orders");
  await shows(page, "Some refunds have not gone through");
  await page.goto(`/admin${pathname}`);
  await page.getByRole("link", { name: "Try again" }).click();
  await press(page, "Refund $19.99");
  await shows(page, "Tried again");
  expect(await stock()).toBe(9);
  await page.getByText("Refund or restock").click();
  await press(page, "Review all that is left");
  await press(page, "Refund $19.99");
  await eventually(async () => expect([stripe.kept(session), await stock()]).toEqual([0, 10]));
});

test("a program gets the same payment URL for the same key, and the goods return when the session expires", async () => {
  const request = { ...DELIVERY, email: EMAIL, expectedTotal: 1999, payment: "card", idempotencyKey: "key" };
  const shopper = await shopperWith([[1, 1]], shop.edgeUrl);
  stripe.before = () => stripeError(429, "Too many requests.");
  const { id, order } = await problemOf(shopper.postJson("/api/checkout", request), 503);
  stripe.before = () => undefined;
  const placed = await (await shopper.postJson("/api/checkout", request)).json();
  expect(await (await shopper.postJson("/api/checkout", request)).json()).toEqual(placed);
  expect([order, placed.id, await stock()]).toEqual(["unpaid", id, 9]);

  const stranger = await shopperWith([], shop.edgeUrl);
  await problemOf(stranger.postJson(`/api/orders/${id}/payment`, { payment: "cash" }), 404);
  await problemOf(stranger.postJson(`/api/admin/orders/${id}/refund`, {}), 401);
  await problemOf(stranger.postJson("/api/stripe/webhook", stripe.events.at(-1)), 400);
  stripe.expire(stripe.sessionAt(placed.paymentUrl));
  await eventually(async () => expect(await stock()).toBe(10));

  const withoutCards = await shopperWith([]);
  expect(await problemOf(withoutCards.postJson("/api/checkout", request), 409)).toMatchObject({ reason: "noCards" });
});
