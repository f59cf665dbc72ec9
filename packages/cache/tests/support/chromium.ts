import { join } from "node:path";
import type { Browser, LaunchOptions } from "playwright-core";
import { findProgram } from "./launcher.ts";

export const QUIET_FLAGS = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--disable-quic",
  "--disable-gpu",
  "--no-first-run",
];

/** Each new context would load the address bar's pop-ups and a spare renderer, which cost more than most tests do. */
const UNUSED_FEATURES = "WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess";

/** The system's Chromium, headless, with none of its own traffic. */
export async function launchChromium(options: LaunchOptions = {}): Promise<Browser> {
  // Imported here, as it is slow to load and most tests that import this file need no browser.
  const { chromium } = await import("playwright-core");
  // The headless shell has no browser around its pages, and opens one in a fraction of the time.
  const CHROMIUM_PATH =
    process.env.CHROMIUM_PATH ||
    findProgram("chromium-headless-shell", "chromium", "google-chrome", "chromium-browser", "Google Chrome");
  return chromium.launch({
    executablePath: join(import.meta.dirname, "chromium.sh"),
    env: { ...process.env, CHROMIUM_PATH },
    ...options,
    args: [...QUIET_FLAGS, `--disable-features=${UNUSED_FEATURES}`, ...(options.args ?? [])],
  });
}
