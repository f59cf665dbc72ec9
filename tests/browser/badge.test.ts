import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { expectAccessible, openPage } from "../support/browser";
import { stack, viaEdge } from "../support/stack";
import { setPricePoll } from "../support/storefront";

/** A page that no other test has asked the edge for. */
const unseen = (path: string) => `${path}?q=non+la+${process.pid}+${Math.floor(performance.now())}`;

async function openBadge(page: Page, label = "Cache") {
  await page.getByRole("button", { name: label, exact: true }).click();
  const panel = page.locator("#cache-panel");
  await panel.getByRole("heading").waitFor();
  return panel;
}

test("it tells how this very page arrived, and fetches only its own code, once opened", async () => {
  const page = await openPage();
  await setPricePoll(page, 0);
  const fetched: string[] = [];
  page.on("response", (response) => fetched.push(response.url()));
  const response = await page.goto(unseen("/search"), { waitUntil: "networkidle" });
  for (const url of fetched.splice(0).filter((url) => /\.(js|css)$/.test(url))) {
    const text = await (await fetch(url)).text();
    expect(text, url).not.toMatch(/How this page arrived|freshness-track/);
    expect(text.length, `${url} is too small to be worth a request`).toBeGreaterThan(1000);
  }

  // A second fetch would be a hit.
  const panel = await openBadge(page);
  expect(await panel.textContent()).toContain("edge: miss");
  expect(await panel.textContent()).toContain(response?.headers().etag?.slice(3, -1));
  // The browser fetches the tab's icon whenever it likes.
  expect(fetched.filter((url) => !/\/_next\/static\/|\/icon\.svg$/.test(url))).toEqual([]);
  const age = async () => Number(/Age (\d+)/.exec((await panel.textContent()) ?? "")?.[1]);
  const first = await age();
  await expect.poll(age).toBeGreaterThan(first);
  await expectAccessible(page);
  await page.keyboard.press("Escape");
  expect(await panel.isVisible()).toBe(false);
});

test("it shows a hit and the prices' source in Vietnamese", async () => {
  await viaEdge("/san-pham/1601");
  const page = await openPage({ viewport: { width: 375, height: 700 }, colorScheme: "dark" });
  const prices = page.waitForResponse(/\/api\/prices/);
  await page.goto("/san-pham/1601");
  const status = String((await prices).headers()["cache-status"]);
  const source = status.includes("memory") ? "memory: hit" : `redis: ${status.includes("redis; hit") ? "hit" : "miss"}`;
  const panel = await openBadge(page, "Bộ đệm");
  await expect.poll(() => panel.textContent()).toMatch(new RegExp(`edge: hit.*Tuổi \\d+ giây.*${source}`));
  await expectAccessible(page);
});

test("it owns up when the browser's own cache answered", async () => {
  const page = await openPage();
  const path = unseen("/search");
  await page.goto(path);
  await page.goto("/robots.txt");
  await page.goBack();
  expect(await (await openBadge(page)).textContent()).toContain("Your browser used its own copy");
  await page.reload();
  expect(await (await openBadge(page)).textContent()).toMatch(/edge: (hit|stale).*only a 304/);
});

test("it claims nothing when no edge reported", async () => {
  const page = await openPage();
  await page.goto(`${stack.originUrls[0]}/products/1601`);
  const text = await (await openBadge(page)).textContent();
  expect(text).toContain("No cache reported");
  expect(text).not.toContain("Age");
});
