import { readFileSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import Papa from "papaparse";
import { afterAll, afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { transaction } from "@/db/transaction";
import { galleryUrls, variantPictureUrl } from "@/lib/admin/pictures/urls";
import { descriptionText } from "@/lib/import/description";
import { exportCatalog } from "@/lib/import/export";
import { BATCH_SIZE } from "@/lib/import/plan";
import { prepareImport } from "@/lib/import/prepare";
import { getImport } from "@/lib/import/queries";
import { undoImport } from "@/lib/import/undo/run";
import { importQueue, sweepImportChanges } from "@/lib/import/worker";
import { slices } from "@/lib/platform/slices";
import type { Stores } from "@/lib/platform/stores";
import { readPriceFile } from "@/lib/price-jobs/files/read";
import { OPEN_END } from "@/lib/pricing/moments";
import { MAX_PRICE } from "@/lib/pricing/money";
import { loadItems } from "@/lib/seo/feed";
import { Report } from "@/lib/spreadsheets/report";
import { writeWorkbook } from "@/lib/spreadsheets/xlsx/write";
import { runDue } from "../support/queue";
import { startStores } from "../support/stores";

const { sql, env, stop } = await startStores();
afterAll(stop);
const stores: Stores = { sql, writer: sql, write: (work) => transaction(sql, work) };

const fixture = (name: string): string =>
  readFileSync(new URL(`../fixtures/catalog/${name}.csv`, import.meta.url), "utf8");
const picture = (name: string): string => `http://127.0.0.1:8089/${name}.jpg`;
const prepare = (file: string | Buffer, dryRun = false, overwrite = false) =>
  prepareImport(Buffer.from(file), {
    dryRun,
    overwrite,
    createdBy: "Admin",
    timeZone: "UTC",
    databaseUrl: env.DATABASE_URL,
  });
const exported = (): Promise<Buffer> => buffer(exportCatalog(sql, "http://shop.test"));

async function importFile(file: string | Buffer, { overwrite = false } = {}) {
  const prepared = await prepare(file, false, overwrite);
  while (await runDue(importQueue(stores)));
  const { status, error, done, total } = await getImport(sql, Number(prepared.id));
  expect({ status, error, done }).toEqual({ status: "done", error: null, done: total });
  return prepared;
}

const variants = () =>
  sql`
  SELECT sku, p.name, slug, options, p.price AS list, offer.price, stock, archived, ${variantPictureUrl(sql)} AS picture
  FROM products p LEFT JOIN product_groups g ON g.id = group_id, price_at(p.id, p.price, now()) AS offer
  ORDER BY group_id, position, p.id`.then((rows) => [...rows]);
const variant = async (sku: string) => (await variants()).find((row) => row.sku === sku);
const product = async (slug: string) =>
  (
    await sql`
  SELECT g.name, option_names, description, c.name AS category,
    (SELECT json_agg(json_build_array(url, alt) ORDER BY position) FROM ${galleryUrls(sql, sql`g.id`)} AS gallery) AS gallery
  FROM product_groups g JOIN products p ON group_id = g.id JOIN categories c ON c.id = category_id WHERE g.slug = ${slug}`
  )[0];

/** Every row's version, which any write changes, even one of the same values. */
function versions() {
  const tables =
    "products product_groups categories sale_prices group_pictures wanted_pictures picture_sources cho_pho_cache.outbox".split(
      " ",
    );
  return Promise.all(
    tables.map(async (table) => [...(await sql`SELECT xmin::text, ctid::text FROM ${sql(table)} ORDER BY 2`)]),
  );
}

async function expectNoChange(file: string | Buffer): Promise<void> {
  const before = await versions();
  expect(await importFile(file)).toMatchObject({ created: 0, updated: 0, examples: [] });
  expect(await versions()).toEqual(before);
}

async function emptyShop(): Promise<void> {
  for (const table of ["catalog_imports", "products", "product_groups", "categories", "picture_sources", "discounts"])
    await sql`DELETE FROM ${sql(table)}`;
}

beforeEach(() => {
  vi.stubEnv("SHOP_CURRENCY", "USD");
  return emptyShop();
});
afterEach(() => void vi.unstubAllEnvs());

describe("formats", () => {
  test.each(["shopify-older", "shopify-newer"])("%s", async (name) => {
    const { created, skipped, unusedColumns } = await importFile(fixture(name));
    expect([created, skipped.map(({ value }) => value), unusedColumns]).toEqual([
      5,
      ["CLOCHE", "Gift card"],
      ["Vendor"],
    ]);
    expect(await variants()).toMatchObject([
      {
        sku: "CANVAS-APRON-S-OLIVE-1020BA86",
        options: ["S", "Olive"],
        list: 2450,
        price: 1999,
        stock: 4,
        picture: picture("apron-olive"),
      },
      { name: "Canvas apron", options: ["M", "Olive"], list: 1999, price: 1999, stock: 0 },
      { sku: "APRON-M-RUST", slug: "canvas-apron", price: 129_900, stock: null, picture: picture("apron-rust") },
      { sku: "00123", slug: "trowel", options: [], price: 999, stock: null, archived: false },
      { sku: "CLOCHE", archived: true },
    ]);
    expect(await product("canvas-apron")).toEqual({
      name: "Canvas apron",
      optionNames: ["Size", "Colour"],
      description: "Heavy canvas & brass, made to last.\n\n• Two pockets\n• Crossed straps",
      category: "Workwear",
      gallery: [
        [picture("apron-olive"), "The olive apron"],
        [picture("apron-rust"), "The rust apron"],
        [picture("apron-back"), ""],
      ],
    });
    expect(await product("trowel")).toMatchObject({ optionNames: [] });
  });

  test("WooCommerce", async () => {
    const { skipped } = await importFile(fixture("woocommerce"));
    expect(skipped.map(({ value }) => value)).toEqual(["Rain hat", "SEEDS", "LABELS", "Starter kit", "Pruning book"]);
    expect(await variants()).toMatchObject([
      {
        sku: "HAT-S",
        name: "Rain hat",
        options: ["Small", "Red"],
        list: 2000,
        price: 1750,
        stock: 6,
        picture: picture("hat-small"),
      },
      { sku: "WC-44-RED", slug: "rain-hat", options: ["Large", "Red"], price: 2200, stock: null },
      { sku: "WC-44-BLUE", options: ["Large", "Blue"] },
      { sku: "TWINE", options: [], price: 425, stock: 0, archived: false },
      { sku: "SEEDS", archived: true },
      { sku: "LABELS", archived: true },
    ]);
    expect(await product("rain-hat")).toMatchObject({
      description: "Keeps you dry.\n\nWaxed cotton.\n\nFolds flat.",
      category: "Hats, caps",
      gallery: [
        [picture("hat"), ""],
        [picture("hat-side"), ""],
      ],
    });
    expect(await sql`SELECT price, ends_at FROM sale_prices ORDER BY price`).toEqual([
      { price: 300, endsAt: new Date("2089-07-01Z") },
      { price: 1750, endsAt: new Date("2090-02-01Z") },
    ]);
  });

  const plain = fixture("plain");
  const cells = Papa.parse<string[]>(plain.trim()).data;
  test.each<[string, () => Promise<Buffer | string> | Buffer | string]>([
    ["CSV", () => plain],
    [
      "semicolons and decimal commas, below a title",
      () => `Our goods\n\n${Papa.unparse(cells, { delimiter: ";" }).replaceAll(".", ",")}`,
    ],
    [
      "Unicode text, gzipped",
      () => gzipSync(Buffer.from(`\uFEFF${Papa.unparse(cells, { delimiter: "\t" })}`, "utf16le")),
    ],
    [
      "a workbook",
      () => buffer(writeWorkbook([9, 9, 9], slices(cells.map((row) => row.map((cell) => Number(cell) || cell))))),
    ],
  ])("a plain sheet as %s", async (_, file) => {
    await importFile(await file());
    expect((await variants()).map(({ name, price, stock }) => [name, price, stock])).toEqual([
      ["Café mug", 1250, 40],
      ["Teapot, large", 124_900, 3],
      ["Bàn trà", 8525, 1200],
      ["Bán trà", 700, null],
    ]);
  });

  test("units, a total, and numbers that a spreadsheet has respelt are read for what they are", async () => {
    await importFile("Type,SKU,Name,Published,Regular price\n,,,,$\nsimple,A,A,1.0,5\nsimple,B,B, '-1,5\n,Total,,,10");
    await importFile("Type,SKU,Name,Price\nExternal,C,Drive,5");
    expect((await variants()).map(({ sku, archived }) => [sku, archived])).toEqual([
      ["A", false],
      ["B", true],
      ["C", false],
    ]);
  });

  test.each(["utf8", "utf16le"] as const)(
    "letters that straddle the slices of a long file in %s stay whole",
    async (encoding) => {
      const text = "ộ😀".repeat(30_000);
      await importFile(Buffer.from(`\uFEFFName,Price,Description\r\nLong,1,${text}`, encoding));
      expect((await product("long"))?.description === text).toBe(true);
    },
  );

  test("a Merchant feed", async () => {
    await importFile(
      '<rss xmlns:g="g"><item><g:id>A</g:id><title>Mug</title><g:price>9.99 USD</g:price><g:availability>out_of_stock</g:availability></item></rss>',
    );
    expect(await variants()).toMatchObject([{ sku: "A", name: "Mug", price: 999, stock: 0 }]);
  });

  test.each(["shopify-older", "woocommerce", "plain"])(
    "%s changes nothing as a dry run, again, or exported",
    async (name) => {
      const before = await versions();
      const preview = await prepare(fixture(name), true);
      expect(await versions()).toEqual(before);
      expect(await importFile(fixture(name))).toMatchObject(preview);
      await expectNoChange(fixture(name));
      await expectNoChange(await exported());
    },
  );

  test("WooCommerce's ids may have been saved as decimals, and a variation without its parent is named", async () => {
    await expect(prepare(fixture("woocommerce").replaceAll("id:42", "id:99"))).rejects.toThrow("Row 2: “WC-44”");
    await importFile(fixture("woocommerce"));
    await expectNoChange(fixture("woocommerce").replace(/^\d+(?=,)/gm, "$&.0"));
  });
});

describe("what other shops write", () => {
  const WOO =
    "ID,Type,SKU,Name,Published,In stock?,Stock,Regular price,Parent,Attribute 1 name,Attribute 1 value(s),Attribute 2 name,Attribute 2 value(s)";
  const woo = (...rows: string[]): string => [WOO, ...rows].join("\n");
  const stocks = async () => (await variants()).map(({ sku, options, stock }) => [sku, options.join("/"), stock]);
  const reasonsOf = async (file: string) => (await importFile(file)).skipped.map(({ reason }) => reason);

  test("a stock on WooCommerce's parent is divided among the variations that have none", async () => {
    const file = woo(
      '7,variable,MAT,Mat,1,1,5,,,Weave,"Flat, Loop, Rib, Twill"',
      "8,variation,F,,1,1,,9,MAT,Weave,Flat",
      "9,variation,L,,1,1,parent,9,MAT,Weave,Loop",
      "10,variation,R,,1,1,40,9,MAT,Weave,Rib",
      "11,variation,T,,1,0,,9,MAT,Weave,Twill",
    );
    expect(await reasonsOf(file)).toEqual(["has one stock of 5, which is divided among 2 variants"]);
    expect((await variants()).map(({ stock }) => stock)).toEqual([3, 2, 40, 0]);
    await expectNoChange(file);
  });

  test("a variation in any size becomes one for each size that no other has, and replaces an undivided one", async () => {
    await importFile(woo("1,variable,G,Glove,1,1,,,,Hide,Goat", "2,variation,GOAT,,1,1,7,30,G,Hide,Goat"));
    const file = woo(
      '1,variable,G,Glove,1,1,,,,Hide,Goat,Size,"7, 8, 9"',
      "2,variation,GOAT,,1,1,7,30,G,Hide,Goat,Size,",
      "3,variation,BIG,,1,1,1,35,G,Hide,Goat,Size,9",
    );
    expect(await reasonsOf(file)).toEqual([
      "is sold in any Size, so it becomes 2 variants, which divide its stock of 7",
    ]);
    expect(await stocks()).toEqual([
      ["GOAT-7", "Goat/7", 4],
      ["GOAT-8", "Goat/8", 3],
      ["BIG", "Goat/9", 1],
    ]);
    await expectNoChange(file);
  });

  test("a variation's value keeps its comma, and its -1 hides it only while its parent is a draft", async () => {
    const file = (published: number) =>
      woo(
        `1,variable,CAN,Can,${published},1,,,,Size,"1\\,5 l, Tall\\, thin, 9 l"`,
        '2,variation,A,,-1,1,1,5,CAN,Size,"1\\,5 l"',
        '3,variation,B,,-1,1,1,5,CAN,Size,"Tall, thin"',
        "4,variation,C,,0,1,1,5,CAN,Size,9 l",
      );
    const shown = async () => (await variants()).flatMap(({ options, archived }) => (archived ? [] : options));
    await importFile(file(-1));
    expect(await shown()).toEqual([]);
    await importFile(file(1));
    expect(await shown()).toEqual(["1,5 l", "Tall, thin"]);
  });

  test("WooCommerce's stored prices are rounded, and its entities decoded", async () => {
    const unsure = "3,simple,C,C,WAHR,VRAI,1,8.265";
    await expect(prepare(woo(unsure))).rejects.toThrow("is ambiguous");
    const file = woo("1,simple,A,Nuts &amp; bolts <M4> &#8211; tin,1,1,1,4.1322", "2,simple,B,B,FALSCH,1,1,.5", unsure);
    expect(await reasonsOf(file)).toEqual(["is rounded to 4.13", expect.any(String), "is rounded to 8.27"]);
    expect(await variants()).toMatchObject([
      { name: "Nuts & bolts <M4> – tin", price: 413 },
      { price: 50, archived: true },
      { price: 827, archived: false },
    ]);
  });

  test("Shopify's count without a tracker is listed, and not used", async () => {
    const file = "Handle,Title,SKU,Inventory tracker,Inventory quantity,Price\nrake,Rake,RAKE,,12,20";
    expect(await reasonsOf(file)).toEqual(["has no inventory tracker, so its count of 12 is not used"]);
    expect(await variant("RAKE")).toMatchObject({ stock: null });
    await expectNoChange(file);
  });

  test.each([
    ["Barn,Stall", ["4,3"]],
    ["Barn,Stall,Van", ["9,-2,not stocked"]],
    ["Location,Unavailable,Committed,Available,On hand", ["Barn,1,2,4,7", "Stall,0,0,3,3"]],
    [
      "Location,Committed (not editable),Available (not editable),On hand (current),On hand (new)",
      ["Barn,2,1,3,6", "Stall,0,3,3,", "Van,not stocked,not stocked,not stocked,"],
    ],
  ])("what Shopify tracks without a count is sold out until an inventory file with %s", async (columns, rows) => {
    const products =
      "Handle,Title,Option1 Name,Option1 Value,SKU,Inventory tracker,Price\nhoe,Hoe,Size,S,HOE,shopify,9\nhoe,,,L,,shopify,9";
    expect(await reasonsOf(products)).toEqual(Array(2).fill(expect.stringContaining("sold out")));
    expect(await variants()).toMatchObject([{ stock: 0 }, { stock: 0 }]);
    const lines = ["hoe,Old name,Size,S,HOE", "hoe,Old name,Size,L,"].flatMap((key) =>
      rows.map((row) => `${key},,,${row}`),
    );
    await importFile([`Handle,Title,Option1 Name,Option1 Value,SKU,HS Code,COO,${columns}`, ...lines].join("\n"));
    expect(await variants()).toMatchObject(Array(2).fill({ name: "Hoe", stock: 7 }));
    await expectNoChange(products);
  });

  test("a description of little but line breaks is read in one pass", () => {
    for (const tag of ["", "<b></b>"]) expect(descriptionText(`a${tag}${"\n".repeat(199_000)}b`)).toBe("a\n\nb");
  });
});

describe("an edited export", () => {
  type Row = Record<string, string>;
  const BASELINE = "As exported (do not edit)";
  let rows: Row[];
  const row = (sku: string): Row => rows.find((cells) => cells["Variant SKU"] === sku) as Row;
  const edit = (sku: string, cells: Row): Row => Object.assign(row(sku), cells);
  const file = (without: string[] = []): string =>
    Papa.unparse(rows, { columns: Object.keys(rows[0] as Row).filter((heading) => !without.includes(heading)) });
  async function exportAgain(): Promise<void> {
    rows = Papa.parse<Row>((await exported()).toString(), { header: true, skipEmptyLines: true }).data;
  }
  const active = async () => (await variants()).flatMap(({ sku, archived }) => (archived ? [] : sku));
  const gallery = async () => (await product("boot"))?.gallery?.map(([url]: string[]) => url) ?? [];
  const endSale = () => sql`UPDATE sale_prices SET ends_at = now()`;

  beforeEach(async () => {
    await importFile(
      [
        "Handle,Title,Type,Option1 Name,Option1 Value,SKU,Inventory quantity,Price,Image Src,Variant Image,Status",
        `boot,Boot,Shoes,Size,8.5,B-1,5,40,${picture("a")},${picture("a")},active`,
        `boot,,,,9,B-2,5,40,${picture("b")},,`,
        `boot,,,,10,B-3,5,40,${picture("c")},,`,
        `boot,,,,,,,,${picture("d")},,`,
        "lace,Lace,Shoes,Title,Default Title,00123,,2,,,archived",
      ].join("\n"),
    );
    await sql`INSERT INTO products (sku, name, category_id, price, stock) SELECT 'WAX', 'Wax', min(id), 600, NULL FROM categories`;
    await importFile(`SKU,Image\nWAX,${picture("wax")}`);
    await sql`
      INSERT INTO sale_prices (product_id, price, starts_at, ends_at, job_id)
      SELECT id, 3000, now() - interval '1 day', '2090-01-01Z', 7 FROM products WHERE sku = 'B-2'`;
    await exportAgain();
  });

  test("changes its edits and nothing else, whatever has happened in the shop since", async () => {
    await endSale();
    await sql`UPDATE products SET stock = 1, description = 'Newer', position = -position WHERE sku LIKE 'B-%'`;
    await sql`UPDATE products SET archived = NOT archived, price = price + 1, options = '{11}' WHERE sku = 'B-3'`;
    await sql`UPDATE products SET sku = 'POLISH', name = 'Polish' WHERE sku = 'WAX'`;
    await sql`UPDATE product_groups SET slug = 'welly', name = 'Welly', option_names = '{UK}' WHERE slug = 'boot'`;
    await sql`DELETE FROM wanted_pictures WHERE position = 1 OR product_id > 0`;
    await sql`UPDATE categories SET name = 'Footwear'`;
    await expectNoChange(file());

    const before = await variants();
    edit("B-1", { "Variant Price": "44" });
    const { examples, stale, clashes, skipped } = await importFile(file());
    expect(await variants()).toEqual(
      before.map((old) => (old.sku === "B-1" ? { ...old, list: 4400, price: 4400 } : old)),
    );
    expect(examples).toMatchObject([{ changes: ["price"], price: 4400, before: { price: 4000, stock: 1 } }]);
    expect(stale).toContainEqual({
      row: 2,
      value: "B-1",
      reason: "has had its stock changed since the export, from 5 to 1",
    });
    expect([clashes, skipped]).toEqual([[], []]);
    await expectNoChange(file());
  });

  test("an edit of a value that has also changed in the shop needs consent", async () => {
    edit("B-1", { "Variant Inventory Qty": "20", "Body (HTML)": "Dry feet" });
    await importFile(file());
    await expectNoChange(file());
    await sql`UPDATE products SET stock = 18 WHERE sku = 'B-1'`;
    const before = await versions();
    const message = expect.stringContaining("from 5 to 18; the file says 20");
    await expect(prepare(file())).rejects.toMatchObject({
      status: 409,
      message,
      fields: { preview: { clashCount: 1 } },
    });
    expect([await runDue(importQueue(stores)), await versions()]).toEqual([false, before]);
    await importFile(file(), { overwrite: true });
    expect(await variant("B-1")).toMatchObject({ stock: 20 });
  });

  test("a new sale price keeps the sale's end, and does not restart a sale that has ended", async () => {
    edit("B-2", { "Variant Price": "35" });
    await importFile(file(["Variant Compare At Price"]));
    expect(await variant("B-2")).toMatchObject({ list: 4000, price: 3500 });
    expect(await sql`SELECT ends_at FROM sale_prices WHERE ends_at > now()`).toEqual([
      { endsAt: new Date("2090-01-01Z") },
    ]);
    await endSale();
    expect(await importFile(file())).toMatchObject({ updated: 0, skipped: [{ value: "B-2" }] });
  });

  test.each<[string, string, Row, object]>([
    ["a count for an uncounted product", "WAX", { "Variant Inventory Qty": "6" }, { stock: 6 }],
    ["an emptied tracker", "B-1", { "Variant Inventory Tracker": "" }, { stock: null }],
    ["Status alone", "'00123", { Status: "active" }, { archived: false }],
    ["Published alone", "'00123", { Published: "WAHR" }, { archived: false }],
    ["one variant's Status", "B-2", { Status: "archived" }, { archived: true }],
    ["an ended sale", "B-2", { "Variant Price": "40", "Variant Compare At Price": "" }, { price: 4000 }],
    ["a cleared variant picture", "B-1", { "Variant Image": "" }, { picture: null }],
    ["a cleared only picture", "WAX", { "Image Src": "" }, { picture: null }],
    ["a new SKU and name", "WAX", { "Variant SKU": "DUBBIN", Title: "Dubbin" }, { sku: "DUBBIN", name: "Dubbin" }],
    ["a SKU in another case", "B-3", { "Variant SKU": "b-3" }, { sku: "b-3" }],
    ["an option's value", "B-3", { "Option1 Value": "10,5" }, { options: ["10,5"] }],
  ])("%s is applied", async (_, sku, cells, changed) => {
    const before = await variants();
    edit(sku, cells);
    expect(await importFile(file())).toMatchObject({ created: 0, updated: 1 });
    expect(await variants()).toEqual(
      before.map((old) => (old.sku === sku.replace("'", "") ? { ...old, ...changed } : old)),
    );
    await expectNoChange(file());
  });

  test.each<[string, Row]>([
    ["B-1", { Title: "" }],
    ["B-1", { Type: "" }],
    ["B-1", { "Variant SKU": "" }],
    ["B-2", { "Variant Price": "" }],
    ["B-1", { "Variant Inventory Qty": "" }],
    ["B-1", { "Variant Compare At Price": "39" }],
    ["B-1", { "Image Src": "a.jpg" }],
    ["B-2", { Title: "Tall boot" }],
  ])("%s's %j cannot be applied, and is listed", async (sku, cells) => {
    edit(sku, cells);
    expect(await importFile(file())).toMatchObject({ created: 0, updated: 0, skipped: { 0: expect.anything() } });
  });

  test("sorting it, deleting rows or any one column, or saving it as a workbook is no edit", async () => {
    for (const heading of Object.keys(row("B-1")).slice(0, -1)) {
      expect([heading, (await prepare(file([heading]), true)).examples]).toEqual([heading, []]);
    }
    // As LibreOffice saves it: numbers become numbers, and a guarding apostrophe stays.
    const cells = Papa.parse<string[]>(file()).data.map((line) => line.map((cell) => Number(cell) || cell));
    expect(cells.flat()).toEqual(expect.arrayContaining(["'00123", "'8.5"]));
    for (const table of [cells, cells.map((line) => line.slice(0, -1))])
      await expectNoChange(await buffer(writeWorkbook(Array(table[0]?.length).fill(9), slices(table))));
    rows.reverse();
    await expectNoChange(file());
    rows = [row("B-2")];
    await expectNoChange(file());
  });

  test("it can be cut down to a few columns, or be sent as a price file", async () => {
    await sql`UPDATE products SET stock = 1`;
    edit("B-3", { "Variant Price": "41" });
    const few = Papa.unparse(rows, { columns: ["Variant SKU", "Variant Price", "Variant Inventory Qty", BASELINE] });
    expect((await importFile(few)).examples).toMatchObject([{ sku: "B-3", changes: ["price"] }]);
    const report = new Report();
    expect([(await readPriceFile(Buffer.from(file()), "UTC", report)).length, report.faults]).toEqual([5, []]);
  });

  test("a gallery loses the pictures that were cleared, and keeps those whose rows were deleted", async () => {
    const whole = [...rows];
    rows = [edit("B-2", { "Image Src": picture("e") }), edit("B-3", { "Image Src": "" })];
    await importFile(file());
    expect(await gallery()).toEqual(["a", "e", "d"].map(picture));
    await expectNoChange(file());
    await exportAgain();
    expect(rows).toHaveLength(whole.length - 1);
    for (const cells of rows) cells["Image Src"] = "";
    await importFile(file());
    expect(await gallery()).toEqual([]);
  });

  test("a copied row adds a variant, and a row that may be either is refused", async () => {
    const copy = { ...row("B-3"), "Variant SKU": "B-4", "Option1 Value": "11" };
    rows.splice(2, 0, copy);
    expect(await importFile(file())).toMatchObject({ created: 1 });
    expect(await active()).toEqual(["B-1", "B-2", "B-4", "B-3", "WAX"]);
    await expectNoChange(file());
    rows = [{ ...copy, "Variant SKU": "B-5" }];
    await expect(prepare(file())).rejects.toThrow("has the “As exported” cell of B-3");
    rows = [{ ...copy, "Variant SKU": "WAX", "Option1 Value": "10" }];
    await expect(prepare(file())).rejects.toThrow("“WAX” is the SKU of another variant");
  });

  test.each<[string, (status: string) => Promise<string>]>([
    ["an export", (Status) => exportAgain().then(() => edit("B-1", { Status }) && file())],
    ["a status alone", async (status) => `Handle,Status\nboot,${status}`],
  ])("hiding and showing a product with %s leaves its removed variant off sale", async (_, withStatus) => {
    await sql`UPDATE products SET archived = true WHERE sku = 'B-2'`;
    for (const _ of ["once", "again"]) await importFile(await withStatus("draft"));
    expect(await active()).toEqual(["WAX"]);
    await importFile(await withStatus("active"));
    expect(await active()).toEqual(["B-1", "B-3", "WAX"]);
  });

  test("a row that is added under the SKU of an unedited one is refused", async () => {
    rows.push({ Handle: "polish", Title: "Polish", "Variant SKU": "WAX", "Variant Price": "9" });
    await expect(prepare(file(), true)).rejects.toThrow(/“WAX” is also in row/);
  });

  test("archived variants may lack option values until they are shown", async () => {
    await sql`UPDATE products SET archived = true, options = '{""}' WHERE sku LIKE 'B-%'`;
    await exportAgain();
    await expectNoChange(file());
    edit("B-1", { Status: "active" });
    await expect(prepare(file())).rejects.toThrow("needs one value for each option");
  });

  test("without its baselines, as the previous release wrote it, every cell counts", async () => {
    await expectNoChange(file([BASELINE]));
    await sql`UPDATE products SET stock = 1 WHERE sku = 'B-1'`;
    edit("'00123", { Status: "active" });
    edit("WAX", { "Variant SKU": "DUBBIN", "Variant Inventory Qty": "6" });
    expect(await importFile(file([BASELINE]))).toMatchObject({
      created: 0,
      skipped: [{ value: "00123", reason: "is active but not published, so it stays archived" }],
    });
    expect([await variant("B-1"), await variant("DUBBIN")]).toMatchObject([{ stock: 5 }, { stock: 6 }]);
  });
});

describe("updates", () => {
  beforeEach(() => importFile(fixture("shopify-older")).then(() => {}));
  const OPTIONS = "Handle,Option1 Name,Option1 Value,Option2 Name,Option2 Value,Variant SKU,Variant Price\n";

  test("a column that the file lacks is left alone", async () => {
    const [before, apron] = [await variants(), await product("canvas-apron")];
    expect(await importFile(`${OPTIONS}canvas-apron,Size,M,Colour,Olive,,21.00`)).toMatchObject({
      updated: 1,
      unchanged: 0,
    });
    await importFile("SKU,Name,Stock\napron-m-rust,Rust apron in M,8");
    Object.assign(before[1] as object, { list: 2100, price: 2100 });
    Object.assign(before[2] as object, { stock: 8 });
    expect([await variants(), await product("canvas-apron")]).toEqual([before, apron]);
  });

  test("a variant is found by its options and gets a SKU, a new one goes last, and a title reaches them all", async () => {
    await importFile(`Title,${OPTIONS}Smock,canvas-apron,Size,XS,Colour,Rust,,5\n,canvas-apron,,s,,Olive,A-1,24.50`);
    expect((await variants()).slice(0, 4).map(({ name, options, sku }) => [name, options[0], sku.slice(0, 3)])).toEqual(
      [
        ["Smock", "s", "A-1"],
        ["Smock", "M", "CAN"],
        ["Smock", "M", "APR"],
        ["Smock", "XS", "CAN"],
      ],
    );
  });

  test("a new handle keeps the product, and new options archive the variants that no longer fit", async () => {
    await importFile("Handle,Variant SKU\nspade,00123");
    expect(await product("spade")).toMatchObject({ name: "Hand trowel", gallery: [[picture("trowel"), ""]] });
    const { skipped } = await importFile(`${OPTIONS}spade,Grip,Ash,,,T-ASH,11\nspade,,Oak,,,T-OAK,12`);
    expect(skipped).toMatchObject([{ value: "00123" }]);
    expect(await variant("00123")).toMatchObject({ archived: true, slug: null });
    expect(await variant("T-OAK")).toMatchObject({ name: "Hand trowel", slug: "spade", options: ["Oak"] });
  });

  test("a row that gives no variant changes only what the variants share", async () => {
    await importFile("Handle,Title,Option1 Name,Option1 Value\ncanvas-apron,Smock,Title,Default Title");
    expect(await variant("APRON-M-RUST")).toMatchObject({ name: "Smock", options: ["M", "Rust"], archived: false });
  });

  test("a row with only a name means the product that has it", async () => {
    expect(await importFile("Name,Price\nHand trowel,11\nTotal,11")).toMatchObject({ created: 0, updated: 1 });
    expect(await variant("00123")).toMatchObject({ price: 1100 });
  });

  test("a file's sale replaces an import's, and leaves a price job's dated one", async () => {
    const priced = (prices: string) =>
      importFile(`SKU,Price,Compare-at price\n00123,${prices}`).then(() => variant("00123"));
    expect(await priced("8,10")).toMatchObject({ list: 1000, price: 800 });
    expect(await priced("9,10")).toMatchObject({ list: 1000, price: 900 });
    expect(await priced("10,")).toMatchObject({ list: 1000, price: 1000 });
    await sql`INSERT INTO sale_prices (product_id, price, starts_at, ends_at, job_id) SELECT id, 500, now(), '2090-01-01Z', 7 FROM products WHERE sku = '00123'`;
    expect(await priced("9,10")).toMatchObject({ price: 500 });
    await expectNoChange("SKU,Price,Compare-at price\n00123,9,10");
  });

  test.each<[string, string | Buffer, RegExp]>([
    ["a word for a price", "Name,Price\nA,1\nB,free", /Row 3: “free”/],
    ["an ambiguous amount", "Name,Price\nA,1\nB,1.299", /Row 3: “1.299” is ambiguous/],
    ["half a piece", "Name,Price,Stock\nA,1,1\nB,1,1.5", /Row 3: “1.5” is not a stock/],
    ["one SKU twice", "SKU,Name,Price\nN-1,A,1\nn-1,B,2", /Row 3: “n-1” is also in row 2/],
    ["one name twice", "Name,Price\nA,1\nA,2", /Row 3: “A” is also in row 2/],
    ["a name that several have", "Name,Price\nA,1\nCanvas apron,2", /Row 3: .* several products/],
    ["a sale above the price", "Name,Price,Sale price\nA,1,\nB,2,3", /Row 3: “3.00” is a sale price above/],
    [
      "a missing option value",
      `${OPTIONS}canvas-apron,Size,L,Colour,Rust,,1\ncanvas-apron,,XL,,,,1`,
      /Row 3: “XL” needs one value/,
    ],
    [
      "the same options twice",
      `${OPTIONS}canvas-apron,Size,L,Colour,Rust,L-1,1\ncanvas-apron,,L,,Rust,L-2,1`,
      /Row 3: .* same options as row 2/,
    ],
    [
      "another product's SKU",
      "Handle,Title,SKU,Price\na,A,,1\nb,B,APRON-M-RUST,1",
      /Row 3: .* a variant of “canvas-apron”/,
    ],
    [
      "a missing parent",
      "Type,SKU,Parent,Regular price\nsimple,00123,,1\nvariation,V,id:9,1",
      /Row 3: “V” is not in the shop/,
    ],
    ["another encoding", Buffer.from("Name,Price\nA,1\nCafé,2", "latin1"), /Row 3: .* is not UTF-8/],
  ])("%s is named, and nothing is applied", async (_, file, message) => {
    const before = await versions();
    await expect(prepare(file)).rejects.toMatchObject({ status: 422, message: expect.stringMatching(message) });
    expect([await runDue(importQueue(stores)), await versions()]).toEqual([false, before]);
  });
});

describe("batches", () => {
  const many = `SKU,Name,Price\n${Array.from({ length: BATCH_SIZE + 5 }, (_, n) => `S${n},Pot,1\n`).join("")}`;

  test("an import whose origin dies inside a batch resumes, and the next waits for it", async () => {
    const { id } = await prepare(many);
    const next = prepare("SKU,Price\nS1004,2");
    for (const _ of ["categories", "first batch"]) await runDue(importQueue(stores));
    const dying: Stores = {
      ...stores,
      write: (work) => stores.write((tx) => work(tx).then(() => Promise.reject(new Error("Killed")))),
    };
    await expect(runDue(importQueue(dying))).rejects.toThrow("Killed");
    expect(await getImport(sql, Number(id))).toMatchObject({
      status: "running",
      done: BATCH_SIZE,
      total: BATCH_SIZE + 5,
    });
    while (await runDue(importQueue(stores)));
    await next;
    while (await runDue(importQueue(stores)));
    expect(await sql`SELECT count(*), count(DISTINCT group_id) AS groups, sum(price)::integer FROM products`).toEqual([
      { count: 1005, groups: 1005, sum: 100_600 },
    ]);
  });

  test("a batch of the feed reads only its own products in a shop without pictures", async () => {
    await importFile(many);
    await sql`ANALYZE`;
    const plan = JSON.stringify(await sql`EXPLAIN (ANALYZE, COSTS off) ${loadItems(sql, "en", 0)}`);
    const repeats = Array.from(plan.matchAll(/loops=(\d+)/g), ([, count]) => Number(count));
    expect(Math.max(...repeats)).toBeLessThan(BATCH_SIZE / 2);
  });

  test("stock that is sold between the plan and its batch stays sold", async () => {
    await importFile("SKU,Name,Price,Stock\nA,A,1,5");
    await prepare("SKU,Name,Price,Stock\nA,A,2,5");
    await sql`UPDATE products SET stock = 4`;
    while (await runDue(importQueue(stores)));
    expect(await variant("A")).toMatchObject({ price: 200, stock: 4 });
  });

  test("a batch that the database refuses fails the import, and a second run applies the rest", async () => {
    await importFile("SKU,Name,Price\nA,A,1");
    const { id } = await prepare("SKU,Name,Price\nB,B,2");
    await sql`UPDATE products SET sku = 'B'`;
    while (await runDue(importQueue(stores)));
    expect(await getImport(sql, Number(id))).toMatchObject({ status: "failed", error: expect.stringContaining("sku") });
    expect(await importFile("SKU,Name,Price\nB,B,2")).toMatchObject({ updated: 1 });
  });
});

describe("undo", () => {
  const HEADER = "Handle,Title,Type,Option1 Name,Option1 Value,SKU,Inventory quantity,Price,Compare-at price,Status";
  const shopify = (...rows: string[]): string => [HEADER, ...rows].join("\n");
  const BOOTS = shopify("boot,Boot,Shoes,Size,8,B-1,5,40,,active", "boot,,,,9,B-2,5,30,40,");
  const imported = async (file: string) => Number((await importFile(file)).id);
  const kept = ({ kept }: { kept: { sku: string; reason: string }[] }) => kept.map((one) => `${one.sku} ${one.reason}`);

  async function undo(id: number) {
    await undoImport(stores, id, "Admin");
    while (await runDue(importQueue(stores)));
    const undone = await getImport(sql, id);
    expect(undone).toMatchObject({ status: "done", error: null, done: undone.total, undoneBy: "Admin" });
    return undone;
  }

  const catalogue = async () => ({
    variants: await variants(),
    rows: [...(await sql`SELECT id, description, category_id, group_id, position FROM products ORDER BY id`)],
    groups: [
      ...(await sql`SELECT *, ARRAY(SELECT url FROM ${galleryUrls(sql, sql`g.id`)} AS one ORDER BY position) FROM product_groups g ORDER BY id`),
    ],
    sales: [
      ...(await sql`SELECT product_id, price, ends_at, job_id FROM sale_prices WHERE ends_at > now() ORDER BY 1, 2`),
    ],
    categories: [...(await sql`SELECT * FROM categories ORDER BY id`)],
  });

  test("of any imports, newest first, leads back through the same catalogues", async () => {
    const item = fc.record({
      title: fc.constantFrom("Pot", "Pan"),
      type: fc.constantFrom("Clay", "Iron", ""),
      option: fc.constantFrom("Size", "Colour"),
      status: fc.constantFrom("active", "draft", ""),
      image: fc.constantFrom(picture("a"), picture("b"), ""),
      variants: fc.array(fc.constantFrom("1,5,", "2,6,", ",4,7", "3,5,9"), { minLength: 1, maxLength: 2 }),
    });
    const files = fc.tuple(
      fc.shuffledSubarray([..."abc"], { minLength: 1 }),
      fc.shuffledSubarray([..."PQRSTU"], { minLength: 6 }),
      fc.array(item, { minLength: 3, maxLength: 3 }),
    );
    const history: [number, unknown][] = [];
    for (const [handles, skus, items] of fc.sample(files, { seed: 26, numRuns: 16 })) {
      const rows = items.slice(0, handles.length).flatMap(({ title, type, option, status, image, variants }, n) =>
        variants.map((cells) => {
          const sku = skus.pop();
          return `${handles[n]},${title},${type},${option},${sku},${sku},${cells},${status},${image},${image},${title} of ${type}`;
        }),
      );
      const file = [`${HEADER},Image Src,Variant Image,Description`, ...rows].join("\n");
      const before = await catalogue();
      // A file that takes a variant from a product that it does not name is refused.
      const isFit = await prepare(file, true).then(
        ({ created, updated }) => created + updated > 0,
        () => false,
      );
      if (isFit) history.unshift([await imported(file), before]);
    }
    expect(history.length).toBeGreaterThan(5);
    for (const [id, before] of history) {
      expect(await undo(id)).toMatchObject({ kept: [], canUndo: false });
      expect(await catalogue()).toEqual(before);
    }
  });

  test("brings back a product that the import had merged into another, and a job's sale that it had ended", async () => {
    await importFile(
      `Handle,Title,SKU,Price,Image Src\nleft,Left,L,5,${picture("a")}\nright,Right,R,6,${picture("b")}`,
    );
    await sql`UPDATE product_groups SET name_en = 'Glove'`;
    await sql`INSERT INTO sale_prices (product_id, price, starts_at, ends_at, job_id) SELECT id, 100, now(), ${OPEN_END}, 7 FROM products`;
    const before = await catalogue();
    const id = await imported(shopify("left,Pair,,Side,Left,L,,5,,", "left,,,,Right,R,,6,,"));
    expect(await catalogue()).toMatchObject({ groups: [{ slug: "left" }], sales: [] });
    await undo(id);
    expect(await catalogue()).toEqual(before);
  });

  test("leaves and names later edits, and can undo the rest once they are gone", async () => {
    await importFile(BOOTS);
    const before = await catalogue();
    const id = await imported(
      shopify("boot,Clog,,Size,8,B-1,9,50,,", "boot,,,,9,B-2,9,50,,", "cap,Cap,Hats,,,CAP,1,7,,"),
    );
    await sql`UPDATE products SET price = price + 1 WHERE sku IN ('B-1', 'CAP')`;
    const partly = await undo(id);
    expect([partly.canUndo, ...kept(partly)]).toEqual([
      true,
      "B-1 keeps its price, because of a later change",
      "CAP is not removed, because its price changed later",
    ]);
    expect(await variants()).toMatchObject([
      { name: "Boot", price: 5001, stock: 5 },
      { list: 4000, price: 3000 },
      { sku: "CAP", archived: false },
    ]);
    await sql`UPDATE products SET price = price - 1 WHERE sku IN ('B-1', 'CAP')`;
    expect(await undo(id)).toMatchObject({ kept: [], canUndo: false });
    expect(await catalogue()).toEqual(before);
  });

  test("archives what has been ordered; the file can be imported again, and a repeated undo leaves that alone", async () => {
    const id = await imported(BOOTS);
    await sql`
      WITH placed AS (INSERT INTO orders (owner, idempotency_key, name, phone, address, total) VALUES ('', '', '', '', '', 4000) RETURNING id),
      sold AS (UPDATE products SET stock = 4 WHERE sku = 'B-1' RETURNING id, sku, name, price)
      INSERT INTO order_lines (order_id, position, product_id, sku, name, price, quantity) SELECT placed.id, 0, sold.*, 1 FROM placed, sold`;
    expect(kept(await undo(id))).toEqual(["B-1 has been ordered, so it is archived and not removed"]);
    expect(await variants()).toMatchObject([{ sku: "B-1", archived: true, stock: 4 }]);
    expect(await importFile(BOOTS)).toMatchObject({ created: 1, updated: 1 });
    const before = await versions();
    await undo(id);
    expect(await versions()).toEqual(before);
  });

  test("keeps a category that a discount names, so that the code covers its goods when they come back", async () => {
    const id = await imported(BOOTS);
    await sql`INSERT INTO discounts (code, percent, category_ids) VALUES ('SHOES', 10, ARRAY(SELECT id FROM categories))`;
    await undo(id);
    await importFile(BOOTS);
    expect(await sql`SELECT FROM products JOIN discounts ON category_id = ANY(category_ids)`).toHaveLength(2);
  });

  test("makes no twin variants, and takes no SKU from another product", async () => {
    await importFile(BOOTS);
    const id = await imported(shopify("boot,Boot,,Size,7,B-1,5,45,,", "boot,,,,9,NEW-2,5,30,40,"));
    await sql`INSERT INTO products (sku, name, category_id, price, group_id, options, position) SELECT 'B-2', name, category_id, 1, group_id, '{8}', 2 FROM products LIMIT 1`;
    expect(kept(await undo(id))).toEqual([
      "B-1 keeps its options, because of a later change",
      "NEW-2 keeps its SKU, because of a later change",
    ]);
    expect(await variant("B-1")).toMatchObject({ options: ["7"], price: 4000 });
  });

  test("waits for its turn, goes on after a refusal, and lasts 30 days", async () => {
    const id = await imported(BOOTS);
    const next = Number((await prepare("SKU,Price\nB-1,41")).id);
    await expect(undoImport(stores, id, "Admin")).rejects.toThrow("Another import is still running");
    await expect(undoImport(stores, next, "Admin")).rejects.toThrow("has not finished");
    while (await runDue(importQueue(stores)));
    await sql`ALTER TABLE products ADD CONSTRAINT unlucky CHECK (price <> 4000) NOT VALID`;
    await Promise.all([undoImport(stores, next, "Admin"), undoImport(stores, next, "Admin")]);
    while (await runDue(importQueue(stores)));
    await sql`ALTER TABLE products DROP CONSTRAINT unlucky`;
    expect(await getImport(sql, next)).toMatchObject({ status: "failed", canUndo: true });
    await undo(next);
    expect(await variant("B-1")).toMatchObject({ price: 4000 });

    for (const canUndo of [true, false]) {
      await sql`UPDATE catalog_imports SET created_at = created_at - interval '29 days'`;
      await sweepImportChanges(sql);
      expect(await getImport(sql, id)).toMatchObject({ canUndo });
    }
  });
});

describe("export", () => {
  const pieces = [
    "=1+1",
    "@a",
    "-",
    "'",
    '"',
    ",",
    ";",
    " ",
    "  ",
    "\n",
    "\r\n",
    "\t",
    "<b>",
    "&amp;",
    "007",
    "10 AM",
    "true",
    "12",
    "é",
    "đ",
    "😀",
    "a",
    "B",
    " > ",
    "\\n",
  ];
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 4 }).map((parts) => parts.join(""));
  const amount = fc.oneof(fc.integer({ min: 2, max: 20_000 }), fc.bigInt(2n, BigInt(MAX_PRICE)).map(Number));
  const variantRow = fc.record({
    sku: text,
    option: text,
    price: amount,
    stock: fc.option(fc.nat()),
    archived: fc.boolean(),
    position: fc.nat(2),
    saleIn: fc.constantFrom(null, -1, 1),
  });
  const productRow = fc.record({
    name: text,
    description: text,
    category: text,
    kind: fc.constantFrom("alone", "slug", "options"),
    rows: fc.array(variantRow, { minLength: 1, maxLength: 3 }),
  });

  test.each(["VND", "USD", "KWD"])(
    "any shop in %s exports as no change, safely, and with exact amounts",
    async (code) => {
      vi.stubEnv("SHOP_CURRENCY", code);
      let serial = 0;
      for (const { name, description, category, kind, rows } of fc.sample(productRow, {
        seed: 15 + code.charCodeAt(0),
        numRuns: 60,
      })) {
        const [{ categoryId, groupId }] = await sql`
        WITH c AS (INSERT INTO categories (slug, name) VALUES (${`c${++serial}`}, ${`${category}c`}) RETURNING id), g AS (
          INSERT INTO product_groups (slug, name, option_names)
          SELECT ${`g${serial}`}, ${`${name}g`}, ${kind === "options" ? ["Size"] : []}::text[] WHERE ${kind !== "alone"} RETURNING id
        )
        SELECT c.id AS category_id, g.id AS group_id FROM c LEFT JOIN g ON true`;
        for (const { sku, option, saleIn, ...row } of kind === "options" ? rows : rows.slice(0, 1)) {
          const values = {
            ...row,
            sku: `${sku}${++serial}#`,
            name: `${name}p`,
            description,
            category_id: categoryId,
            group_id: groupId,
            options: kind === "options" ? [`${option}${serial}`] : [],
          };
          await sql`
          WITH p AS (INSERT INTO products ${sql(values)} RETURNING *)
          INSERT INTO sale_prices (product_id, price, starts_at, ends_at)
          SELECT id, price / 2, now() + ${saleIn}::integer * interval '1 day', '2090-01-01Z' FROM p WHERE ${saleIn !== null}`;
        }
      }
      const file = await exported();
      const cells = Papa.parse<string[]>(file.toString()).data.flat();
      expect(cells.filter((cell) => /^\s*[=+\-@]|^(?:0\d+|10 AM|true)$/.test(cell))).toEqual([]);
      await expectNoChange(file);

      const onSale = async () =>
        (await variants())
          .flatMap(({ sku, list, price, stock, archived }) =>
            archived ? [] : `${/\d+#$/.exec(sku)} ${list} ${price} ${stock}`,
          )
          .sort();
      const before = await onSale();
      await emptyShop();
      await importFile(file);
      expect(await onSale()).toEqual(before);
      await expectNoChange(await exported());
    },
  );
});
