import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import Papa from "papaparse";
import { afterAll, expect, test } from "vitest";
import { openAdminPage } from "../support/admin";
import { expectAccessible } from "../support/browser";
import { removeDir, runCli, tempDir } from "../support/launch";
import { adminHeaders, sql, stack, viaEdge } from "../support/stack";

const dir = tempDir();
const [{ name: category }] = await sql`SELECT name FROM categories ORDER BY id LIMIT 1`;
const sheet = (price: string): string =>
  `SKU,Name,Price,Stock,Category\nIMPORTED-1,Imported pot,${price},5,"${category}"\n`;
const post = (query: string, body: BodyInit) =>
  viaEdge(`/api/admin/imports${query}`, { method: "POST", headers: adminHeaders, body });

async function servedPrice(): Promise<number> {
  const [{ id }] = await sql`SELECT id FROM products WHERE sku = 'IMPORTED-1'`;
  return (await (await viaEdge(`/api/prices?ids=${id}`)).json()).prices[0].price;
}

afterAll(async () => {
  await sql`WITH gone AS (DELETE FROM products WHERE sku = 'IMPORTED-1' RETURNING group_id) DELETE FROM product_groups WHERE id IN (SELECT group_id FROM gone)`;
  removeDir(dir);
});

test("the admin is told of a bad row, previews the mended file, and follows its import", async () => {
  const page = await openAdminPage("/admin/imports", { allowErrors: [/status of 422/] });
  async function preview(price: string): Promise<void> {
    await page.getByRole("button", { name: "Preview", disabled: false }).waitFor();
    await page
      .getByLabel("Catalogue file")
      .setInputFiles({ name: "pots.csv", mimeType: "text/csv", buffer: Buffer.from(sheet(price)) });
    await page.getByRole("button", { name: "Preview" }).click();
  }
  await preview("cheap");
  await page.getByText("Row 2: “cheap”").waitFor();
  await preview("45000");
  await page.getByText("1 new, 0 updated, 0 unchanged").waitFor();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Start the import" }).dblclick();
  await page.getByRole("link", { name: "See the products" }).waitFor();
  expect(await servedPrice()).toBe(45_000);
  expect(await sql`SELECT status FROM catalog_imports WHERE name = 'pots.csv'`).toEqual([{ status: "done" }]);
});

test("the command finds the running stack, or says what to do", async () => {
  const file = join(dir, "prices.csv");
  await writeFile(file, sheet("46000"));
  const done = await runCli(["import", file], { DATA_DIR: stack.dataDir });
  expect(done).toEqual({ code: 0, output: expect.stringContaining("] 1 of 1") });
  expect(await servedPrice()).toBe(46_000);
  const undone = await runCli(String(/undo-import \d+/.exec(done.output)).split(" "), { DATA_DIR: stack.dataDir });
  expect(undone).toEqual({ code: 0, output: expect.stringContaining("is undone.") });
  expect(await servedPrice()).toBe(45_000);
  expect(await runCli(["import", file], { DATA_DIR: dir })).toEqual({
    code: 1,
    output: expect.stringContaining('Run "npm start"'),
  });
});

test("the preview of an edited export shows the present values, and asks before it overwrites a newer one, which an undo puts back", async () => {
  const exported = await (await viaEdge("/api/admin/catalog-export", { headers: adminHeaders })).text();
  const row = Papa.parse<Record<string, string>>(exported, { header: true }).data.find(
    (cells) => cells["Variant SKU"] === "IMPORTED-1",
  );
  const buffer = Buffer.from(Papa.unparse([{ ...row, "Variant Price": "48000" }]));
  const page = await openAdminPage("/admin/imports", { allowErrors: [/status of 409/] });
  await page.getByRole("button", { name: "Preview", disabled: false }).waitFor();
  await page.getByLabel("Catalogue file").setInputFiles({ name: "edited.csv", mimeType: "text/csv", buffer });
  await page.getByRole("button", { name: "Preview" }).click();
  await page.getByText(/Price: ₫45,000 → ₫48,000/).waitFor();

  await sql`UPDATE products SET price = 47000, stock = 2 WHERE sku = 'IMPORTED-1'`;
  await page.getByRole("button", { name: "Start the import" }).click();
  await page.getByRole("button", { name: "Start the import", disabled: true }).waitFor();
  await page.getByLabel("Overwrite the newer values").check();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Start the import" }).click();
  await page.getByRole("link", { name: "See the products" }).waitFor();
  expect(await sql`SELECT price, stock FROM products WHERE sku = 'IMPORTED-1'`).toEqual([{ price: 48_000, stock: 2 }]);

  page.on("dialog", (dialog) => dialog.accept());
  await sql`UPDATE products SET price = 49000 WHERE sku = 'IMPORTED-1'`;
  await page.getByRole("button", { name: "Undo", disabled: false }).click();
  await page.getByText("keeps its price, because of a later change").waitFor();
  await sql`UPDATE products SET price = 48000 WHERE sku = 'IMPORTED-1'`;
  await page.getByRole("button", { name: "Undo the rest", disabled: false }).click();
  await page.getByText("Undone", { exact: true }).waitFor();
  expect(await servedPrice()).toBe(47_000);
});

test("the sample catalogue's export imports as no change, and a misspelt dry run is refused", async () => {
  const exported = await (await viaEdge("/api/admin/catalog-export", { headers: adminHeaders })).text();
  // Other tests may have left products of their own.
  const rows = Papa.parse<Record<string, string>>(exported, { header: true }).data;
  const handles = new Set(rows.filter((row) => row["Variant SKU"]?.startsWith("CP-")).map((row) => row.Handle));
  const file = Papa.unparse(rows.filter((row) => handles.has(row.Handle)));
  const preview = await (await post("?dryRun=1", file)).json();
  expect(preview).toMatchObject({ created: 0, updated: 0, examples: [], skipped: [] });
  expect(preview.unchanged).toBeGreaterThan(1900);
  expect((await post("?dryrun=1", sheet("1000"))).status).toBe(400);
});
