import type { Page } from "puppeteer-core";
import { launchPuppeteer } from "@/tests/support/puppeteer";

export interface Site {
  edgeUrl: string;
  originUrls: string[];
}

export const PATHS = { home: "/", listing: "/categories/lanterns", product: "/products/1" } as const;

/** Runs `use` in a browser that has never been anywhere. */
export async function asNewcomer<Result>(use: (page: Page) => Promise<Result>): Promise<Result> {
  const browser = await launchPuppeteer();
  try {
    return await use(await browser.newPage());
  } finally {
    await browser.close();
  }
}
