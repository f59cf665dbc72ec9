import { setTimeout } from "node:timers/promises";
import { AxeBuilder } from "@axe-core/playwright";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { afterAll, expect, onTestFinished } from "vitest";
import { launchChromium } from "@/packages/cache/tests/support/chromium";
import { sharedStack } from "./shared-stack";

let browser: Promise<Browser> | undefined;
afterAll(async () => (await browser)?.close());

export interface PageOptions extends BrowserContextOptions {
  /** Console errors that the test provokes on purpose, such as `/status of 404/`. */
  allowErrors?: RegExp[];
}

/** A new visitor's tab on the shared stack's edge. It closes with the test, which fails if the page logged an error. */
export async function openPage({ allowErrors = [], ...options }: PageOptions = {}): Promise<Page> {
  browser ??= launchChromium();
  const context = await (await browser).newContext({ baseURL: sharedStack().edgeUrl, ...options });
  const errors: string[] = [];
  context.on("weberror", (event) => errors.push(String(event.error())));
  context.on("console", (message) => {
    if (message.type() === "error") errors.push(`${message.text()} (${message.location().url})`);
  });
  const page = await context.newPage();
  const close = await closerFor(page);
  onTestFinished(async () => {
    const unexpected = errors.filter((error) => !allowErrors.some((pattern) => pattern.test(error)));
    await close();
    expect(unexpected, "errors in the browser's console").toEqual([]);
  });
  return page;
}

/**
 * Chromium drops a request to close a tab that is just committing a navigation, and `context.close()` then waits for
 * ever. A test may end at such a moment, so the request is repeated for as long as the context has a tab.
 */
async function closerFor(page: Page): Promise<() => Promise<void>> {
  const context = page.context();
  const tab = await context.newCDPSession(page);
  const { browserContextId } = (await tab.send("Target.getTargetInfo")).targetInfo;

  return async () => {
    const devtools = await (context.browser() as Browser).newBrowserCDPSession();
    const closed = context.close().then(() => true);
    while (!(await Promise.race([closed, setTimeout(500, false)]))) {
      for (const target of (await devtools.send("Target.getTargets")).targetInfos) {
        if (target.type !== "page" || target.browserContextId !== browserContextId) continue;
        // The tab may have gone since it was listed.
        await devtools.send("Target.closeTarget", { targetId: target.targetId }).catch(() => {});
      }
    }
    await devtools.detach();
  };
}

/** Fails on any serious or critical finding of axe. */
export async function expectAccessible(page: Page): Promise<void> {
  // By default axe describes every element that passes, and opens another tab to merge the results of frames.
  const axe = new AxeBuilder({ page }).options({ resultTypes: ["violations"] }).setLegacyMode();
  const { violations } = await axe.analyze();
  const findings = violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary}`));
  expect(findings, `axe on ${page.url()}`).toEqual([]);
}
