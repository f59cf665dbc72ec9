import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import type { OwnStack } from "../support/launch";
import { priceOf } from "./support";

export const text = async (url: string) => (await fetch(url)).text();
export const assetsOf = (html: string) => [...new Set(html.match(/\/(_next\/static|img|og)\/[^"\\ ]+\.\w+/g))];

export async function expectAssets(baseUrl: string, html: string): Promise<void> {
  expect(assetsOf(html).length).toBeGreaterThan(3);
  for (const path of assetsOf(html)) expect([path, (await fetch(baseUrl + path)).status]).toEqual([path, 200]);
}

/** The package holds every kind of file that the shop reads, and keeps its data in `cwd`. */
export async function expectInstalledShop(stack: OwnStack, cwd: string): Promise<void> {
  expect(existsSync(join(cwd, ".data/postgres/PG_VERSION"))).toBe(true);
  await expectAssets(stack.edgeUrl, await text(`${stack.edgeUrl}/products/42`));
  expect(await priceOf(stack.edgeUrl, 42)).toBeGreaterThan(0);
  const headers = { authorization: `Bearer ${stack.adminToken}` };
  for (const path of ["/vi", "/cart", "/inspect", "/admin/sign-in", "/api/admin/price-jobs"]) {
    expect([path, (await fetch(stack.edgeUrl + path, { headers })).status]).toEqual([path, 200]);
  }
}
