import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { openAdminPage } from "../support/admin";
import { expectAccessible, openPage } from "../support/browser";
import { DELIVERY, newAccount, problemOf, shopperWith, stockOf } from "../support/selling";
import { adminHeaders, sql, stack, viaEdge } from "../support/stack";
import { addProduct } from "../support/storefront";
import { Visitor } from "../support/visitor";

const shows = (page: Page, text: string | RegExp) => page.getByText(text).first().waitFor();
const press = (page: Page, name: string | RegExp) => page.getByRole("button", { name }).click();

async function orderAsGuest(productId: number, email: string): Promise<number> {
  const guest = await shopperWith([[productId, 2]]);
  const order = { ...DELIVERY, email, locale: "vi", expectedTotal: 400_000, idempotencyKey: "key" };
  return (await (await guest.postJson("/api/checkout", order)).json()).id;
}

/** The link in an address's newest mail of a kind. The shared stack has no mail server, so the admin's page has it. */
async function mailedLink(email: string, kind: string): Promise<string> {
  const [{ id }] = await sql`SELECT max(id) AS id FROM mail WHERE recipient = ${email} AND kind = ${kind}`;
  const html = await (await viaEdge(`/admin/mail?before=${id + 1}`, { headers: adminHeaders })).text();
  return html.match(/<details.*?<a href="([^"]+)"/s)?.[1] as string;
}

test("the admin finds, ships, collects and refunds an order, and its mailed link shows each step anywhere", async () => {
  const [productId, { email }] = [await addProduct(), newAccount()];
  const id = await orderAsGuest(productId, email);
  const stock = await stockOf(productId);
  const page = await openAdminPage("/admin/orders");
  await page.getByRole("searchbox").fill(email);
  await page.getByLabel("Status").selectOption("placed");
  await press(page, "Find");
  await page.waitForURL(/q=/);
  await expectAccessible(page);
  const exported = await page.request.get(
    (await page.getByRole("link", { name: "CSV" }).getAttribute("href")) as string,
  );
  expect((await exported.text()).trim().split("\r\n").slice(1)).toEqual([expect.stringContaining(email)]);

  await page.getByRole("link", { name: `Order ${id}` }).click();
  expect(await page.getByRole("link", { name: "Test lantern" }).getAttribute("href")).toBe(
    `/admin/products/${productId}`,
  );
  await page.getByLabel("Tracking number").fill("VN 123");
  await press(page, "Mark as shipped");
  await page.getByRole("button", { name: "Update tracking" }).waitFor();
  await page.getByRole("link", { name: "Packing slip" }).click();
  await shows(page, /Tiền thu hộ: 400\.000/);
  await page.goBack();
  await press(page, "Mark as paid");
  await shows(page, "Paid: ₫400,000");
  await page.getByText("Refund or restock").click();
  await page.getByLabel("Amount").fill("150000");
  await page.getByLabel("of 2 ×").fill("1");
  await press(page, "Review refund");
  await press(page, "Refund ₫150,000");
  await shows(page, "Partly refunded");
  await expectAccessible(page);
  expect(await stockOf(productId)).toBe((stock as number) + 1);

  const link = await mailedLink(email, "confirmation");
  const stranger = new Visitor(stack.edgeUrl);
  const html = await (await stranger.fetch(link)).text();
  expect(html).toMatch(/Đã gửi hàng.*Đã hoàn một phần.*VN 123.*Đã hoàn tiền: 150\.000/s);
  expect(html).not.toContain("Admin");
  expect((await stranger.fetch(link.slice(0, -1))).status).toBe(404);
  await problemOf(stranger.postJson(`/api/admin/orders/${id}/ship`, {}), 401);
});

test("days that are refused leave the admin at the desk, with the filters as typed and the cause", async () => {
  const { email } = newAccount();
  const id = await orderAsGuest(await addProduct(), email);
  const page = await openAdminPage("/admin/orders", { allowErrors: [/status of 400/] });
  const [from, to] = [page.locator("[name=from]"), page.locator("[name=to]")];
  await page.getByRole("searchbox").fill(email);
  await page.getByLabel("Payment").selectOption("unpaid");
  await from.fill("2020-03-01");
  await to.fill("2020-02-01");
  await press(page, "Find");
  await shows(page, "“To” must not be before the first day, 2020-03-01.");
  const controls = [page.getByRole("searchbox"), page.getByLabel("Payment"), from, to];
  const typed = await Promise.all(controls.map((control) => control.inputValue()));
  expect(typed).toEqual([email, "unpaid", "2020-03-01", "2020-02-01"]);
  await expectAccessible(page);
  await problemOf(viaEdge(`/api/admin/orders${new URL(page.url()).search}`, { headers: adminHeaders }), 400);

  await from.fill("0020-03-01");
  await to.clear();
  await press(page, "Find");
  await shows(page, "“From” must be in a year from 1970 to 9998.");

  await from.fill("2020-03-01");
  await press(page, "Find");
  await page.getByRole("link", { name: `Order ${id}` }).waitFor();
});

test("on a phone, the admin corrects a bounced address in two tabs, and closes a parcel that came back", async () => {
  const [productId, { email }] = [await addProduct(), newAccount()];
  const id = await orderAsGuest(productId, `typo.${email}`);
  const stock = await stockOf(productId);
  await sql`UPDATE mail SET status = 'failed', error = '550 No such user.' WHERE order_id = ${id} AND recipient <> ''`;
  const path = `/admin/orders/${id}`;
  const page = await openAdminPage(path, { viewport: { width: 360, height: 740 }, allowErrors: [/status of 409/] });
  const other = await page.context().newPage();
  await other.goto(path);
  await shows(page, "was not delivered: 550 No such user.");
  await page.getByRole("link", { name: "Correct the address" }).click();
  await page.getByLabel("E-mail").fill(email);
  await expectAccessible(page);
  await page.getByRole("button", { name: "Save correction" }).dblclick();
  await shows(page, `email was “typo.${email}”`);
  expect(await page.getByText("was not delivered").count()).toBe(0);
  await other.getByText("Correct the address or e-mail").click();
  await other.getByLabel("E-mail").fill("other@example.com");
  await press(other, "Save correction");
  await shows(other, `Changed meanwhile to: ${email}`);

  await page.getByLabel("Tracking number").fill("VN 1");
  await press(page, "Mark as shipped");
  await shows(page, "Tracking: VN 1");
  await page.getByLabel("Tracking number").fill("");
  await press(page, "Update tracking");
  await shows(page, "tracking was “VN 1”");

  await page.goto(`/admin/orders?q=${email}`);
  await page.getByRole("link", { name: "Last month" }).click();
  await shows(page, "No order matches");
  await page.getByLabel("To", { exact: true }).fill("");
  await press(page, "Find");
  await page.getByRole("img", { name: /^Takings by day.*400K/ }).waitFor();
  await expectAccessible(page);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  const { search } = new URL(page.url());
  const takings = async () => (await viaEdge(`/api/admin/orders${search}`, { headers: adminHeaders })).json();
  expect(await takings()).toMatchObject({ totals: { count: 1, total: 400_000, refunded: 0 } });

  await page.goto(path);
  await page.getByText("The parcel came back").click();
  await press(page, "Close and restock");
  await shows(page, /^Returned$/);
  expect(await stockOf(productId)).toBe((stock as number) + 2);
  expect(await takings()).toMatchObject({ orders: [{ status: "cancelled" }], totals: { count: 0, total: 0 } });
  await problemOf(viaEdge("/api/admin/orders?from=2027-02-30", { headers: adminHeaders }), 400);
  await page.getByRole("navigation", { name: "Section" }).getByRole("link", { name: "Mail" }).click();
  await page.waitForURL("/admin/mail");
});

test("without JavaScript, a shopper confirms their address in another browser, and claims a guest order", async () => {
  const account = newAccount();
  const id = await orderAsGuest(await addProduct(), account.email);
  const [owner, other] = [new Visitor(stack.edgeUrl), new Visitor(stack.edgeUrl)];
  await owner.postJson("/api/account/register", { ...account, locale: "vi" }, { "x-forwarded-host": "example.org" });
  await other.postJson("/api/account/register", newAccount());
  const link = await mailedLink(account.email, "verifyEmail");
  expect(link.split("?")[0]).toBe(`${stack.edgeUrl}/xac-nhan-email`);
  expect((await other.fetch(link)).status).toBe(400);

  const page = await openPage({ javaScriptEnabled: false });
  await page.goto(link);
  await problemOf(owner.postJson("/api/account/claim-orders", {}), 403);
  await page.fill("#email", account.email);
  await page.fill("#password", account.password);
  await page.press("#password", "Enter");
  await shows(page, `Đã xác nhận ${account.email}`);
  await press(page, "Thêm vào tài khoản của tôi");
  await shows(page, `Đơn hàng ${id}`);
  expect(await (await owner.fetch("/api/account")).json()).toMatchObject({ emailVerified: true, orders: [{ id }] });
});

test("without JavaScript, a password is reset once, which ends the account's sessions and its other links", async () => {
  const account = newAccount();
  const before = new Visitor(stack.edgeUrl);
  await before.postJson("/api/account/register", account);
  for (const email of [account.email, "nobody@example.com", "admin@cho-pho.invalid"]) {
    expect((await before.postJson("/api/account/forgot-password", { email })).status).toBe(204);
  }
  expect(await sql`SELECT FROM mail WHERE recipient IN ('nobody@example.com', 'admin@cho-pho.invalid')`).toHaveLength(
    0,
  );
  const earlier = await mailedLink(account.email, "resetPassword");

  const page = await openPage({ javaScriptEnabled: false });
  await page.goto("/sign-in");
  await page.fill("#email", account.email);
  await press(page, "Forgotten your password?");
  await press(page, "Send me a link");
  await shows(page, "a link is on its way");
  const link = await mailedLink(account.email, "resetPassword");
  const token = new URL(link).searchParams.get("token") as string;
  const tooShort = await before.postForm("/api/account/reset-password", { token, password: "short" });
  expect(tooShort.headers.get("location")).toBe(`/reset-password?token=${token}&notice=invalid`);

  for (const [url, password, outcome] of [
    [link, "a new password", "Your password is changed"],
    [link, "a second password", "has been used"],
    [earlier, "a third password", "has been used"],
  ]) {
    await page.goto(url);
    await page.fill("#password", password);
    await press(page, "Set password");
    await shows(page, outcome);
  }
  await problemOf(before.fetch("/api/account"), 401);
  await problemOf(before.postJson("/api/account/sign-in", account), 401);
  expect((await before.postJson("/api/account/sign-in", { ...account, password: "a new password" })).status).toBe(200);
});
