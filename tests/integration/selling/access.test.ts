import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { ROOT } from "@/lib/platform/paths";
import { signInAsAdmin } from "../../support/admin";
import { newAccount, problemOf, sameCookies } from "../../support/selling";
import { adminHeaders, sql, stack, viaEdge } from "../../support/stack";
import { Visitor } from "../../support/visitor";

function found(folder: string, file: string) {
  const names = readdirSync(join(ROOT, "app", folder), { recursive: true, encoding: "utf8" });
  return names
    .filter((name) => `/${name}`.endsWith(`/${file}`))
    .map((name) => ({
      path: `/${folder}/${name}`.replace(/\/\(\w+\)|\/[^/]+$/g, "").replace(/\[.+?\]/g, "1"),
      source: readFileSync(join(ROOT, "app", folder, name), "utf8"),
    }));
}
const pages = found("admin", "page.tsx").filter(({ path }) => path !== "/admin/sign-in");
const calls = [...found("api/admin", "route.ts"), ...found("admin", "route.ts")].flatMap(({ path, source }) =>
  [...new Set(source.match(/\b(GET|POST|PUT|PATCH|DELETE)\b(?= =|\(|,| })/g))].map((method) => ({ method, path })),
);
const isAdmin = async (visitor: Visitor) => (await visitor.fetch("/api/admin/orders")).status === 200;

const strangers: Record<string, string>[] = [{}, { authorization: `${adminHeaders.authorization}x` }];
beforeAll(async () => {
  const shopper = new Visitor(stack.edgeUrl);
  await shopper.postJson("/api/account/register", { ...newAccount(), id: "admin", name: "Admin" });
  const session = shopper.cookies.get("shopper.session_token");
  expect(session).toBeDefined();
  strangers.push({ cookie: `shopper.session_token=${session}; admin.session_token=${session}` });
});

test("the walk finds the admin's pages and APIs", () => {
  expect(pages.map(({ path }) => path)).toEqual(expect.arrayContaining(["/admin/jobs", "/admin/products/1"]));
  expect(calls).toContainEqual({ method: "PATCH", path: "/api/admin/products/1" });
});

test.each(pages)("$path sends everyone but the admin to sign in", async ({ path }) => {
  for (const headers of strangers) {
    const response = await viaEdge(path, { headers });
    expect(response.status).toBe(307);
    expect(response.headers.get("location")).toBe(`/admin/sign-in?next=${encodeURIComponent(path)}`);
  }
  // Asked for its data alone, Next.js answers 200 and puts the redirect inside.
  expect(await (await viaEdge(path, { headers: { rsc: "1" }, redirect: "follow" })).text()).toContain("NEXT_REDIRECT");
});

test.each(calls)("$method $path is a 401 for everyone but the admin", async ({ method, path }) => {
  for (const headers of strangers) await problemOf(viaEdge(path, { method, headers }), 401);
});

test("a session works on every origin, and ends by sign-out, by age or with all the others", async () => {
  const [first, second, third] = [await signInAsAdmin(), await signInAsAdmin(), await signInAsAdmin()];
  for (const url of stack.originUrls) expect(await isAdmin(sameCookies(first, url))).toBe(true);
  await sameCookies(first).postForm("/api/admin/sign-out", {});
  expect([await isAdmin(first), await isAdmin(second)]).toEqual([false, true]);
  await third.postForm("/api/admin/sign-out", { sessions: "all" });
  expect(await isAdmin(second)).toBe(false);

  const aged = await signInAsAdmin();
  await sql`UPDATE sessions SET expires_at = expires_at - interval '12 hours' WHERE user_id = 'admin'`;
  expect(await isAdmin(aged)).toBe(false);
});

test("no shopper can register or sign in as the admin", async () => {
  const visitor = new Visitor(stack.edgeUrl);
  const admin = { name: "Admin", email: "admin@cho-pho.invalid", password: stack.adminPassword };
  await problemOf(visitor.postJson("/api/account/register", admin), 409);
  await problemOf(visitor.postJson("/api/account/sign-in", admin), 401);
});

test("signing in leads only to the admin or the inspector", async () => {
  const leadsTo = {
    "/admin/orders?before=9": "/admin/orders?before=9",
    "/inspect/tour?step=5": "/inspect/tour?step=5",
    "//other.example": "/admin",
    "/admin\r\n": "/admin",
  };
  for (const [next, location] of Object.entries(leadsTo)) {
    const response = await new Visitor(stack.edgeUrl).postForm("/api/auth/admin", {
      password: stack.adminPassword,
      next,
    });
    expect(response.headers.get("location")).toBe(location);
  }
});

test("failed sign-ins are limited by address across origins, and successes are not", async () => {
  const signIn = (password: string, address: string, n = 0) =>
    new Visitor(stack.originUrls[n % 2] as string).postJson(
      "/api/auth/admin",
      { password },
      { "x-forwarded-for": address },
    );
  for (const n of [0, 1, 2]) expect((await signIn(stack.adminPassword, "2001:db8::1", n)).status).toBe(204);
  const guesses = await Promise.all(Array.from({ length: 14 }, (_, n) => signIn("wrong", `2001:db8::${n}`, n)));
  expect(guesses.map(({ status }) => status).sort()).toEqual([...Array(10).fill(401), ...Array(4).fill(429)]);

  const limited = await signIn(stack.adminPassword, "2001:db8::1");
  expect([limited.status, limited.headers.get("retry-after")]).toEqual([429, "600"]);
  for (const other of ["2001:db8:1::1", "::ffff:192.0.2.1"]) {
    expect((await signIn(stack.adminPassword, other)).status).toBe(204);
  }
  await sql`UPDATE sign_in_failures SET resets_at = now()`;
  expect((await signIn(stack.adminPassword, "2001:db8::1")).status).toBe(204);
});
