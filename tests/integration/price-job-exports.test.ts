import { buffer } from "node:stream/consumers";
import Papa from "papaparse";
import { afterAll, beforeEach, expect, test } from "vitest";
import { slices } from "@/lib/platform/slices";
import { writeWorkbook } from "@/lib/spreadsheets/xlsx/write";
import { jobsApi } from "../support/jobs";
import { adminHeaders, sql, viaEdge } from "../support/stack";

type Row = Record<string, string>;

const { post, start, run, reached, undo } = jobsApi();
const ids = [7_200_001, 7_200_002, 7_200_003];
const [A, B, C] = ids as [number, number, number];
const NO_SALE = { "Sale price": "", "Sale starts": "", "Sale ends": "" };
const END = "2098-01-01T00:00:00.000Z";
const OTHER_END = "2097-01-01T00:00:00.000Z";

const removeProducts = () => sql`DELETE FROM products WHERE id = ANY(${ids})`;
const setPrice = (id: number, price: number) => sql`UPDATE products SET price = ${price} WHERE id = ${id}`;
const listPrices = async () =>
  (await sql`SELECT price FROM products WHERE id = ANY(${ids}) ORDER BY id`).map(({ price }) => price);
const salesOf = async (id: number) =>
  (await sql`SELECT price, ends_at FROM sale_prices WHERE product_id = ${id} AND ends_at > now() ORDER BY price`).map(
    ({ price, endsAt }) => [price, endsAt.toISOString()],
  );
const putOnSale = (ids: number[], price: number, endsAt = END) => run({ select: { ids }, change: { price }, endsAt });
const preview = async (file: string, query = "") => (await post(`?dryRun=1${query}`, file)).body;

/** Exports now. The result gives the three products' rows in reverse order, with edits by SKU. */
async function exportNow(): Promise<(edits?: Record<string, Row>, columns?: string[]) => string> {
  const text = await (await viaEdge("/api/admin/price-export", { headers: adminHeaders })).text();
  const rows = Papa.parse<Row>(text, { header: true }).data.filter(({ SKU }) => SKU?.startsWith("OUT-"));
  return (edits = {}, columns = undefined) =>
    Papa.unparse(rows.map((row) => ({ ...row, ...edits[row.SKU ?? ""] })).reverse(), { columns });
}

afterAll(removeProducts);
beforeEach(async () => {
  await removeProducts();
  await sql`
    INSERT INTO products (id, sku, name, category_id, price)
    SELECT id, 'OUT-' || n, 'Rổ tre', 40, 100000 FROM unnest(${ids}::integer[]) WITH ORDINALITY AS fresh (id, n)`;
});

test("an old export changes only its edited cells", async () => {
  const sale = await putOnSale([A, B], 70_000);
  const file = await exportNow();
  await post(`/${sale.id}/cancel`);
  await setPrice(B, 120_000);
  await sql`UPDATE products SET sku = 'RENAMED' WHERE id = ${C}`;
  expect(await preview(file())).toMatchObject({
    total: 0,
    unchanged: 1,
    outdated: [{ id: B }, { id: A }],
    warnings: [expect.stringMatching(/edited/)],
  });
  await run(file({ "OUT-1": { Price: "90000" } }));
  expect([await listPrices(), await salesOf(A), await salesOf(B)]).toEqual([[90_000, 120_000, 100_000], [], []]);
});

test("a cell typed back to its exported value is named, and applied once its row is no longer an export's", async () => {
  const file = await exportNow();
  await run(file({ "OUT-1": { Price: "90000" } }));
  expect(await preview(file())).toMatchObject({
    unchanged: 2,
    outdated: [{ id: A, reason: "is ₫100,000 in the file, and stays at ₫90,000" }],
  });
  await run(file({ "OUT-1": { "As exported (do not edit)": "" } }));
  expect(await listPrices()).toEqual([100_000, 100_000, 100_000]);
});

test("a sale that began after the export is named, though no list price has moved", async () => {
  const file = await exportNow();
  await putOnSale([B], 70_000);
  expect(await preview(file())).toMatchObject({
    unchanged: 2,
    outdated: [{ id: B, reason: "keeps a sale at ₫70,000 that the file does not show" }],
  });
});

test("a scheduled export covers only its edited rows, and overwrites no price that moves meanwhile", async () => {
  const file = (await exportNow())({ "OUT-1": { Price: "90000" }, "OUT-2": { Price: "90000" } });
  const job = await start(file, "?startsAt=2098-01-01");
  expect(job.total).toBe(2);
  await setPrice(B, 120_000);
  await setPrice(C, 130_000);
  await sql`UPDATE price_jobs SET run_at = now(), starts_at = now() WHERE id = ${job.id}`;
  expect((await reached(job.id)).skipped).toMatchObject([{ id: B }]);
  expect(await listPrices()).toEqual([90_000, 120_000, 130_000]);
});

test("an edit that clashes with a newer price is shown, and needs overwrite=1", async () => {
  const file = (await exportNow())({ "OUT-1": { Price: "90000" }, "OUT-2": { Price: "80000" } });
  await setPrice(A, 120_000);
  await setPrice(B, 80_000);
  expect(await preview(file)).toMatchObject({ total: 1, clashCount: 1, clashes: [{ id: A }] });
  expect(await post("", file)).toMatchObject({
    status: 409,
    body: { detail: expect.stringMatching(/OUT-1.*120,000/) },
  });
  await run(file, "?overwrite=1");
  expect(await listPrices()).toEqual([90_000, 80_000, 100_000]);
});

test("an exported sale is replaced by its edit or ended by emptying it, and other sales stay", async () => {
  await putOnSale(ids, 70_000);
  await putOnSale([A], 95_000, OTHER_END);
  const file = (await exportNow())({
    "OUT-1": { "Sale price": "80000", "Sale ends": OTHER_END },
    "OUT-2": NO_SALE,
    "OUT-3": { "Sale price": "" },
  });
  const job = await run(file);
  expect(job.skipped).toEqual([]);
  expect(await Promise.all(ids.map(salesOf))).toEqual([
    [
      [80_000, OTHER_END],
      [95_000, OTHER_END],
    ],
    [],
    [],
  ]);
  expect(await preview(file)).toMatchObject({ total: 0, clashCount: 0 });
  await undo(job.id);
  expect(await salesOf(B)).toEqual([[70_000, END]]);
  expect(await preview(file)).toMatchObject({ total: 3, clashCount: 0 });
});

test("an edited sale clashes with one that was replaced, ended or made since", async () => {
  await putOnSale([A], 70_000);
  const cancelled = await putOnSale([B], 70_000);
  const file = await exportNow();
  await run(file({ "OUT-1": { "Sale price": "60000" } }));
  await post(`/${cancelled.id}/cancel`);
  await putOnSale([C], 50_000);
  const edited = file({
    "OUT-1": { "Sale ends": OTHER_END },
    "OUT-2": { "Sale price": "75000" },
    "OUT-3": { "Sale price": "75000", "Sale ends": END },
  });
  expect((await preview(edited)).clashes).toMatchObject([{ id: C }, { id: B }, { id: A }]);
  await run(edited, "?overwrite=1");
  expect(await Promise.all(ids.map(salesOf))).toEqual([[[60_000, OTHER_END]], [[75_000, END]], [[75_000, END]]]);
});

test("with an end time, only edited prices become a sale", async () => {
  await putOnSale([A, B], 70_000);
  const file = (await exportNow())({ "OUT-1": { Price: "60000" } });
  await setPrice(C, 120_000);
  expect(await run(file, `?endsAt=${OTHER_END}`)).toMatchObject({ total: 1, skipped: [] });
  expect(await Promise.all(ids.map(salesOf))).toEqual([
    [
      [60_000, OTHER_END],
      [70_000, END],
    ],
    [[70_000, END]],
    [],
  ]);
  expect(await listPrices()).toEqual([100_000, 100_000, 120_000]);
});

test("a sale price with no end takes the job's, and one with its own end is refused", async () => {
  const file = await exportNow();
  const dated = await post(`?endsAt=${OTHER_END}`, file({ "OUT-1": { "Sale price": "60000", "Sale ends": END } }));
  expect(dated).toMatchObject({ status: 422, body: { detail: expect.stringMatching(/OUT-1.*sale of its own/) } });
  await run(file({ "OUT-1": { "Sale price": "60000" } }), `?endsAt=${OTHER_END}`);
  expect(await salesOf(A)).toEqual([[60_000, OTHER_END]]);
});

test("deleting a column is no edit, and without the last one every row counts", async () => {
  await putOnSale([A], 70_000);
  const file = await exportNow();
  await setPrice(B, 120_000);
  expect((await preview(file({}, ["SKU", "Price", "Sale price", "As exported (do not edit)"]))).total).toBe(0);
  expect((await preview(file({}, ["SKU", "Price", "As exported (do not edit)"]))).total).toBe(0);
  expect((await preview(file({}, ["SKU", "Price"]))).changes).toMatchObject([{ id: B, to: 100_000 }]);
});

test("rows that were sorted apart from their last cell are refused", async () => {
  const file = (await exportNow())({ "OUT-1": { SKU: "OUT-2" }, "OUT-2": { SKU: "OUT-1" } });
  expect(await post("", file)).toMatchObject({
    status: 422,
    body: { detail: expect.stringMatching(/sort whole rows/) },
  });
});

test("a CSV export that is saved as a workbook still names a SKU that needed an apostrophe", async () => {
  await sql`UPDATE products SET sku = '007' WHERE id = ${A}`;
  const text = await (await viaEdge("/api/admin/price-export", { headers: adminHeaders })).text();
  const { data } = Papa.parse<string[]>(text.replace("'007,Rổ tre,100000", "'007,Rổ tre,90000"));
  await run(new Uint8Array(await buffer(writeWorkbook([20], slices(data)))).buffer);
  expect(await listPrices()).toEqual([90_000, 100_000, 100_000]);
});
