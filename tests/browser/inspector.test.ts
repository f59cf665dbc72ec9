import { exec } from "node:child_process";
import { promisify } from "node:util";
import type { Page } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { openAdminPage, signInAsAdmin } from "../support/admin";
import { expectAccessible, openPage } from "../support/browser";
import { eventually } from "../support/eventually";
import { cleanEnv, startStack } from "../support/launch";
import { sharedStack } from "../support/shared-stack";
import { sql } from "../support/stack";

const press = (page: Page, name: string | RegExp) => page.getByRole("button", { name }).click();
const textOf = (page: Page, selector: string) => () => page.locator(selector).innerText();
const livePrice = async (page: Page) => Number((await page.locator("output").innerText()).replace(/\D/g, ""));
/** The price is fetched by the page's own script, so it shows that the buttons are alive. */
const untilLive = (page: Page) => expect.poll(() => livePrice(page)).toBeGreaterThan(0);

test("a visitor repeats a request and sends it conditionally, but can change nothing", async () => {
  const page = await openPage({ viewport: { width: 375, height: 700 }, colorScheme: "dark" });
  await page.goto("/inspect");
  await page.getByLabel("A path of this shop").fill("/products/1602");
  await press(page, "Inspect");
  await untilLive(page);
  await press(page, "Send with If-None-Match");
  for (const side of ["edge", "origin"]) {
    await expect.poll(textOf(page, `[aria-label="From the ${side}"]`)).toMatch(/304.*curl .*If-None-Match/s);
  }
  await press(page, "Repeat");
  await expect.poll(textOf(page, "tbody")).toMatch(/Repeated\s+hit\s+200.*Conditional\s+hit\s+304/s);
  expect(await page.getByRole("button", { name: /Purge|Cut the price/ }).count()).toBe(0);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
  await expectAccessible(page);
});

test("the tour leads from the home page through the four policies to a price change", async () => {
  const page = await openPage();
  await page.goto("/");
  await page.getByRole("link", { name: "Tour the caches" }).click();
  for (const policy of [/s-maxage=\d+/, /immutable/, /control\s+no-store/, /private, no-store/]) {
    await expect.poll(textOf(page, ".inspect-headers")).toMatch(policy);
    await page.getByRole("link", { name: /^Next/ }).click();
  }
  await page.getByRole("link", { name: "Sign in as the admin" }).click();
  await page.getByLabel("Password").fill(sharedStack().adminPassword);
  await press(page, "Sign in");
  await untilLive(page);
  const etag = async () => /W\/\S+/.exec(await textOf(page, ".inspect-headers")())?.[0];
  const before = { price: await livePrice(page), etag: await etag() };

  await press(page, "Cut the price by 10%");
  await page.getByText("The edge kept its copy").waitFor();
  await expect.poll(() => livePrice(page)).toBeLessThan(before.price);
  expect(await etag()).toBe(before.etag);
  await expectAccessible(page);
  await press(page, "Put the price back");
  await expect.poll(() => livePrice(page)).toBe(before.price);
  await page.locator("p", { hasText: "docs/learn" }).getByRole("link").click();
  await page.waitForURL("/admin/lab");
});

test("a double tap cuts once, the cut outlives a reload, and a put-back that restores nothing says so", async () => {
  const [{ price }] = await sql`SELECT price FROM products WHERE id = 1604`;
  onTestFinished(async () => void (await sql`UPDATE products SET price = ${price} WHERE id = 1604`));
  const page = await openAdminPage("/admin/lab", { allowErrors: [/status of 409/] });
  await page.goto("/inspect?path=/products/1604");
  const listPrice = async () => (await sql`SELECT price FROM products WHERE id = 1604`)[0].price;
  const cut = page.getByRole("button", { name: "Cut the price" });
  await untilLive(page);

  // The second tap comes after the cut has finished, which is when one button for both would undo it.
  await cut.click();
  await page.getByText("After the price change", { exact: true }).waitFor();
  await cut.click({ force: true });
  await page.reload();
  expect(await listPrice()).toBeLessThan(price);
  await press(page, "Put the price back");
  await expect.poll(listPrice).toBe(price);

  await cut.click();
  await expect.poll(listPrice).toBeLessThan(price);
  await expect.poll(() => page.getByRole("button", { name: "Put the price back" }).isEnabled()).toBe(true);
  await sql`UPDATE products SET price = 777000 WHERE id = 1604`;
  await press(page, "Put the price back");
  await page.getByText(/was not put back.*stays at .*777/).waitFor();
  await expect.poll(() => cut.isEnabled()).toBe(true);
});

test("the tour's commands run as pasted, in a shell that holds no secret", async () => {
  const page = await openPage({ viewport: { width: 375, height: 667 } });
  await page.goto("/inspect/tour?step=5");
  await untilLive(page);
  const bar = await page.locator(".freshness").boundingBox();
  expect(Number(bar?.y) + Number(bar?.height)).toBeLessThanOrEqual(667);
  const before = await livePrice(page);
  const id = Number(
    await page
      .locator("[aria-label^='GET /products/']")
      .getAttribute("aria-label")
      .then((text) => text?.split("/")[2]),
  );
  onTestFinished(async () => void (await sql`UPDATE products SET price = ${before} WHERE id = ${id}`));
  const paste = async (hasText: string) =>
    promisify(exec)(await page.locator("pre", { hasText }).innerText(), { env: cleanEnv({ no_proxy: "*" }) });

  await paste("psql");
  await expect.poll(() => livePrice(page)).toBe(before + 1000);
  await page.getByText(/The edge kept its copy|The page kept its ETag/).waitFor();
  await paste("Authorization");
  await expect.poll(() => livePrice(page)).toBeLessThan(before);

  // The step goes on asking the edge, so it sees a change to the page itself.
  const [{ name }] = await sql`SELECT name_en AS name FROM products WHERE id = ${id}`;
  onTestFinished(async () => void (await sql`UPDATE products SET name_en = ${name} WHERE id = ${id}`));
  await sql`UPDATE products SET name_en = 'Renamed' WHERE id = ${id}`;
  await page.getByText("The page changed: the edge has a new copy").waitFor();
  expect(await page.content()).not.toContain(sharedStack().adminToken);

  const stranger = await page.request.get("/inspect/tour?step=5", { headers: { "x-forwarded-for": "192.0.2.1" } });
  expect(await stranger.text()).not.toContain("stack.json");
});

test("a refused path stays in the form, to be corrected", async () => {
  const page = await openPage({ allowErrors: [/status of 400/] });
  await page.goto("/inspect?path=/metrics");
  await page.getByText("cannot be inspected: it is internal").waitFor();
  expect(await page.getByLabel("A path of this shop").inputValue()).toBe("/metrics");
  await page.getByLabel("A path of this shop").fill("/cart");
  await press(page, "Inspect");
  await page.getByText("Policy: private").waitFor();
});

test("the dashboard comes back to the span that was chosen", async () => {
  const page = await openAdminPage("/admin");
  const span = page.getByLabel("Time shown");
  await expect.poll(() => page.getByRole("button", { name: "Send in shoppers" }).isEnabled()).toBe(true);
  await span.selectOption("15");
  await page.getByText("−15 min").first().waitFor();
  await page.goto("/admin/lab");
  await page.goBack();
  await page.getByText("−15 min").first().waitFor();
  expect(await span.inputValue()).toBe("15");
});

test("the dashboard sends in shoppers, draws them and marks a price job", async () => {
  const page = await openAdminPage("/admin");
  onTestFinished(async () => void (await sql`DELETE FROM shopper_traffic`));
  await page.getByLabel("Page views a second").fill("4");
  await page.getByRole("button", { name: "Send in shoppers" }).dblclick();
  const job = { select: { ids: [1603] }, change: { amount: 1000 } };
  const { id } = await (await (await signInAsAdmin()).postJson("/api/admin/price-jobs", job)).json();
  await page.getByRole("img", { name: new RegExp(`^Edge hit ratio. Hits: between.*Marked: Job ${id}\\.`) }).waitFor();
  await expectAccessible(page);
  await page.getByText(/4 a second asked for, \d+ delivered/).waitFor();
  await press(page, "Stop the shoppers");
  await page.getByText(/Last run: \d+ page views/).waitFor();

  await press(page, "Pause");
  await press(page, "Send in shoppers");
  await page.getByText(/4 a second asked for/).waitFor();
  await sql`UPDATE shopper_traffic SET ends_at = now()`;
  await page.getByText(/Last run/).waitFor();
});

test.each(["embedded", "varnish"])("on the %s edge: watch, purge, the badge and the dashboard", async (EDGE) => {
  const own = await startStack({ EDGE, CATALOG_SIZE: "80", PAGE_TTL: "4", PAGE_SWR: "600" });
  onTestFinished(own.stop);
  const extraHTTPHeaders = { authorization: `Bearer ${own.adminToken}` };
  const page = await openPage({ baseURL: own.edgeUrl, extraHTTPHeaders });
  await page.goto("/inspect?path=/products/42");
  await untilLive(page);
  await press(page, "Watch it go stale");
  await expect.poll(textOf(page, "tbody"), { timeout: 60_000 }).toMatch(/renewed.*stale/s);
  await page.getByRole("button", { name: "Watch it go stale" }).waitFor();
  await press(page, "Purge product-42");
  await page.getByText(/^The edge dropped its copy[,.]/).waitFor();

  // A stale answer is followed up unasked, because it has set off a renewal.
  const staleByNow = page.locator(".freshness p", { hasText: /Age ([5-9]|\d\d+) s.*usable/ });
  async function repeatOnceStale(): Promise<string> {
    if (await staleByNow.isVisible()) await press(page, "Repeat");
    return textOf(page, "tbody")();
  }
  await expect.poll(repeatOnceStale, { timeout: 60_000 }).toMatch(/After the stale answer\s+renewed/);

  const response = await page.goto("/products/42");
  await page.getByRole("button", { name: "Cache", exact: true }).click();
  await expect.poll(textOf(page, "#cache-panel")).toMatch(/edge: (hit|stale|miss).*Age \d+ s.*(memory|redis): /s);
  expect(await textOf(page, "#cache-panel")()).toContain(response?.headers().etag?.slice(3, -1));
  await eventually(async () => {
    const { ticks } = await (await page.request.get("/api/admin/dashboard")).json();
    expect(ticks.some((tick: { edgeHitRatio: number }) => tick.edgeHitRatio > 0)).toBe(true);
  });
});

test("the tour's last step shows a rising Age, however old the copy is when the reader gets there", async () => {
  const own = await startStack({ CATALOG_SIZE: "80", PAGE_TTL: "8", PAGE_SWR: "600" });
  onTestFinished(own.stop);
  const page = await openPage({
    baseURL: own.edgeUrl,
    extraHTTPHeaders: { authorization: `Bearer ${own.adminToken}` },
  });
  async function expectRisingAge(button: string): Promise<void> {
    await press(page, button);
    await page.getByText("The edge kept its copy").waitFor({ state: "hidden" });
    const verdict = await page.getByText(/Age rose from|kept its ETag|new ETag/).innerText();
    const [before, after] = (/from (\d+) s.* to (\d+) s/.exec(verdict) ?? []).slice(1).map(Number);
    expect(after, verdict).toBeGreaterThan(before);
  }

  // A new shop purges everything twice, so this waits for a copy that has outlived that.
  await eventually(async () =>
    expect(Number((await fetch(`${own.edgeUrl}/products/1`)).headers.get("age"))).toBeGreaterThan(2),
  );
  // Step 1 asks once, so its copy goes stale with nobody to renew it.
  await page.goto("/inspect/tour");
  await page.locator(".freshness p", { hasText: /stale/i }).waitFor();
  await page.goto("/inspect/tour?step=5");
  expect(await textOf(page, "[aria-label^=GET]")()).toContain("edge: hit");
  await expectRisingAge("Cut the price by 10%");

  await page.getByText("the edge renewed it").waitFor();
  await page.locator(".freshness p", { hasText: /Age [5-7] s/ }).waitFor();
  await expectRisingAge("Put the price back");
});
