import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { startOrigin } from "@/cli/stack/servers";
import { seedIfEmpty } from "@/db/catalog/seed";
import { ROOT } from "@/lib/platform/paths";
import { freePort } from "@/lib/system/ports";
import { signInAsAdmin } from "../../support/admin";
import { cleanEnv, type Env } from "../../support/launch";
import { checkOut, DELIVERY, newAccount, placeOrder, problemOf, sameCookies, shopperWith } from "../../support/selling";
import { type Stores, startStores } from "../../support/stores";
import { Visitor } from "../../support/visitor";

// These tests change settings and stop the database, so they have servers of their own. They run in order.
let stores: Stores;
let plain: string;
let secure: string;
const stops: (() => Promise<void>)[] = [];

async function start(env: Env) {
  const url = `http://127.0.0.1:${await freePort()}`;
  const origin = await startOrigin("origin", url, cleanEnv({ ...stores.env, LOG_LEVEL: "error", ...env }));
  return { url, stop: () => origin.stop() };
}

beforeAll(async () => {
  stores = await startStores();
  await seedIfEmpty(stores.sql, { size: 3, picturesDir: join(ROOT, "dist/pictures") });
  await stores.sql`UPDATE products SET stock = 10`;
  const origins = await Promise.all([
    start({ ADMIN_PASSWORD: "first" }),
    start({ ADMIN_PASSWORD: "second", PUBLIC_URL: "https://shop.example" }),
  ]);
  [plain, secure] = [origins[0].url, origins[1].url];
  stops.push(...origins.map(({ stop }) => stop));
});

afterAll(async () => {
  await Promise.all(stops.map((stop) => stop()));
  await stores.stop();
});

test("a new ADMIN_PASSWORD replaces the old one and ends its sessions", async () => {
  const admin = await signInAsAdmin({ edgeUrl: plain, adminPassword: "first" });
  admin.cookies.set("__Secure-admin.session_token", admin.cookies.get("admin.session_token") ?? "");
  expect((await admin.fetch("/api/admin/orders")).status).toBe(200);
  await problemOf(sameCookies(admin, secure).fetch("/api/admin/orders"), 401);
  await problemOf(new Visitor(secure).postJson("/api/auth/admin", { password: "first" }), 401);
});

test("changing ADMIN_PASSWORD back revives no session, and a restart with the same one ends none", async () => {
  const restart = async (ADMIN_PASSWORD: string) => {
    const { url, stop } = await start({ ADMIN_PASSWORD });
    onTestFinished(stop);
    return url;
  };
  const admin = await signInAsAdmin({ edgeUrl: await restart("first"), adminPassword: "first" });
  expect((await sameCookies(admin, await restart("first")).fetch("/api/admin/orders")).status).toBe(200);
  await restart("another");
  await problemOf(sameCookies(admin, plain).fetch("/api/admin/orders"), 401);
});

test("with no password and no token set, nothing signs the admin in", async () => {
  const { url, stop } = await start({});
  onTestFinished(stop);
  const visitor = new Visitor(url);
  await problemOf(visitor.postJson("/api/auth/admin", { password: "" }), 403);
  for (const authorization of ["Bearer ", "Bearer undefined"]) {
    await problemOf(visitor.fetch("/api/admin/orders", { headers: { authorization } }), 401);
  }
  expect(await (await visitor.fetch("/admin/sign-in")).text()).toContain("Browser sign-in is off");
});

test("under an https PUBLIC_URL every cookie is Secure, and only the count is readable", async () => {
  const visitor = new Visitor(secure);
  const answers = [
    await visitor.postJson("/api/cart", { productId: 1, quantity: 1 }),
    await visitor.postForm("/api/checkout", { ...DELIVERY, phone: "" }),
    await visitor.postJson("/api/account/register", newAccount()),
    await visitor.postJson("/api/auth/admin", { password: "second" }),
  ];
  for (const cookies of answers.map(({ headers }) => headers.getSetCookie())) {
    expect(cookies).not.toEqual([]);
    for (const cookie of cookies) {
      expect(cookie).toMatch(/; Secure; SameSite=Lax/);
      expect(cookie.includes("; HttpOnly")).toBe(!cookie.startsWith("cart_count="));
    }
  }
  expect((await visitor.fetch("/api/account")).status).toBe(200);
});

test("an order survives TRUNCATE of the products", async () => {
  const shopper = await shopperWith([[2, 1]], plain);
  const path = `/api/orders/${await placeOrder(shopper)}`;
  const order = await (await shopper.fetch(path)).json();
  await stores.sql`TRUNCATE products CASCADE`;
  expect(order.lines).toHaveLength(1);
  expect(await (await shopper.fetch(path)).json()).toEqual(order);
});

test("while PostgreSQL is away, checkout and sign-in are 503", async () => {
  await stores.sql`INSERT INTO products (id, sku, name, category_id, price, stock) VALUES (1, 'X', 'Hat', 1, 1000, 5)`;
  const [guest, member] = [await shopperWith([[1, 1]], plain), await shopperWith([[1, 1]], plain)];
  await member.postJson("/api/account/register", newAccount());
  await stores.postgres.stop();
  await Promise.all([
    problemOf(checkOut(guest, 1000), 503),
    problemOf(checkOut(member, 1000), 503),
    problemOf(guest.postJson("/api/account/sign-in", newAccount()), 503),
    problemOf(member.postJson("/api/account/sign-out", {}), 503),
  ]);
  expect(await problemOf(checkOut(member, 1000), 503)).toMatchObject({ order: "not-placed" });
  expect((await member.fetch("/cart")).status).toBe(503);
});
