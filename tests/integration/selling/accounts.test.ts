import { expect, test } from "vitest";
import {
  cartOf,
  checkOut,
  DELIVERY,
  endSessions,
  newAccount,
  placeOrder,
  problemOf,
  sameCookies,
  shopperWith,
} from "../../support/selling";
import { sql, stack } from "../../support/stack";
import { addProduct } from "../../support/storefront";
import { Visitor } from "../../support/visitor";

const quantities = async (shopper: Visitor) => (await cartOf(shopper)).lines.map(({ quantity }) => quantity);

test("a guest's cart joins the account's at registration and at sign-in, once", async () => {
  const [first, second] = [await addProduct(), await addProduct()];
  const account = newAccount();
  const phone = await shopperWith([[first, 2]]);
  expect((await phone.postJson("/api/account/register", account)).status).toBe(201);
  expect(await quantities(phone)).toEqual([2]);

  const laptop = await shopperWith([second, first].map((id) => [id, 3]));
  const typed = { ...account, email: ` ${account.email.toUpperCase()} ` };
  for (const _twice of [1, 2]) expect((await laptop.postJson("/api/account/sign-in", typed)).status).toBe(200);
  expect(laptop.cookies.get("cart_count")).toBe("8");
  expect([await quantities(laptop), await quantities(phone)]).toEqual([
    [5, 3],
    [5, 3],
  ]);
});

test("after sign-out the browser has nothing of the account, and its old cookies open nothing", async () => {
  const id = await addProduct();
  const account = newAccount();
  const browser = await shopperWith([[id, 1]]);
  await browser.postJson("/api/account/register", account);
  const orderId = await placeOrder(browser);
  await browser.postJson("/api/cart", { productId: id, quantity: 4 });
  await browser.postForm("/api/account/address", { ...DELIVERY, phone: "kept as a draft" });
  const copied = sameCookies(browser);

  await browser.postForm("/api/account/sign-out", {});
  expect([...browser.cookies]).toEqual([]);
  for (const next of [browser, copied]) {
    expect(await quantities(next)).toEqual([]);
    expect((await next.fetch(`/orders/${orderId}`)).status).toBe(404);
    expect((await next.fetch("/tai-khoan")).headers.get("location")).toBe("/dang-nhap");
    await problemOf(next.fetch("/api/account"), 401);
    await problemOf(next.postJson("/api/account/address", DELIVERY), 401);
  }

  await browser.postJson("/api/account/sign-in", account);
  expect(await quantities(browser)).toEqual([4]);
  expect((await (await browser.fetch("/api/account")).json()).orders).toMatchObject([{ id: orderId }]);
});

test("a guest's order stays with the browser, and is not handed to whoever signs in there", async () => {
  const account = newAccount();
  const browser = await shopperWith([[await addProduct(), 1]]);
  const order = await (await checkOut(browser, 200_000, "key")).json();
  await browser.postJson("/api/account/register", account);
  expect(await (await checkOut(browser, 200_000, "key")).json()).toEqual(order);
  expect((await browser.fetch(`/orders/${order.id}`)).status).toBe(200);

  const elsewhere = new Visitor(stack.edgeUrl);
  await elsewhere.postJson("/api/account/sign-in", account);
  expect((await elsewhere.fetch(`/orders/${order.id}`)).status).toBe(404);
  await problemOf(elsewhere.postJson(`/api/orders/${order.id}/claim`, {}), 404);

  expect((await (await browser.fetch("/api/account")).json()).orders).toEqual([]);
  expect(await (await browser.fetch("/account")).text()).not.toContain(`/orders/${order.id}`);
  await browser.postJson("/api/account/sign-out", {});
  expect((await (await browser.fetch("/api/orders")).json()).orders).toMatchObject([{ id: order.id }]);
  await browser.postJson("/api/orders/forget", {});
  await problemOf(browser.fetch(`/api/orders/${order.id}`), 404);
});

test.each([
  ["forget", 404],
  ["keep", 200],
])("a sign-out form asks about guest orders, and does as told: %s", async (guestOrders, status) => {
  const browser = await shopperWith([[await addProduct(), 1]]);
  const id = await placeOrder(browser);
  await browser.postJson("/api/account/register", newAccount());
  const asked = await browser.postForm("/api/account/sign-out", { sessions: "all" });
  expect(asked.headers.get("location")).toBe("/orders?signOut=all");
  await browser.postForm("/api/account/sign-out", { guestOrders });
  await problemOf(browser.fetch("/api/account"), 401);
  expect((await browser.fetch(`/api/orders/${id}`)).status).toBe(status);
});

test("a guest's typed details follow a sign-in only if they are that shopper's", async () => {
  const [id, account] = [await addProduct(), newAccount()];
  const owner = new Visitor(stack.edgeUrl);
  await owner.postJson("/api/account/register", account);
  async function follows(next: string, email = "guest@example.com") {
    const browser = await shopperWith([[id, 1]]);
    await browser.postForm("/api/draft", { ...DELIVERY, address: "Abandoned Alley", email });
    await browser.postForm("/api/account/sign-in", { ...account, next });
    return (await (await browser.fetch("/checkout")).text()).includes("Abandoned Alley");
  }
  expect([await follows("account"), await follows("checkout")]).toEqual([false, true]);
  await owner.postJson("/api/account/address", DELIVERY);
  expect([await follows("checkout"), await follows("account", account.email.toUpperCase())]).toEqual([false, true]);
});

test("a claimed order is the account's for good, even if the account has used its key", async () => {
  const [id, account] = [await addProduct(), newAccount()];
  const [phone, browser] = [await shopperWith([[id, 1]]), await shopperWith([[id, 1]])];
  await phone.postJson("/api/account/register", account);
  const own = await (await checkOut(phone, 200_000, "key")).json();
  const guests = await (await checkOut(browser, 200_000, "key")).json();
  const guestCookies = sameCookies(browser);
  const claim = () => browser.postJson(`/api/orders/${guests.id}/claim`, {});
  await problemOf(claim(), 401);

  await browser.postJson("/api/account/sign-in", account);
  for (const _twice of [1, 2]) expect((await claim()).status).toBe(200);
  expect(await (await phone.fetch("/api/account")).json()).toMatchObject({ orders: [guests, own], address: DELIVERY });
  await problemOf(guestCookies.fetch(`/api/orders/${guests.id}`), 404);
});

test("both posts of a double tap on Create an account sign in, with the cart", async () => {
  const [guest, account] = [await shopperWith([[await addProduct(), 2]]), newAccount()];
  const taps = [sameCookies(guest), sameCookies(guest)];
  await Promise.all(taps.map((tap) => tap.postForm("/api/account/register", account)));
  expect(await Promise.all(taps.map(quantities))).toEqual([[2], [2]]);
  const other = await guest.postForm("/api/account/register", { ...account, password: "another one" });
  expect(other.headers.get("location")).toBe("/register?notice=taken");
});

test("an ended session is named as one, and its draft is shown to nobody else", async () => {
  const [shopper, account] = [await shopperWith([[await addProduct(), 1]]), newAccount()];
  await shopper.postJson("/api/account/register", account);
  const userId = /name="userId" value="(\w+)"/.exec(await (await shopper.fetch("/checkout")).text())?.[1] ?? "";
  await endSessions(account.email);
  await shopper.postForm("/api/draft", { ...DELIVERY, address: "A private street", userId });
  expect(await cartOf(shopper)).toMatchObject({ signedOut: true });
  expect(await problemOf(checkOut(shopper, 200_000), 401)).toMatchObject({ reason: "signedOut" });
  expect(await (await shopper.fetch("/cart")).text()).toContain("You have been signed out");
  expect((await shopper.fetch("/checkout")).headers.get("location")).toBe("/sign-in?notice=signedOut&next=checkout");

  await shopper.postJson("/api/cart", { productId: await addProduct(), quantity: 1 });
  expect(await (await shopper.fetch("/checkout")).text()).not.toContain("A private street");
  await shopper.postJson("/api/account/sign-in", account);
  expect(await (await shopper.fetch("/checkout")).text()).toContain("A private street");
});

test("a refused edit replaces the saved address nowhere, and checkout saves one only when asked", async () => {
  const id = await addProduct();
  const shopper = await shopperWith([[id, 1]]);
  await shopper.postJson("/api/account/register", newAccount());
  await shopper.postJson("/api/account/address", DELIVERY);
  await shopper.postForm("/api/account/address", { ...DELIVERY, phone: "no", address: "Refused Road" });
  const pages = ["/account?notice=invalid", "/account", "/checkout"].map(async (path) =>
    (await shopper.fetch(path)).text(),
  );
  expect((await Promise.all(pages)).map((html) => html.includes("Refused Road"))).toEqual([true, false, false]);

  for (const [saveAddress, saved] of [
    [undefined, DELIVERY.address],
    [true, "New Road"],
  ]) {
    await shopper.postJson("/api/cart", { productId: id, quantity: 1 });
    const order = { ...DELIVERY, address: "New Road", expectedTotal: (await cartOf(shopper)).total, saveAddress };
    expect((await shopper.postJson("/api/checkout", { ...order, idempotencyKey: `${saved}` })).status).toBe(201);
    expect((await (await shopper.fetch("/api/account")).json()).address.address).toBe(saved);
  }
});

test("failed sign-ins lock one account at one address, until the address has failed for very many", async () => {
  const [guessed, neighbour] = [newAccount(), newAccount()];
  const post = async (way: string, account: object, address = "192.0.2.20") =>
    (await new Visitor(stack.edgeUrl).postJson(`/api/account/${way}`, account, { "x-forwarded-for": address })).status;
  await post("register", guessed);
  const guesses = Array.from({ length: 22 }, () => post("sign-in", { ...guessed, password: "a wrong guess" }));
  expect((await Promise.all(guesses)).sort()).toEqual([...Array(20).fill(401), 429, 429]);
  expect(await post("sign-in", { ...guessed, email: guessed.email.toUpperCase() })).toBe(429);
  expect(await post("sign-in", guessed, "192.0.2.21")).toBe(200);
  expect([await post("register", neighbour), await post("sign-in", neighbour)]).toEqual([201, 200]);

  await sql`UPDATE sign_in_failures SET failures = 500 WHERE realm = 'shopper' AND network = '192.0.2.20'`;
  expect(await post("sign-in", newAccount())).toBe(429);
});

test("sessions end by age, and on all devices at once", async () => {
  const account = newAccount();
  const [first, second] = [new Visitor(stack.edgeUrl), new Visitor(stack.edgeUrl)];
  await first.postJson("/api/account/register", account);
  await sql`UPDATE sessions SET expires_at = now() WHERE user_id = (SELECT id FROM users WHERE email = ${account.email})`;
  await problemOf(first.fetch("/api/account"), 401);

  for (const device of [first, second]) await device.postJson("/api/account/sign-in", account);
  expect((await first.fetch("/api/account")).status).toBe(200);
  await second.postJson("/api/account/sign-out", { sessions: "all" });
  await problemOf(first.fetch("/api/account"), 401);
});

test("refusals name their cause, and a form keeps the e-mail address but never the password", async () => {
  const account = newAccount();
  const twice = [1, 2].map(() => new Visitor(stack.edgeUrl).postJson("/api/account/register", account));
  expect((await Promise.all(twice)).map(({ status }) => status).sort()).toEqual([201, 409]);

  const visitor = new Visitor(stack.edgeUrl);
  for (const bad of [{ email: "no address" }, { password: "short" }, { name: "" }]) {
    const { errors } = await problemOf(visitor.postJson("/api/account/register", { ...newAccount(), ...bad }), 400);
    expect(errors).toMatchObject([{ field: Object.keys(bad)[0] }]);
  }
  await problemOf(visitor.postJson("/api/account/sign-in", newAccount()), 401);

  const wrong = await visitor.postForm("/api/account/sign-in", { ...account, password: "not-this-one", locale: "vi" });
  expect(wrong.headers.get("location")).toBe("/dang-nhap?notice=credentials");
  expect(Buffer.from(visitor.cookies.get("account_draft") ?? "", "base64url").toString()).not.toContain("not-this-one");
  expect(await (await visitor.fetch("/dang-nhap?notice=credentials")).text()).toContain(`value="${account.email}"`);
});

test("a signed-in shopper gets the same cached page as everyone", async () => {
  const shopper = await shopperWith([[await addProduct(), 1]]);
  await shopper.postJson("/api/account/register", newAccount());
  const anonymous = await (await new Visitor(stack.edgeUrl).fetch("/products/77")).text();
  const response = await shopper.fetch("/products/77");
  expect(response.headers.get("cache-status")).toMatch(/^edge; hit/);
  expect(await response.text()).toBe(anonymous);
});
