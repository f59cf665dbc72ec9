import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { expectAccessible, openPage } from "../support/browser";
import { breakOrders, DELIVERY, endSessions, newAccount, stockOf } from "../support/selling";
import { sql, stack } from "../support/stack";
import { addProduct, reprice, setPricePoll } from "../support/storefront";
import { Visitor } from "../support/visitor";

const shows = (page: Page, text: string | RegExp) => page.getByText(text).first().waitFor();
const press = (page: Page, name: string | RegExp) => page.getByRole("button", { name }).click();
const typed = (page: Page) => Promise.all(Object.keys(DELIVERY).map((name) => page.inputValue(`#${name}`)));

/** Follows a link, or the button that stands in for it without JavaScript. */
const follow = (page: Page, name: string | RegExp) =>
  page.getByRole("link", { name }).or(page.getByRole("button", { name })).click();

async function type(page: Page, values: Record<string, string>) {
  for (const [name, value] of Object.entries(values)) await page.fill(`#${name}`, value);
}

async function addToCart(page: Page, path: string) {
  await page.goto(path);
  await page.click("#buy");
  await page.waitForURL(/cart|gio-hang/);
}

test("without JavaScript, a shopper buys through a mistake, a new price and a sold-out line", async () => {
  const [lantern, hat] = [await addProduct(), await addProduct({ name: "Test hat" })];
  const page = await openPage({ javaScriptEnabled: false });
  for (const id of [lantern, hat]) await addToCart(page, `/products/${id}`);
  await page.getByLabel("Quantity: Test lantern").fill("2");
  await press(page, "Update: Test lantern");
  await shows(page, "₫600,000");
  await press(page, "Checkout");

  await type(page, { ...DELIVERY, phone: "soon" });
  await press(page, /Place order/);
  await shows(page, "Enter a phone number");
  expect(await typed(page)).toEqual([DELIVERY.name, "soon", DELIVERY.address]);

  await sql`UPDATE products SET price = 250000 WHERE id = ${lantern}`;
  await type(page, { phone: DELIVERY.phone });
  await press(page, /Place order/);
  await shows(page, "It was ₫600,000, and is now ₫700,000.");
  await shows(page, "Price changed: was ₫200,000");

  await sql`UPDATE products SET stock = 0 WHERE id = ${hat}`;
  await press(page, /Place order/);
  await shows(page, "Sold out");
  await type(page, { address: "2 Corrected Street" });
  await press(page, "Remove: Test hat");
  await page.waitForURL("/cart");
  expect(await typed(page)).toEqual([DELIVERY.name, DELIVERY.phone, "2 Corrected Street"]);
  await press(page, "Place order · ₫500,000");
  await shows(page, "Your order is placed");
  await shows(page, "2 Corrected Street");
  expect([await stockOf(lantern), await stockOf(hat)]).toEqual([48, 0]);
});

test("in Vietnamese, a shopper registers at checkout, saves an address, and leaves nothing behind", async () => {
  const id = await addProduct();
  const page = await openPage({ colorScheme: "dark", viewport: { width: 375, height: 740 } });
  await addToCart(page, `/san-pham/${id}`);
  await expectAccessible(page);
  await press(page, "Thanh toán");
  await page.getByRole("link", { name: /Đăng nhập/ }).click();
  await page.getByRole("link", { name: "Tạo tài khoản" }).click();
  await type(page, newAccount());
  await expectAccessible(page);
  await press(page, "Tạo tài khoản");
  await page.waitForURL("/thanh-toan");

  await page.goto("/tai-khoan");
  await type(page, DELIVERY);
  await press(page, "Lưu địa chỉ");
  await shows(page, "Đã lưu địa chỉ.");
  await page.goto("/thanh-toan");
  expect(await typed(page)).toEqual(Object.values(DELIVERY));
  expect(await page.textContent("#cart-count")).toBe("1");
  await expectAccessible(page);
  await press(page, /Đặt hàng/);
  await page.waitForURL(/don-hang\/\d+/);
  expect(await page.textContent("#cart-count")).toBe("");
  await expectAccessible(page);

  await page.goto("/tai-khoan");
  await page.getByRole("link", { name: /Đơn hàng \d+/ }).waitFor();
  await expectAccessible(page);
  await press(page, /^Đăng xuất$/);
  await page.waitForURL("/vi");
  await page.goBack();
  await page.waitForURL("/dang-nhap");
});

test("Back shows the cart as it is now, and corrects the count", async () => {
  const [kept, archived] = [await addProduct(), await addProduct()];
  const page = await openPage();
  for (const id of [kept, archived]) await addToCart(page, `/products/${id}`);
  await page.getByRole("link", { name: "Keep shopping" }).click();
  await page.waitForURL("/");
  await sql`UPDATE products SET price = 123000, archived = (id = ${archived}) WHERE id IN (${kept}, ${archived})`;
  await page.goBack();
  await shows(page, "₫123,000");
  await shows(page, "No longer sold");
  await expect.poll(() => page.textContent("#cart-count")).toBe("1");
  await expectAccessible(page);
});

test.each([true, false])(
  "typed details outlast every way round checkout (JavaScript: %s)",
  async (javaScriptEnabled) => {
    const [kept, dropped, account] = [await addProduct(), await addProduct({ name: "Test hat" }), newAccount()];
    await new Visitor(stack.edgeUrl).postJson("/api/account/register", account);
    const page = await openPage({ javaScriptEnabled });
    for (const id of [kept, dropped]) await addToCart(page, `/products/${id}`);
    await page.getByLabel("Quantity: Test hat").fill("0");
    await press(page, "Checkout");
    await shows(page, "Place order · ₫200,000");

    await type(page, { name: DELIVERY.name });
    await follow(page, /^VI/);
    await page.waitForURL("/thanh-toan");
    await type(page, { phone: DELIVERY.phone });
    await follow(page, "Sửa giỏ hàng");
    await press(page, "Thanh toán");
    await type(page, { address: DELIVERY.address });
    await follow(page, /Đăng nhập để/);
    await type(page, { email: account.email });
    await follow(page, /^EN/);
    await page.waitForURL(/sign-in/);
    await type(page, { password: "a wrong one" });
    await page.keyboard.press("Enter");
    await shows(page, "password is wrong");
    await type(page, { password: account.password });
    await press(page, "Sign in");
    await page.waitForURL("/checkout");
    expect(await typed(page)).toEqual(Object.values(DELIVERY));

    await endSessions(account.email);
    await press(page, /Place order/);
    await shows(page, "You have been signed out");
    await type(page, { email: account.email, password: account.password });
    await press(page, "Sign in");
    await press(page, /Place order/);
    await shows(page, "Your order is placed");
    await page.goto("/account");
    expect(await typed(page)).toEqual(Object.values(DELIVERY));
  },
);

test("an address outlasts Back, and one corrected while React loads stays corrected", async () => {
  const page = await openPage();
  await addToCart(page, `/products/${await addProduct()}`);
  await press(page, "Checkout");
  await type(page, DELIVERY);
  await page.goBack();
  await expect
    .poll(async () => (await page.context().cookies()).map(({ name }) => name), { timeout: 15_000 })
    .toContain("draft");

  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  await page.route("/_next/**/*.js", (route) => released.then(() => route.continue()));
  await page.goto("/checkout", { waitUntil: "commit" });
  await page.locator("footer").waitFor();
  expect(await typed(page)).toEqual(Object.values(DELIVERY));
  await type(page, { address: "2 Corrected Street" });
  release();
  await page.waitForFunction(() => "_valueTracker" in (document.getElementById("address") as object));
  expect(await page.inputValue("#address")).toBe("2 Corrected Street");
});

test("checkout orders only the lines, prices and quantities that it showed", async () => {
  const [lantern, hat] = [await addProduct(), await addProduct({ name: "Test hat" })];
  const page = await openPage();
  await addToCart(page, `/products/${lantern}`);
  await page.goto("/checkout");
  await type(page, DELIVERY);
  const otherTab = await page.context().newPage();
  await addToCart(otherTab, `/products/${hat}`);
  await press(otherTab, "Remove: Test lantern");
  await otherTab.getByText("Test lantern").waitFor({ state: "detached" });
  await press(page, /Place order/);
  await shows(page, "your cart has changed");

  await sql`UPDATE products SET price = 150000 WHERE id = ${hat}`;
  await page.goto("/checkout");
  await sql`UPDATE products SET price = 200000 WHERE id = ${hat}`;
  await press(page, /Place order/);
  await shows(page, "Price changed: was ₫150,000");

  await page.getByLabel("Quantity: Test hat").fill("3");
  await press(page, /Place order/);
  await shows(page, "Place order · ₫600,000");
  await Promise.all([page.waitForEvent("load"), page.getByLabel("Quantity: Test hat").press("Enter")]);
  expect([new URL(page.url()).pathname, await stockOf(hat)]).toEqual(["/cart", 50]);
  await press(page, "Place order · ₫600,000");
  await shows(page, "Your order is placed");
  expect([await stockOf(lantern), await stockOf(hat)]).toEqual([50, 47]);

  await page.goBack();
  await shows(page, "Your last order");
  await page.goBack();
  await page.waitForURL("/cart?notice=total");
  await shows(page, "Your last order");
  expect(await page.innerText("main")).not.toContain("not placed");
});

test("an open cart follows its prices, and checkout offers to, in English names too", async () => {
  const id = await addProduct({ name: "Đèn thử" });
  await sql`UPDATE products SET name_en = 'Trial lamp' WHERE id = ${id}`;
  const page = await openPage();
  await setPricePoll(page, 1);
  await addToCart(page, `/products/${id}`);
  await reprice(id, 180_000);
  await shows(page, "₫180,000 each");
  await shows(page, "Price changed: was ₫200,000");

  await press(page, "Checkout");
  await type(page, DELIVERY);
  await reprice(id, 170_000);
  await press(page, "Show the new total");
  await shows(page, "Price changed: was ₫180,000");
  await shows(page, "Trial lamp");
  await press(page, "Place order · ₫170,000");
  await shows(page, "Your order is placed");
  await sql`UPDATE products SET name_en = 'Renamed' WHERE id = ${id}`;
  await page.reload();
  await shows(page, "Trial lamp");
});

test("a reload keeps what was typed at checkout, a cleared field too, until the order is placed", async () => {
  const [id, account] = [await addProduct(), newAccount()];
  const gift = { name: "Người nhận quà", phone: "0987 654 321", address: "9 Gift Lane\nHuế" };
  const page = await openPage();
  await addToCart(page, `/products/${id}`);
  await page.goto("/checkout");
  await type(page, gift);
  await page.reload();
  expect(await typed(page)).toEqual(Object.values(gift));

  await page.request.post("/api/account/register", { data: account });
  await page.request.post("/api/account/address", { data: DELIVERY });
  await page.reload();
  await type(page, { ...gift, email: "" });
  await page.reload();
  expect([...(await typed(page)), await page.inputValue("#email")]).toEqual([...Object.values(gift), ""]);
  await press(page, /Place order/);
  await shows(page, "Your order is placed");
  await addToCart(page, `/products/${id}`);
  await page.goto("/checkout");
  expect(await typed(page)).toEqual(Object.values(DELIVERY));
});

test("a guest who orders and registers is asked about the order at sign-out", async () => {
  const [page, account] = [await openPage({ viewport: { width: 320, height: 740 } }), newAccount()];
  await addToCart(page, `/products/${await addProduct()}`);
  const placed = await page.request.post("/api/checkout", {
    data: { ...DELIVERY, expectedTotal: 200_000, idempotencyKey: "key" },
  });
  const order = `/api/orders/${(await placed.json()).id}`;
  await page.request.post("/api/account/register", { data: account });
  await page.goto("/account");
  await press(page, /^Sign out$/);
  await shows(page, "Before you sign out");
  await expectAccessible(page);
  await press(page, "Add them to my account and sign out");
  await page.waitForURL("/");
  expect((await page.request.get(order)).status()).toBe(404);
  await page.request.post("/api/account/sign-in", { data: account });
  expect((await page.request.get(order)).status()).toBe(200);
});

test("a double tap on Add to cart adds one, and Back and another tap add a second", async () => {
  const id = await addProduct();
  const page = await openPage();
  await addToCart(page, `/products/${await addProduct({ name: "Test hat" })}`);
  await page.goto(`/products/${id}`);
  // The first tap reaches the shop, and a 204 leaves the page in place as a slow answer would.
  await page.route(
    "/api/cart",
    (route) => route.fetch({ maxRedirects: 0 }).then(() => route.fulfill({ status: 204 })),
    { times: 1 },
  );
  await Promise.all([page.waitForResponse("/api/cart"), page.click("#buy", { noWaitAfter: true })]);
  await page.click("#buy");
  expect(await page.getByLabel("Quantity: Test lantern").inputValue()).toBe("1");
  await page.goBack();
  await page.click("#buy");
  expect(await page.getByLabel("Quantity: Test lantern").inputValue()).toBe("2");
});

test("a guest sends a failed order again, finds it from the cart, and adds it to a new account", async () => {
  const [id, account] = [await addProduct(), newAccount()];
  const page = await openPage({ allowErrors: [/status of (404|503)/], viewport: { width: 320, height: 740 } });
  await addToCart(page, `/san-pham/${id}`);
  await press(page, "Thanh toán");
  await type(page, DELIVERY);
  const mend = await breakOrders(id, "commit");
  await press(page, /Đặt hàng/);
  await shows(page, "Đơn hàng có thể đã được đặt");
  expect(await page.innerText("main")).not.toMatch(/shop|order/i);
  await mend();
  await press(page, "Gửi lại đơn hàng");
  await shows(page, DELIVERY.address);

  await page.goto("/cart");
  await follow(page, "All orders");
  await page.waitForURL("/orders");
  await expectAccessible(page);
  await follow(page, /^Order \d+/);
  await follow(page, "Sign in to keep it in an account");
  await follow(page, "Create an account");
  await type(page, account);
  await press(page, "Create an account");
  await press(page, "Add to my account");
  await shows(page, "This order is now in your account.");

  const link = page.url();
  await page.context().clearCookies();
  expect((await page.goto(link))?.status()).toBe(404);
  await follow(page, "Sign in");
  await type(page, { email: account.email, password: account.password });
  await press(page, "Sign in");
  await shows(page, DELIVERY.address);
});
