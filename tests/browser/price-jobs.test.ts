import { utimes, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { formatMoney } from "@/lib/pricing/money";
import { openAdminPage } from "../support/admin";
import { expectAccessible, openPage } from "../support/browser";
import { eventually } from "../support/eventually";
import { jobsApi } from "../support/jobs";
import { removeDir, tempDir } from "../support/launch";
import { adminHeaders, sql, viaEdge } from "../support/stack";

const jobs = jobsApi();

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const shows = (page: Page, text: string | RegExp) => page.getByText(text).first().waitFor();
const statusIs = (page: Page, text: string | RegExp) => page.getByRole("status").filter({ hasText: text }).waitFor();
const offerOf = async (id: number) => (await viaEdge(`/api/prices/${id}`)).json();
const jobIdOf = (page: Page) => Number(page.url().split("/").at(-1));

async function addProduct(id: number, sku: string) {
  await sql`INSERT INTO products (id, sku, name, category_id, price, stock) VALUES (${id}, ${sku}, 'Quạt nan', 40, 200000, 5)`;
  onTestFinished(async () => {
    await sql`DELETE FROM products WHERE id = ${id}`;
  });
}

test("a category is repriced, and the new price shows at once on a page whose Age keeps rising", async () => {
  const id = 7_100_001;
  await addProduct(id, "WALK-1");
  const path = `/products/${id}`;
  const ageOf = async () => Number((await viaEdge(path)).headers.get("age"));
  const [{ slug }] = await sql<[{ slug: string }]>`SELECT slug FROM categories WHERE id = 40`;

  const admin = await openAdminPage("/admin/jobs");
  await admin.getByRole("link", { name: "New price job" }).click();
  await admin.locator("select[name=category]").selectOption(slug);
  await admin.getByLabel("By how much").fill("20");
  await button(admin, "Preview").click();
  await shows(admin, /\d+ products will change/);
  await expectAccessible(admin);

  const shopper = await openPage();
  await shopper.goto(path);
  await shows(shopper, formatMoney(200_000, "en"));
  // Past the purges that adding the product caused.
  await eventually(async () => expect(await ageOf()).toBeGreaterThanOrEqual(2));
  const ageBefore = await ageOf();

  const { count } = await sql`SELECT FROM price_jobs`;
  await button(admin, "Start the job").dblclick();
  await statusIs(admin, "Done");
  const jobId = jobIdOf(admin);
  onTestFinished(async () => void (await jobs.undo(jobId)));
  expect(await sql`SELECT FROM price_jobs`).toHaveLength(count + 1);

  await shopper.reload();
  await shows(shopper, formatMoney(160_000, "en"));
  expect(await ageOf()).toBeGreaterThanOrEqual(ageBefore);
  await eventually(async () => expect(await ageOf()).toBeGreaterThan(ageBefore));
  expect(await admin.locator("dt:text('Product pages purged') + dd").textContent()).toBe("0");
  await expectAccessible(admin);
});

test("a sale goes from preview to undo", async () => {
  const id = 7_100_002;
  const questions: string[] = [];
  await addProduct(id, "WALK-2");
  const admin = await openAdminPage("/admin/jobs/new?skus=WALK-2");
  await admin.getByLabel("By how much").fill("10");
  await admin.getByLabel("Ends").fill("2099-01-02T00:00");
  await button(admin, "Preview").click();
  await shows(admin, "₫180,000");

  await admin.getByLabel("By how much").fill("60");
  await button(admin, "Start the job").waitFor({ state: "detached" });
  await button(admin, "Preview").click();
  await shows(admin, "the price changes by more than half");
  expect(await button(admin, "Start the job").isDisabled()).toBe(true);
  await admin.getByLabel("I mean to change prices").check();
  admin.on("dialog", (dialog) => {
    questions.push(dialog.message());
    dialog.dismiss();
  });
  await button(admin, "Start the job").click();
  await statusIs(admin, "Sale is on");
  expect(questions).toEqual([]);
  const sale = await offerOf(id);
  expect([sale.price, sale.listPrice, new Date(sale.saleEndsAt)]).toEqual([
    80_000,
    200_000,
    new Date("2099-01-01T17:00Z"),
  ]);

  await button(admin, "Undo").click();
  await shows(admin, /^Undo job \d+/);
  expect(await offerOf(id)).toMatchObject({ price: 200_000, saleEndsAt: null });

  await admin.goto("/admin/jobs");
  expect(await admin.getByRole("row").nth(2).textContent()).toMatch(/Sale: −60% on WALK-2.*Undone.*Admin/);
  await expectAccessible(admin);
  await admin.goto(`/admin/products/${id}`);
  expect(await admin.getByRole("region", { name: "Price changes" }).textContent()).toMatch(/Sale, .*₫80,000/);
});

test("ending a sale says that its list prices stay, and no second click undoes the first", async () => {
  const id = 7_100_006;
  await addProduct(id, "WALK-6");
  const job = await jobs.run("SKU,Price,Sale price\nWALK-6,250000,150000");
  const admin = await openAdminPage(`/admin/jobs/${job.id}`);
  await button(admin, "End the sale now").click();
  await statusIs(admin, "Sale ended, list prices stay");
  // A question that nobody answers is dismissed.
  await button(admin, "Undo").click();
  expect((await jobs.get(job.id)).undoneBy).toBe(null);
  admin.once("dialog", (dialog) => dialog.accept());
  await button(admin, "Undo").click();
  await button(admin, "Redo").click();
  expect([(await jobs.get(jobIdOf(admin))).undoneBy, (await offerOf(id)).price]).toEqual([null, 200_000]);
});

test("a preview and a job's page reach every price, and a skipped one is not shown as applied", async () => {
  const admin = await openAdminPage("/admin/jobs/new");
  const { count } = await sql`SELECT FROM products WHERE NOT archived`;
  const rows = (name: string) => admin.getByRole("region", { name, exact: true }).locator("tbody tr");
  await button(admin, "Preview").click({ trial: true });
  await admin.locator("[name=by][value=all]").check();
  await admin.getByLabel("By how much").fill("10");
  await admin.getByLabel("Starts").fill("2099-01-01T00:00");
  await button(admin, "Preview").click();
  await admin.getByText("Show more").click();
  await expect.poll(() => rows("Before and after").count()).toBe(Math.min(count, 2000));
  await admin.getByText("Schedule the job").click();
  await admin.getByText("More prices").click();
  await shows(admin, "Previous prices");
  await jobs.post(`/${Number.parseInt(admin.url().split("/").at(-1) ?? "", 10)}/cancel`);
  await statusIs(admin, "Cancelled");

  const id = 7_100_007;
  await addProduct(id, "WALK-7");
  const job = await jobs.start({ select: { ids: [id] }, change: { amount: -150_000 }, startsAt: "2099-01-01" });
  await admin.goto(`/admin/jobs/${job.id}`);
  await shows(admin, "not applied yet");
  await sql`UPDATE products SET price = 100000 WHERE id = ${id}`;
  await sql`UPDATE price_jobs SET run_at = now(), starts_at = now() WHERE id = ${job.id}`;
  await shows(admin, "would now cost zero or less");
  expect(await rows("Prices").count()).toBe(0);
});

test("a price file is refused with its faults, then imported", async () => {
  const id = 7_100_003;
  await addProduct(id, "WALK-3");
  const admin = await openAdminPage("/admin/jobs/new?by=file", { allowErrors: [/status of 422/] });
  async function preview(text: string) {
    await button(admin, "Preview").click({ trial: true });
    await admin
      .getByLabel("Price file")
      .setInputFiles({ name: "giá.csv", mimeType: "text/csv", buffer: Buffer.from(text) });
    await button(admin, "Preview").click();
  }

  await preview("Mã SP;Giá bán\nWALK-3;19,99\nNOPE;5.000");
  await shows(admin, "Row 2: “19,99” has a fraction");
  await shows(admin, "matches no product");

  await preview("Mã SP;Giá bán\nwalk-3;199.000 ₫\nCP-00001;");
  await shows(admin, "1 product will change");
  await shows(admin, "has no price");
  await button(admin, "Start the job").click();
  await statusIs(admin, "Done");
  expect(await admin.getByRole("heading", { level: 1 }).textContent()).toBe("Price file giá.csv");
  expect((await offerOf(id)).price).toBe(199_000);
});

test("Start shows a new preview if another job has run, and an undo says when it restores nothing", async () => {
  const id = 7_100_004;
  await addProduct(id, "WALK-4");
  const admin = await openAdminPage("/admin/jobs/new?skus=WALK-4", { allowErrors: [/status of 409/] });
  await admin.getByLabel("By how much").fill("10");
  await button(admin, "Preview").click();
  await shows(admin, "₫180,000");
  const other = await jobs.run({ select: { ids: [id] }, change: { price: 300_000 } });
  await button(admin, "Start the job").dblclick();
  await shows(admin, "Prices have changed since the preview");
  await shows(admin, "₫270,000");
  expect((await offerOf(id)).price).toBe(300_000);
  await button(admin, "Start the job").click();
  await statusIs(admin, "Done");
  expect((await offerOf(id)).price).toBe(270_000);

  const later = jobIdOf(admin);
  await admin.goto(`/admin/jobs/${other.id}`);
  await button(admin, "Undo").click();
  await shows(admin, `Undo job ${later} first`);
  await statusIs(admin, "Done");
});

test("an export that is fixed on disk is asked for again, and its clash needs a tick", async () => {
  const id = 7_100_005;
  await addProduct(id, "WALK-5");
  const dir = tempDir();
  onTestFinished(() => removeDir(dir));
  const path = join(dir, "prices.csv");
  const exported = await (await viaEdge("/api/admin/price-export", { headers: adminHeaders })).text();
  const save = (price: string) => writeFile(path, exported.replace(/^(WALK-5,.*?),200000/m, `$1,${price}`));
  await save("soon");
  await utimes(path, 1e9, 1e9);
  await sql`UPDATE products SET price = 210000 WHERE id = ${id}`;

  const admin = await openAdminPage("/admin/jobs/new?by=file", { allowErrors: [/status of 422/] });
  await button(admin, "Preview").click({ trial: true });
  await admin.getByLabel("Price file").setInputFiles(path);
  await button(admin, "Preview").click();
  await shows(admin, "“soon”");
  await save("190000");
  await button(admin, "Preview").click();
  await shows(admin, "“prices.csv” has been changed or moved since you chose it");

  await admin.getByLabel("Price file").setInputFiles(path);
  await button(admin, "Preview").click();
  await shows(admin, "1 product will change");
  await shows(admin, "was exported at ₫200,000 and is now ₫210,000");
  expect(await button(admin, "Start the job").isDisabled()).toBe(true);
  await expectAccessible(admin);
  await admin.getByLabel("Overwrite the newer values").check();
  await save("150000");
  await button(admin, "Start the job").click();
  await statusIs(admin, "Done");
  expect((await offerOf(id)).price).toBe(190_000);
});
