import type { Page } from "playwright-core";
import { expect } from "vitest";
import { openPage, type PageOptions } from "./browser";
import type { StackAddress } from "./launch";
import { sharedStack } from "./shared-stack";
import { Visitor } from "./visitor";

type AdminAddress = Pick<StackAddress, "edgeUrl" | "adminPassword">;

/** A cookie jar that is signed in as the admin, on the shared stack unless another is given. */
export async function signInAsAdmin({ edgeUrl, adminPassword }: AdminAddress = sharedStack()): Promise<Visitor> {
  const admin = new Visitor(edgeUrl);
  expect((await admin.postJson("/api/auth/admin", { password: adminPassword })).status).toBe(204);
  return admin;
}

/** A Chromium tab that has signed in through the form, and landed on `path`. */
export async function openAdminPage(path: string, options?: PageOptions): Promise<Page> {
  const page = await openPage(options);
  await page.goto(path);
  await signInThroughForm(page);
  return page;
}

export async function signInThroughForm(page: Page): Promise<void> {
  await page.getByLabel("Password").fill(sharedStack().adminPassword);
  await page.getByRole("button", { name: "Sign in" }).click();
  await page.waitForURL((url) => url.pathname !== "/admin/sign-in");
}
