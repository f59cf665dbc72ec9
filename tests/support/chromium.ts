import { type Browser, chromium } from "playwright-core";
import { programPath } from "@/lib/system/programs";

export const QUIET_FLAGS = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--disable-quic",
  "--disable-gpu",
  "--no-first-run",
];

/** The system's Chromium, headless, with none of its own traffic. */
export function launchChromium(options: Parameters<typeof chromium.launch>[0] = {}): Promise<Browser> {
  const args = [...QUIET_FLAGS, ...(options.args ?? [])];
  return chromium.launch({ executablePath: programPath("chromium"), ...options, args });
}
