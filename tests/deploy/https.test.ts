// The recipe in deploy/, with Caddy on loopback and its own certificate authority.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Agent } from "undici";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { ROOT } from "@/lib/platform/paths";
import { startPart } from "@/lib/system/part";
import { freePort } from "@/lib/system/ports";
import { programPath } from "@/lib/system/programs";
import { launchChromium } from "@/packages/cache/tests/support/chromium";
import { eventually } from "../support/eventually";
import { removeDir, runCli, startStack, tempDir } from "../support/launch";
import { Visitor } from "../support/visitor";
import { query } from "./support";

const dir = tempDir();
const [httpPort, httpsPort] = [await freePort(), await freePort()];
const PUBLIC_URL = `https://localhost:${httpsPort}`;
const CDN = "127.0.0.9";
const stack = await startStack({ PUBLIC_URL, EDGE: "varnish", CATALOG_SIZE: "50", TRUSTED_PROXIES: CDN });

writeFileSync(
  join(dir, "Caddyfile"),
  `{
    admin off
    local_certs
    skip_install_trust
    default_bind 127.0.0.1
    http_port ${httpPort}
    https_port ${httpsPort}
  }
  import ${join(ROOT, "deploy/Caddyfile")}`,
);

/** A shopper at an address of their own, who trusts only this Caddy's authority. */
function shopperAt(localAddress) {
  const ca = readFileSync(join(dir, ".local/share/caddy/pki/authorities/local/root.crt"));
  return new Visitor(PUBLIC_URL, new Agent({ localAddress, connect: { ca, family: 4 } }));
}

const caddy = await startPart({
  name: "caddy",
  command: programPath("caddy"),
  args: ["run"],
  options: { cwd: dir, env: { HOME: dir, PUBLIC_URL, SHOP_EDGE: new URL(stack.edgeUrl).host } },
  logFile: join(dir, "caddy.log"),
  probe: async () => (await shopperAt("127.0.0.1").fetch("/healthz")).text(),
});
afterAll(async () => {
  await Promise.all([caddy.stop(), stack.stop()]);
  removeDir(dir);
});

test("a page comes from the edge with its Age, and follows SQL", async () => {
  const shopper = shopperAt("127.0.0.2");
  await eventually(async () => {
    const { headers } = await shopper.fetch("/products/42");
    expect(Number(headers.get("age"))).toBeGreaterThan(0);
    expect(headers.get("cache-control")).toContain("s-maxage=60");
    expect(headers.get("strict-transport-security")).toContain("max-age");
  });
  await query(stack.databaseUrl, "UPDATE products SET name = 'Lụa Hà Đông' WHERE id = 42");
  await eventually(async () => expect(await (await shopper.fetch("/products/42")).text()).toContain("Lụa Hà Đông"));
});

test("plain HTTP leads to HTTPS", async () => {
  const { status, headers } = await fetch(`http://localhost:${httpPort}/cart`, { redirect: "manual" });
  expect([status, new URL(headers.get("location")).protocol]).toEqual([308, "https:"]);
});

test("each shopper has their own address, whatever they claim", async () => {
  for (const address of ["127.0.0.2", "127.0.0.3"]) {
    const claim = { "x-forwarded-for": "192.0.2.1" };
    const account = { email: "nobody@example.com", password: "not the password" };
    expect((await shopperAt(address).postJson("/api/account/sign-in", account, claim)).status).toBe(401);
  }
  expect(await query(stack.databaseUrl, "SELECT DISTINCT host(network) FROM sign_in_failures ORDER BY 1")).toEqual([
    { host: "127.0.0.2" },
    { host: "127.0.0.3" },
  ]);
});

test("behind a CDN, a stranger's wrong passwords lock out only the stranger", async () => {
  const signIn = async (forwarded, password) =>
    (await shopperAt(CDN).postJson("/api/auth/admin", { password }, { "x-forwarded-for": forwarded })).status;
  for (let tries = 0; tries < 10; tries++) await signIn(`198.51.100.${tries}, 192.0.2.66`, "a guess");
  expect(await signIn("192.0.2.66", stack.adminPassword)).toBe(429);
  expect(await signIn("192.0.2.7", stack.adminPassword)).toBe(204);
});

test("a shopper buys with secure cookies, and nobody else gets their pages", async () => {
  await query(stack.databaseUrl, "UPDATE products SET stock = 5 WHERE id = 7");
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ baseURL: PUBLIC_URL, ignoreHTTPSErrors: true });
  await page.goto("/products/7");
  await page.click("#buy");
  await page.getByRole("button", { name: "Checkout" }).click();
  const delivery = { name: "Secure Shopper", phone: "0912 345 678", address: "1 Test Street" };
  for (const [name, value] of Object.entries(delivery)) await page.fill(`#${name}`, value);
  await page.getByRole("button", { name: /Place order/ }).click();
  await page.getByText(delivery.address).waitFor();
  await page.waitForURL(/\/orders\//);

  const account = { name: "Secure Shopper", email: "secure@example.com", password: "a long password" };
  const other = shopperAt("127.0.0.4");
  const signIns = [
    await other.postJson("/api/account/register", account),
    await shopperAt("127.0.0.5").postJson("/api/auth/admin", { password: stack.adminPassword }),
  ];
  for (const { headers } of signIns) {
    expect(headers.getSetCookie()).not.toEqual([]);
    for (const line of headers.getSetCookie()) expect(line).toMatch(/; Secure/i);
  }
  const cookies = await page.context().cookies();
  expect(new Set(cookies.map(({ secure }) => secure))).toEqual(new Set([true]));

  expect(await (await other.fetch("/account")).text()).toContain(account.email);
  for (const path of [new URL(page.url()).pathname, "/account", "/orders", "/cart"]) {
    await page.goto(path);
    const response = await shopperAt("127.0.0.6").fetch(path);
    expect(response.headers.get("cache-control")).toBe("private, no-store");
    expect(await response.text()).not.toMatch(/Secure Shopper|secure@example/);
  }
});

test("the nightly backup keeps the newest 14, and no file is removed that somebody named", async () => {
  const [, command] = /^ExecStart=.*cho-pho\.js (.*)/m.exec(
    readFileSync(join(ROOT, "deploy/cho-pho-backup.service"), "utf8"),
  );
  const backups = join(dir, "backups");
  const older = Array.from({ length: 15 }, (_, n) => `cho-pho-2020-01-${n + 10}T033000Z.dump`);
  mkdirSync(backups);
  for (const name of [...older, "cho-pho-before-the-sale.dump"]) writeFileSync(join(backups, name), "");

  expect(await runCli(command.split(" "), { DATA_DIR: join(dir, "no shop") }, { cwd: dir })).toMatchObject({ code: 1 });
  expect(readdirSync(backups)).toHaveLength(16);
  const { output } = await runCli(command.split(" "), { DATA_DIR: stack.dataDir }, { cwd: dir });
  expect(readdirSync(backups).sort()).toEqual([
    ...older.slice(2),
    output.trim().split("/").at(-1),
    "cho-pho-before-the-sale.dump",
  ]);
});
