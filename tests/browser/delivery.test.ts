import { randomUUID } from "node:crypto";
import type { Page } from "playwright-core";
import { afterAll, beforeAll, beforeEach, expect, test, vi } from "vitest";
import { prepareDatabase } from "@/cli/stack/database";
import { startEdge, startOrigin } from "@/cli/stack/servers";
import { readSettings } from "@/lib/platform/settings";
import { freePort } from "@/lib/system/ports";
import { expectAccessible, openPage, type PageOptions } from "../support/browser";
import { cleanEnv } from "../support/launch";
import { DELIVERY, newAccount, problemOf, shopperWith } from "../support/selling";
import { type Stores, startStores } from "../support/stores";
import { Visitor } from "../support/visitor";

// A shop in dollars, with zones. Both would change every other test's totals, so it has servers of its own.
let stores: Stores;
let url: string;
const parts: { stop(): Promise<void> }[] = [];

const ZONES = [
  {
    name: "Home",
    countries: ["US"],
    methods: [
      { name: "Ground", charge: 500, freeFrom: 5000 },
      { name: "Air", charge: 1500 },
    ],
    taxPercent: 8.875,
    taxIncluded: false,
    needsPostcode: true,
  },
  {
    name: "Abroad",
    countries: ["IE", "DE"],
    methods: [{ name: "Post", charge: 1000 }],
    taxPercent: 20,
    needsEmail: true,
  },
];

const admin = (path: string, init?: RequestInit) =>
  fetch(`${url}/api/admin/${path}`, { ...init, headers: { authorization: "Bearer token" } });
const putZones = (zones: unknown[], version?: string) =>
  admin("delivery", { method: "PUT", body: JSON.stringify({ zones, version }) });
const order = (shopper: Visitor, fields: object, key = randomUUID()) =>
  shopper.postJson("/api/checkout", { ...DELIVERY, ...fields }, { "idempotency-key": key });
const shows = (page: Page, text: string | RegExp) => page.getByText(text).first().waitFor();
const press = (page: Page, name: string) => page.getByRole("button", { name }).click();

beforeAll(async () => {
  stores = await startStores();
  // Preparing a database sets this process's currency too.
  vi.stubEnv("SHOP_CURRENCY", "USD");
  await prepareDatabase(stores.env.DATABASE_URL, readSettings({ SHOP_CURRENCY: "USD", CATALOG_SIZE: "3" }));
  vi.unstubAllEnvs();
  await stores.sql`INSERT INTO product_groups (id, slug, name, option_names) VALUES (99, 'tee', 'Tee', '{Size,Colour}')`;
  await stores.sql`
    UPDATE products SET name = 'Tee', price = 1999, stock = NULL, group_id = 99, options = '{M,Red}' WHERE id = 2`;
  const [port, originPort] = [await freePort(), await freePort()];
  url = `http://127.0.0.1:${port}`;
  const ORIGIN_URLS = `http://127.0.0.1:${originPort}`;
  const env = { PUBLIC_URL: url, PURGE_URLS: url, PURGE_TOKEN: "purge", LOG_LEVEL: "error" };
  const secrets = { ADMIN_TOKEN: "token", ADMIN_PASSWORD: "password" };
  parts.push(await startOrigin("origin", ORIGIN_URLS, cleanEnv({ ...stores.env, ...env, ...secrets })));
  parts.push(await startEdge({ ...env, ORIGIN_URLS, EDGE: "embedded", HOST: "127.0.0.1", PORT: String(port) }));
});

beforeEach(async () => expect((await putZones(ZONES)).status).toBe(200));

afterAll(async () => {
  await Promise.all(parts.map((part) => part.stop()));
  await stores.stop();
});

test("an origin without SHOP_CURRENCY sells in the stored one, in its API, feed, structured data and bands", async () => {
  const text = async (path: string) => (await fetch(url + path)).text();
  expect(JSON.parse(await text("/api/prices/1"))).toMatchObject({ price: 1200, currency: "USD", decimals: 2 });
  expect(await text("/feed.xml")).toContain("<g:price>19.99 USD</g:price>");
  expect(await text("/products/2/live")).toMatch(/"price":19\.99,"priceCurrency":"USD"/);
  expect(await text("/search?q=tee&band=5-20")).toMatch(/\$5–\$20.*data-price="g99"/s);
  expect(await text("/search?q=tee&band=20-50")).not.toContain('data-price="g99"');
});

test("a price file is read in dollars by the process that parses it", async () => {
  const preview = (price: string) =>
    admin("price-jobs?dryRun=1", { method: "POST", body: `SKU;Price\nCP-00001;${price}` });
  expect(await (await preview("$24.99")).text()).toMatch(/"to":2499\b/);
  expect(await (await preview("1.299")).text()).toContain("is ambiguous");
});

test("an order is refused until it has what its zone needs and the zone's total, and keeps its own copy", async () => {
  const shopper = await shopperWith([[2, 2]], url);
  const refused = async (fields: object) =>
    (await problemOf(order(shopper, { expectedTotal: 0, ...fields }), 400)).detail;
  expect(await refused({})).toMatch(/^country: is needed/);
  expect(await refused({ country: "FR" })).toMatch(/not deliver to France/);
  expect(await refused({ country: "IE" })).toMatch(/^email: is needed/);
  expect(await refused({ country: "US", shippingMethod: "Post" })).toMatch(/^postcode: .*; shippingMethod: /);

  const air = { shippingMethod: "Air", shipping: 1500, tax: 488, taxRate: 88_750, taxIncluded: false, total: 5986 };
  expect((await (await shopper.fetch("/api/quote?country=us")).json()).quotes[1]).toEqual({
    ...air,
    discount: 0,
    discountCode: "",
  });
  const fields = { country: "US", postcode: "10001", email: "a@example.com", shippingMethod: "Air", locale: "vi" };
  expect(await problemOf(order(shopper, { ...fields, expectedTotal: 3998 }), 409)).toMatchObject({ quote: air });

  const key = randomUUID();
  const { id } = await (await order(shopper, { ...fields, expectedTotal: 5986 }, key)).json();
  await putZones(ZONES.slice(1));
  expect((await (await order(shopper, { ...fields, expectedTotal: 5986 }, key)).json()).id).toBe(id);
  const lines = [{ name: "Tee", options: "Size: M, Colour: Red", quantity: 2, price: 1999 }];
  expect(await (await shopper.fetch(`/api/orders/${id}`)).json()).toMatchObject({ ...fields, ...air, lines });
});

test("zones that contradict each other, or that would replace an unseen edit, are not saved", async () => {
  const before = await (await admin("delivery")).json();
  expect((await problemOf(putZones([ZONES[0], { ...ZONES[1], countries: ["US"] }]), 422)).detail).toContain(
    "both have US",
  );
  await problemOf(putZones([{ ...ZONES[0], taxPercent: 101 }]), 400);
  await problemOf(putZones([], "stale"), 409);
  await problemOf(new Visitor(url).fetch("/api/admin/delivery", { method: "PUT", body: '{"zones":[]}' }), 401);
  expect(await (await putZones(before.zones, before.version)).json()).toEqual(before);
});

test("an account's saved address starts the next checkout in its own zone", async () => {
  const shopper = await shopperWith([[2, 1]], url);
  await shopper.postJson("/api/account/register", newAccount());
  const address = { ...DELIVERY, country: "DE", postcode: "10115", email: "b@example.com" };
  expect((await order(shopper, { ...address, expectedTotal: 2999, saveAddress: true })).status).toBe(201);
  expect((await (await shopper.fetch("/api/account")).json()).address).toEqual(address);
  await shopper.postJson("/api/cart", { productId: 2, quantity: 1 });
  expect(await (await shopper.fetch("/checkout")).text()).toContain("Place order · $29.99");
});

async function openCheckout(options: PageOptions): Promise<Page> {
  const page = await openPage({ baseURL: url, viewport: { width: 360, height: 740 }, ...options });
  await page.request.post("/api/cart", { data: { productId: 2, quantity: 1 } });
  await page.goto("/checkout");
  for (const [name, value] of Object.entries({ ...DELIVERY, postcode: "10001" })) await page.fill(`#${name}`, value);
  return page;
}

test("the total follows the country and the method as they are chosen", async () => {
  const page = await openCheckout({});
  await shows(page, "Size: M, Colour: Red");
  await shows(page, "Place order · $27.21");
  await page.getByLabel("Air").check();
  await shows(page, "Place order · $38.10");
  await expectAccessible(page);
  await page.getByLabel("Country").selectOption("Ireland");
  await page.getByLabel("E-mail", { exact: true }).fill("c@example.com");
  expect(await page.locator("#postcode").count()).toBe(0);
  await press(page, "Place order · $29.99");
  await page.waitForURL(/orders/);
  expect(await page.locator(".totals").innerText()).toMatch(
    /Subtotal\s+\$19\.99\s+Delivery \(Post\)\s+\$10\.00\s+Included tax \(20%\)\s+\$5\.00\s+Total\s+\$29\.99/,
  );
});

test("without JavaScript, another method or country shows its total before anything is ordered", async () => {
  const page = await openCheckout({ javaScriptEnabled: false });
  await page.getByLabel("Air").check();
  await press(page, "Place order · $27.21");
  await shows(page, "It was $27.21, and is now $38.10.");
  expect(await page.inputValue("#postcode")).toBe("10001");
  await page.getByLabel("Country").selectOption("Germany");
  await press(page, "Update the total");
  await page.getByLabel("E-mail", { exact: true }).fill("d@example.com");
  await press(page, "Place order · $29.99");
  await shows(page, "Your order is placed");
});

test("the admin types a zone in dollars, and is told what is wrong with it", async () => {
  await putZones([]);
  const page = await openPage({ baseURL: url, extraHTTPHeaders: { authorization: "Bearer token" } });
  await page.goto("/admin/delivery");
  await press(page, "Add a zone");
  await page.getByLabel("Zone name").fill("Britain");
  await page.getByText("Countries:").click();
  await page.getByLabel("United Kingdom").check();
  await page.getByLabel("Tax rate").fill("17,5");
  await page.getByLabel("Charge, in USD").fill("4.999");
  await press(page, "Save");
  await shows(page, "Britain: “4.999” is ambiguous");
  await page.getByLabel("Charge, in USD").fill("$4.99");
  await press(page, "Save");
  await shows(page, "Saved.");
  expect((await (await admin("delivery")).json()).zones).toMatchObject([
    { countries: ["GB"], taxPercent: 17.5, methods: [{ name: "Standard", charge: 499, freeFrom: null }] },
  ]);
});

const addDiscount = (terms: object) => admin("discounts", { method: "POST", body: JSON.stringify(terms) });

test("without JavaScript, a code is typed in the cart, and checkout stops if it has ended", async () => {
  const { id } = await (await addDiscount({ code: "Ten", percent: 10 })).json();
  const page = await openCheckout({ javaScriptEnabled: false });
  await press(page, "Edit cart");
  await page.getByLabel("Discount code").fill("tn");
  await press(page, "Apply");
  await shows(page, "There is no such discount code");
  expect(await page.inputValue("#code")).toBe("TN");
  await page.getByLabel("Discount code").fill("ten");
  await page.keyboard.press("Enter");
  await shows(page, "−$2.00");
  await press(page, "Checkout");
  await admin(`discounts/${id}`, { method: "PATCH", body: '{"endsAt":"now"}' });
  await press(page, "Place order · $25.03");
  await shows(page, "This code has ended. It was $25.03, and is now $27.21.");
  await press(page, "Remove code");
  await addDiscount({ code: "SHIP", freeShipping: true });
  await page.getByLabel("Discount code").fill("ship");
  await press(page, "Apply");
  await press(page, "Place order · $21.76");
  await shows(page, "Your order is placed");
  expect(await page.locator(".totals").innerText()).toMatch(/Discount \(SHIP\)\s+Free delivery.*Total\s+\$21\.76/s);
});

test("the admin adds a code, whose link carries it to an order, its slip and its takings", async () => {
  const page = await openPage({ baseURL: url, extraHTTPHeaders: { authorization: "Bearer token" } });
  await page.goto("/admin/discounts/new");
  await page.getByLabel("Code", { exact: true }).fill("tết");
  await page.getByLabel("It takes off").selectOption("An amount");
  await page.getByLabel("Amount", { exact: true }).fill("$5");
  await page.getByLabel("Once for each shopper").check();
  await press(page, "Add discount");
  await shows(page, "$5.00 off · once a shopper");
  await expectAccessible(page);
  const link = await page.getByLabel("Campaign link").first().inputValue();

  const shopper = new Visitor(url);
  await shopper.fetch(link);
  expect(await (await shopper.fetch("/gio-hang")).text()).toContain("Mã TẾT đã được lưu");
  const cart = await (await shopper.postJson("/api/cart", { productId: 2, quantity: 1 })).json();
  expect(cart).toMatchObject({ subtotal: 1999, discount: 500, discountCode: "TẾT", total: 1499 });
  const fields = { country: "IE", email: "e@example.com", expectedTotal: "2499" };
  const { id } = await (await order(shopper, fields)).json();
  expect(
    await (await shopper.fetch(`/admin/orders/${id}/slip`, { headers: { authorization: "Bearer token" } })).text(),
  ).toMatch(/Discount \(TẾT\): −\$5\.00.*To collect: \$24\.99/s);
  await page.goto("/admin/discounts");
  expect(await page.getByRole("row", { name: "TẾT" }).innerText()).toMatch(/Active\s+1\s+\$24\.99\s+\$5\.00/);

  const again = await shopperWith([[2, 1]], url);
  await again.postJson("/api/cart/discount", { code: "tết" });
  const refused = await again.postForm("/api/checkout", { ...DELIVERY, ...fields, idempotencyKey: "again" });
  expect(refused.headers.get("location")).toBe("/cart?notice=discountUsed");
  expect((await (await again.fetch("/api/cart")).json()).total).toBe(1999);
});
