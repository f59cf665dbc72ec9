import { setTimeout as sleep } from "node:timers/promises";
import { type Browser, launch } from "puppeteer-core";
import { programPath } from "@/lib/system/programs";
import { QUIET_FLAGS } from "@/packages/cache/tests/support/chromium";

/** Chromium with prerendering and the back/forward cache, both of which Playwright switches off. */
export function launchPuppeteer(): Promise<Browser> {
  return launch({
    executablePath: programPath("chromium"),
    defaultViewport: { width: 1280, height: 800 },
    args: [...QUIET_FLAGS, ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])],
  });
}

/** The system's Firefox. Puppeteer's profile turns its own traffic off. */
export function launchFirefox(): Promise<Browser> {
  return launch({ browser: "firefox", executablePath: programPath("firefox") });
}

/** Evaluates in the tab that is opening `url`. Puppeteer's own handle on a tab dies when a prerendered page takes over. */
export async function evaluateAt<Value>(browser: Browser, url: string, expression: string): Promise<Value> {
  const signal = AbortSignal.timeout(30_000);
  const arrived = `location.href === ${JSON.stringify(url)} && document.readyState === "complete" && !document.prerendering`;
  const options = { expression: `${arrived} ? (${expression}) : undefined`, returnByValue: true, awaitPromise: true };
  while (true) {
    await sleep(250, null, { signal });
    const tab = browser.targets().find((target) => target.type() === "page" && target.url() === url);
    const session = await tab?.createCDPSession();
    const value = (await session?.send("Runtime.evaluate", options))?.result.value;
    await session?.detach();
    if (value !== undefined) return value;
  }
}
