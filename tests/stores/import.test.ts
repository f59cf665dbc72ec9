import { readFileSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import Papa from "papaparse";
import { afterAll, afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { transaction } from "@/db/transaction";
import { exportCatalog } from "@/lib/admin/imports/export";
import { BATCH_SIZE } from "@/lib/admin/imports/plan";
import { prepareImport } from "@/lib/admin/imports/prepare";
import { getImport } from "@/lib/admin/imports/queries";
import { advanceImport } from "@/lib/admin/imports/worker";
import { galleryUrls, variantPictureUrl } from "@/lib/admin/pictures/urls";
import { writeWorkbook } from "@/lib/admin/price-files/xlsx/write";
import { createLog } from "@/lib/platform/log";
import { slices } from "@/lib/platform/slices";
import type { Stores } from "@/lib/platform/stores";
import { MAX_PRICE } from "@/lib/pricing/money";
import { startStores } from "../support/stores";

const { sql, env, stop } = await startStores();
afterAll(stop);
const stores: Stores = { sql, writer: sql, write: (work) => transaction(sql, work) };
const log = createLog("silent");

const fixture = (name: string): string =>
  readFileSync(new URL(`../fixtures/catalog/${name}.csv`, import.meta.url), "utf8");
const picture = (name: string): string => `http://127.0.0.1:8089/${name}.jpg`;
const prepare = (file: string | Buffer, dryRun = false) =>
  prepareImport(Buffer.from(file), { dryRun, createdBy: "Admin", timeZone: "UTC", databaseUrl: env.DATABASE_URL });
const exported = (): Promise<Buffer> => buffer(exportCatalog(sql, "http://shop.test"));

async function importFile(file: string | Buffer) {
  const prepared = await prepare(file);
  while (await advanceImport(stores, log));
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
  for (const table of ["catalog_imports", "products", "product_groups", "categories", "picture_sources"])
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
      { sku: "WC-44", slug: "rain-hat", options: ["Large", "Any"], price: 2200, stock: null },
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
    expect([await advanceImport(stores, log), await versions()]).toEqual([false, before]);
  });
});

describe("batches", () => {
  const many = `SKU,Name,Price\n${Array.from({ length: BATCH_SIZE + 5 }, (_, n) => `S${n},Pot,1\n`).join("")}`;

  test("an import whose origin dies inside a batch resumes, and the next waits for it", async () => {
    const { id } = await prepare(many);
    const next = prepare("SKU,Price\nS1004,2");
    for (const _ of ["categories", "first batch"]) await advanceImport(stores, log);
    const dying: Stores = {
      ...stores,
      write: (work) => stores.write((tx) => work(tx).then(() => Promise.reject(new Error("Killed")))),
    };
    await expect(advanceImport(dying, log)).rejects.toThrow("Killed");
    expect(await getImport(sql, Number(id))).toMatchObject({
      status: "running",
      done: BATCH_SIZE,
      total: BATCH_SIZE + 5,
    });
    while (await advanceImport(stores, log));
    await next;
    while (await advanceImport(stores, log));
    expect(await sql`SELECT count(*), count(DISTINCT group_id) AS groups, sum(price)::integer FROM products`).toEqual([
      { count: 1005, groups: 1005, sum: 100_600 },
    ]);
  });

  test("stock that is sold between the plan and its batch stays sold", async () => {
    await importFile("SKU,Name,Price,Stock\nA,A,1,5");
    await prepare("SKU,Name,Price,Stock\nA,A,2,5");
    await sql`UPDATE products SET stock = 4`;
    while (await advanceImport(stores, log));
    expect(await variant("A")).toMatchObject({ price: 200, stock: 4 });
  });

  test("a batch that the database refuses fails the import, and a second run applies the rest", async () => {
    await importFile("SKU,Name,Price\nA,A,1");
    const { id } = await prepare("SKU,Name,Price\nB,B,2");
    await sql`UPDATE products SET sku = 'B'`;
    while (await advanceImport(stores, log));
    expect(await getImport(sql, Number(id))).toMatchObject({ status: "failed", error: expect.stringContaining("sku") });
    expect(await importFile("SKU,Name,Price\nB,B,2")).toMatchObject({ updated: 1 });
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
      expect(cells.filter((cell) => /^\s*[=+\-@]|^0\d+$/.test(cell))).toEqual([]);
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
