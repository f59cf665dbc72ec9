import { expect, onTestFinished, test } from "vitest";
import { openPage } from "../support/browser";
import { launchPuppeteer } from "../support/puppeteer";
import { stack } from "../support/stack";

test("Back does not bring the old suggestions back", async () => {
  const browser = await launchPuppeteer();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(`${stack.edgeUrl}/`, { waitUntil: "load" });
  await page.evaluate("window.restored = true");
  await page.type("#search", "non la");
  for (const leave of [() => page.keyboard.press("Enter"), () => page.click("[role=option]")]) {
    await page.type("#search", " ");
    await page.waitForSelector("[role=option]");
    await Promise.all([page.waitForNavigation(), leave()]);
    await page.goBack();
    // Puppeteer may still hold the context of the page that was left, and then the first try throws.
    await expect
      .poll(() => page.evaluate("[window.restored, document.getElementById('suggestions').hidden]"))
      .toEqual([true, true]);
  }
});

test("a change of language keeps the query, whether or not it was searched for", async () => {
  const page = await openPage();
  const box = page.getByRole("combobox");
  await page.goto("/search?q=dne+long");
  await page.getByRole("link", { name: "VI Tiếng Việt" }).click();
  await page.getByRole("heading", { name: "Kết quả cho “den long”" }).waitFor();
  expect(await box.inputValue()).toBe("dne long");
  await page.setViewportSize({ width: 320, height: 700 });

  await box.fill("nón lá");
  await page.getByRole("link", { name: "EN English" }).click();
  await page.getByRole("heading", { name: "Results for “den long”" }).waitFor();
  await expect.poll(() => box.inputValue()).toBe("nón lá");
  await page.setViewportSize({ width: 1100, height: 700 });
});
