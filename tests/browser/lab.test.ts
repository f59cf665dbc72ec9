import { expect, onTestFinished, test } from "vitest";
import { openAdminPage } from "../support/admin";
import { expectAccessible } from "../support/browser";
import { sql } from "../support/stack";

test("the admin runs an experiment with its own parameters, and the shop's data stays as it was", async () => {
  const catalogue = () => sql`SELECT count(*), sum(price), to_regclass('loads') AS loads FROM products`;
  const [before] = await catalogue();
  const page = await openAdminPage("/admin/lab");
  await expectAccessible(page);
  await page.getByRole("link", { name: "Stampede" }).click();
  await page.getByLabel("Readers in the burst").fill("9");
  await page.getByLabel("Server processes").fill("3");
  await page.getByLabel("Cold keys").fill("1");
  await page.getByRole("button", { name: "Run" }).click();
  await page.getByRole("progressbar").waitFor();

  // The run belongs to the shop, not to this tab.
  await page.reload();
  await page.getByRole("heading", { name: "What happened" }).waitFor({ timeout: 100_000 });
  expect(await page.getByRole("img", { name: /^Loads counted/ }).getAttribute("aria-label")).toMatch(
    // A server that a slow machine holds up loads for itself. The release suite holds the lease to one load.
    /Plain cache-aside: 9\. Single flight: 3\. Lease \(the shop\): [1-3]\./,
  );
  await page.getByText("npx cho-pho lab stampede --readers=9 --processes=3 --trials=1").waitFor();
  await expectAccessible(page);
  expect([...(await catalogue())]).toEqual([before]);
});

test("an experiment that stands in the way is named and linked, until it ends", async () => {
  const page = await openAdminPage("/admin/lab/stampede", { allowErrors: [/status of 409/] });
  const [{ id }] = await sql`
    INSERT INTO lab_runs (experiment, parameters, status, seen_at)
    VALUES ('tiers', '{}', 'running', now() + interval '1 hour') RETURNING id`;
  onTestFinished(async () => void (await sql`DELETE FROM lab_runs WHERE id = ${id}`));
  const [run, link] = [page.getByRole("button", { name: "Run" }), page.getByRole("link", { name: "Tiers" })];
  await run.click();
  expect(await link.getAttribute("href")).toBe(`/admin/lab/tiers?run=${id}`);
  await page.reload();
  await link.waitFor();

  await sql`UPDATE lab_runs SET status = 'cancelled' WHERE id = ${id}`;
  await link.waitFor({ state: "hidden" });
  await expect.poll(() => run.isEnabled()).toBe(true);
});
