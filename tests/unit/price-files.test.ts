import { readFileSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { strToU8, zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { slices } from "@/lib/platform/slices";
import { readPriceFile } from "@/lib/price-jobs/files/read";
import { type ExportRow, writePriceFile } from "@/lib/price-jobs/files/write";
import { OPEN_END } from "@/lib/pricing/moments";
import { MAX_PRICE } from "@/lib/pricing/money";
import { feedItem } from "@/lib/seo/feed-item";
import { XML_DECLARATION } from "@/lib/seo/xml";
import { MAX_COLUMNS, MAX_FILE_BYTES, MAX_ROWS } from "@/lib/spreadsheets/limits";
import { Report } from "@/lib/spreadsheets/report";
import type { Format } from "@/lib/spreadsheets/write";

const ZONE = "Asia/Ho_Chi_Minh";

async function read(file: string | Buffer) {
  const report = new Report();
  const entries = await readPriceFile(Buffer.from(file), ZONE, report);
  report.refuseIfFaulty();
  return {
    entries,
    prices: entries.map(({ key, price }) => [key.trim(), price]),
    skipped: report.skipped,
    unused: [...report.unusedColumns],
  };
}

const BOTH = [
  ["A-1", 45_000],
  ["A-2", 2_300_000],
];

describe("text files", () => {
  test.each<[string, string | Buffer]>([
    ["plain", "sku,price\nA-1,45000\nA-2,2300000"],
    ["quoted thousands", 'sku,price\r\nA-1,"45,000"\r\nA-2,"2,300,000"\r\n'],
    [
      "Vietnamese Excel",
      '\uFEFFBảng giá, quý 1\n;;\nTên;Mã hàng;Giá bán (VNĐ)\n"Chén; đĩa";A-1;45.000đ\n;;\nẤm;A-2;2.300.000,00',
    ],
    ["Unicode text", Buffer.from("\uFEFFMã SP\tĐơn giá\r\nA-1\t45k\r\nA-2\t2,300,000\r\n", "utf16le")],
    ["big-endian UTF-16", Buffer.from("\uFEFFsku\tprice\nA-1\t45k\nA-2\t2tr3", "utf16le").swap16()],
    ["old Mac line ends and a sep line", "sep=|\rSKU|Price\rA-1|45000\rA-2|2300000\r"],
    ["a header again, and units", "sku,price\n,VND\nA-1,45000\nprice,sku\n2300000,A-2"],
    ["an inch mark", 'sku,name,price\nA-1,Fan 12",45000\nA-2,Fan 16",2300000'],
    ["a new price beside the old", "SKU,Price,New price\nA-1,1000,45000\nA-2,1000,2300000"],
    ["WooCommerce", "ID,SKU,Sale price,Regular price\n7,A-1,,45000\n8,A-2,,2300000"],
    ["a Merchant feed", "id\tprice\nA-1\t45000 VND\nA-2\t2300000.00 VND"],
    ["a title full of commas", "Hats, fans, cups, and more\nSKU;Price, VND\nA-1;45,000\nA-2;2,300,000"],
    ["a wholesale price beside the shop's", "Mã SP,Giá (sỉ),Giá (lẻ)\nA-1,1000,45000\nA-2,1000,2300000"],
    ["gzip", gzipSync("sku,price\nA-1,45000\nA-2,2300000")],
  ])("%s", async (_, file) => {
    expect((await read(file)).prices).toEqual(BOTH);
  });

  test("rows keep their spreadsheet numbers, across slices and multi-line cells", async () => {
    const rows = Array.from({ length: 9000 }, (_, n) => `A-${n},"Nón ""lá""\r\nHuế",${n + 1}000\r\n`);
    const { entries, skipped } = await read(`SKU,Body,Price\r\n${rows.join("")}\r\nB-1,,`);
    expect(entries.map(({ row, price }) => [row, price])).toEqual(rows.map((_, n) => [n + 2, (n + 1) * 1000]));
    expect(skipped).toEqual([{ row: 9003, value: "B-1", reason: "has no price" }]);
  });

  test.each([
    ["sku;price\nA-1;1000\nA-2;12,50", /^Row 3: “12,50” has a fraction/],
    ["sku,price\nA-1,0", /^Row 2: “0” is zero/],
    ["sku,price\nA-1,199,000", /^Row 2: .* more cells than the header/],
    ["sku,price,note\nA-1,199,000", /^Row 2: .* more cells than the header/],
    ['sku,name,price\nA-1,"Hat,1000\nA-2,"Fan",2000', /^Row 2: .* quotation mark/],
    ["sku,price,currency\nA-1,15,USD", /^Row 2: “USD” is not VND/],
    ["sku,Price (USD)\nA-1,15", /^Row 1: .* not in whole VND/],
    ["Mã SP,Giá (nghìn đồng)\nA-1,199", /^Row 1: .* not in whole VND/],
    ["ĐVT: 1.000đ\nMã SP,Giá\nA-1,199", /^Row 1: .* not in whole VND/],
    ["sku,price,Giá bán\nA-1,1000,2000", /^Row 1: .* two columns/],
    ["ID,Regular price\n501,1000", /add a SKU column/],
    ["sku,price,sale ends\nA-1,1000,2099-01-01", /^Row 2: .* no Sale price column/],
    ["sku,sale price,sale ends\nA-1,1000,03/04/2099", /^Row 2: “03\/04\/2099” is ambiguous/],
    ["sku,sale price,sale starts,sale ends\nA-1,1000,2099-02-01,2099-01-01", /^Row 2: .* before it starts/],
    ["A-1,1000", /no header row/],
    ["PK\x03\x04 and no more", /damaged/],
  ])("refuses %j", async (file, message) => {
    await expect(read(file)).rejects.toMatchObject({ status: 422, message: expect.stringMatching(message) });
  });

  test.each([
    [
      "SKU,Regular price,Sale price,Date sale price starts,Date sale price ends\nA-1,9000,7000,2099-01-01,2099-01-02",
      "2098-12-31T17:00Z",
      "2099-01-02T17:00Z",
    ],
    [
      "id\tprice\tsale_price\tsale_price_effective_date\nA-1\t9000 VND\t7000 VND\t2099-01-01T09:00Z/2099-01-02T09:00+0100",
      "2099-01-01T09:00Z",
      "2099-01-02T08:00Z",
    ],
    ["Variant SKU,Variant Price,Variant Compare At Price\nA-1,7000.00,9000.00", null, OPEN_END],
    ["SKU,Price,Compare-at price\nA-1,7000,9000", null, OPEN_END],
  ])("makes a sale of %j", async (file, starts, ends) => {
    const sale = { price: 7000, startsAt: starts && new Date(starts), endsAt: new Date(ends) };
    expect((await read(file)).entries).toMatchObject([{ price: 9000, sale }]);
  });

  test("a sale column that is not understood is listed", async () => {
    expect((await read("sku,price,Discount %\nA-1,9000,20")).skipped).toMatchObject([{ value: "Discount %" }]);
  });

  test("a custom field makes no sale, whatever it is called", async () => {
    const field = "Sale price (product.metafields.promo.low)";
    const { entries, unused } = await read(
      `Variant SKU,Variant Price,Variant Compare At Price,${field}\nA-1,9000,,7000`,
    );
    expect(entries).toMatchObject([{ price: 9000, sale: null }]);
    expect(unused).toEqual([field]);
  });

  test("every column that changes nothing is named", async () => {
    const { unused } = await read("ID,SKU,Price,New price,,Tồn kho\n7,A-1,1000,2000,,4");
    expect(unused).toEqual(["ID", "Price", "Tồn kho"]);
    expect((await read("id,price\nA-1,1000")).unused).toEqual([]);
  });

  test("a row with no SKU is skipped and listed, whatever its price", async () => {
    const { prices, skipped } = await read(
      "Title,Variant SKU,Variant Price\nVoucher,,0.00\nCup,A-1,45000\nWrap, ,5000",
    );
    expect(prices).toEqual([["A-1", 45_000]]);
    expect(skipped).toEqual([
      { row: 2, value: "0.00", reason: "has no SKU" },
      { row: 4, value: "5000", reason: "has no SKU" },
    ]);
  });

  test.each([
    ["commas", ",".repeat(60e6)],
    ["one cell", `A-1,"${"9".repeat(40e6)}"`],
    ["too many cells", `A-1,1000${",".repeat(MAX_COLUMNS)}`],
  ])("a huge row of %s is refused by its number", async (_, row) => {
    const message = expect.stringMatching(/^Row 2 has more than/);
    await expect(read(`sku,price\n${row}\n`)).rejects.toMatchObject({ status: 413, message });
  });

  test("too many rows or bytes are refused, compressed or not", async () => {
    await expect(read(`sku,price\n${"A,1\n".repeat(MAX_ROWS + 1)}`)).rejects.toMatchObject({ status: 413 });
    await expect(read(gzipSync(Buffer.alloc(MAX_FILE_BYTES + 1), { level: 1 }))).rejects.toMatchObject({ status: 413 });
  });
});

describe("Merchant feeds", () => {
  const rss = (items: string) => `<rss xmlns:g="http://base.google.com/ns/1.0"><channel>${items}</channel></rss>`;

  test("the shop's own feed is read, with its sales", async () => {
    const [readAt, saleEndsAt] = [new Date("2099-01-01T03:00Z"), new Date("2099-01-05T17:00Z")];
    const item = { id: 1, name: "Nón <lá>", description: "", category: "Hats", picture: "/a", inStock: true, readAt };
    const ungrouped = { nameEn: "", groupId: null, slug: null, optionNames: [], options: [], morePictures: [] };
    const items = [
      { ...item, sku: "A&1", listPrice: 9000, price: 7000, saleEndsAt },
      { ...item, sku: "A-2", listPrice: 5000, price: 5000, saleEndsAt: null },
    ].map((one) => feedItem({ ...one, ...ungrouped }, "https://shop.example", "en"));
    const { entries, unused } = await read(XML_DECLARATION + rss(items.join("")));
    expect(entries).toMatchObject([
      { row: 1, key: "A&1", price: 9000, sale: { price: 7000, startsAt: readAt, endsAt: saleEndsAt } },
      { row: 2, key: "A-2", price: 5000, sale: null },
    ]);
    expect(unused).toContain("availability");
  });

  test("an Atom entry's own id and the price of delivery are not the product's", async () => {
    const { entries } = await read(`<feed xmlns:g="http://base.google.com/ns/1.0"><id>urn:feed</id><entry>
      <g:id><![CDATA[A-1]]></g:id><id>urn:entry</id><g:price> 45000 VND </g:price>
      <g:shipping><g:price>15000 VND</g:price></g:shipping></entry></feed>`);
    expect(entries).toMatchObject([{ key: "A-1", price: 45_000, sale: undefined }]);
  });

  test.each([
    [rss("<item><g:id>A-1</g:id><g:price>15.00 USD</g:price></item>"), /^Row 1: .* not in VND/],
    [rss("<item><g:id>A-1</g:id><g:price>1000 VND</g:price></item>").slice(0, -16), /cut short/],
    [rss("<item><g:id>A-1</g:id><g:price>1000 VND</g:price></item>").slice(0, -40), /cut short at item 1/],
    ["<!DOCTYPE html><html><body>Sign in</body></html>", /no Merchant feed/],
  ])("refuses %j", async (file, message) => {
    await expect(read(file)).rejects.toMatchObject({ status: 422, message: expect.stringMatching(message) });
  });
});

describe("workbooks", () => {
  const text = (value: string) => `<c t="inlineStr"><is><t>${value}</t></is></c>`;
  const row = (...cells: string[]) => `<row>${cells.join("")}</row>`;
  const table = (...rows: string[]) => row(text("SKU"), text("Price")) + rows.join("");
  const priced = (sku: string, cell: string) => row(text(sku), `<c s="1">${cell}</c>`);

  /** Sheets by name, where “~” hides one. Style 1 has `format`, which is a code or the id of a built-in one. */
  function workbook(sheets: Record<string, string>, format: string | number = "General", before = "") {
    const tabs = Object.keys(sheets).map(
      (name, n) => `<sheet name="${name}" ${name.startsWith("~") ? 'state="hidden"' : ""} r:id="r${n}"/>`,
    );
    const parts = {
      "xl/workbook.xml": `<workbook><sheets>${tabs.join("")}</sheets></workbook>`,
      "xl/_rels/workbook.xml.rels": `<R>${tabs.map((_, n) => `<Relationship Id="r${n}" Target="/xl/${n}.xml"/>`).join("")}</R>`,
      "xl/styles.xml": `<s><numFmt numFmtId="164" formatCode='${format}'/><cellXfs><xf numFmtId="0"/><xf numFmtId="${typeof format === "number" ? format : 164}"/></cellXfs></s>`,
      ...Object.fromEntries(
        Object.values(sheets).map((rows, n) => [
          `xl/${n}.xml`,
          `<worksheet>${before}<sheetData>${rows}</sheetData></worksheet>`,
        ]),
      ),
    };
    return Buffer.from(
      zipSync(Object.fromEntries(Object.entries(parts).map(([path, xml]) => [path, strToU8(xml)])), { level: 1 }),
    );
  }

  test("one saved by LibreOffice, with a title, formulas and date cells", async () => {
    const { entries } = await read(readFileSync(new URL("../fixtures/saved-by-libreoffice.xlsx", import.meta.url)));
    const sale = { price: 139_300, startsAt: new Date("2099-03-02T02:30Z"), endsAt: new Date("2099-03-04T17:00Z") };
    expect(entries).toMatchObject([
      { row: 4, key: "CP-00001", price: 199_000, sale },
      { row: 5, key: "CP-00002", price: 1_250_000, sale: null },
      { row: 6, key: "CP-00003", price: 85_000, sale: null },
    ]);
  });

  test("every visible sheet with a header counts, and the others are listed", async () => {
    const sheets = {
      Notes: row(text("Read me")),
      Cups: table(priced("A-1", "<f>B9*1.1</f><v>45000.000000000007</v>")),
      "~Old": table(priced("A-1", "<v>1</v>")),
      Pots: table(priced("A-2", "<v>2.3E6</v>")),
    };
    const { prices, skipped } = await read(workbook(sheets, "#,##0\\ [$₫-42A]"));
    expect(prices).toEqual(BOTH);
    expect(skipped.map(({ sheet }) => sheet)).toEqual(["Notes", "~Old"]);
  });

  const [MIDNIGHT, WHOLE_DAY] = ["2099-02-02T17:00Z", "2099-02-03T17:00Z"];
  test.each([
    ["n", "72719", 22, MIDNIGHT],
    ["n", "72719", "dd/mm/yyyy hh:mm", MIDNIGHT],
    ["n", "72719", 14, WHOLE_DAY],
    ["d", "2099-02-03T00:00:00", 14, WHOLE_DAY],
    ["d", "2099-02-03T00:00:00.000Z", "dd/mm/yyyy", WHOLE_DAY],
    ["d", "2099-02-03", 22, MIDNIGHT],
    ["d", "2099-02-03T18:30:00Z", 22, "2099-02-03T11:30Z"],
  ])("a sale ends when its cell shows: type %s, %s in format %s", async (type, value, format, end) => {
    const cells = row(text("A-1"), "<c><v>7000</v></c>", `<c s="1" t="${type}"><v>${value}</v></c>`);
    const file = workbook({ S: row(text("SKU"), text("Sale price"), text("Sale ends")) + cells }, format);
    expect((await read(file)).entries[0]?.sale?.endsAt).toEqual(new Date(end));
  });

  test("a huge cell is refused", async () => {
    const file = workbook({ S: table(row(text("A-1"), text("9".repeat(40e6)))) });
    await expect(read(file)).rejects.toMatchObject({ status: 413, message: expect.stringContaining("a value of") });
  });

  test("a numeric SKU keeps the zeros that it shows", async () => {
    const file = workbook({ S: table(row('<c s="1"><v>42</v></c>', "<c><v>9000</v></c>")) }, "00000");
    expect((await read(file)).prices).toEqual([["00042", 9000]]);
  });

  test.each([
    ["<v>199.125</v>", "General", /fraction/],
    ["<v>199</v>", "0.000", /199 shown as 0.000/],
    ["<v>85</v>", '0"k"', /85 shown as/],
    ["<v>15</v>", '"$"#,##0.00', /not in VND/],
    ["<v>2</v>", "0%", /200%/],
    ["<v>46448</v>", "dd/mm/yyyy", /2027-03-02/],
    ["<f>B9*2</f>", "General", /=B9\*2/],
  ])("refuses the price %s in format %s", async (cell, format, cause) => {
    const refusal = read(workbook({ S: table(priced("A-1", cell)) }, format));
    await expect(refusal).rejects.toThrow(/^Row 2 of sheet “S”/);
    await expect(refusal).rejects.toThrow(cause);
  });

  test("a huge sheet is refused by its stated extent, and a stray cell is not", async () => {
    const extent = '<dimension ref="A1:B600000"/>';
    await expect(read(workbook({ S: " ".repeat(40e6) }, "0", extent))).rejects.toMatchObject({ status: 413 });
    expect((await read(workbook({ S: table(priced("A-1", "<v>5</v>")) }, "0", extent))).prices).toEqual([["A-1", 5]]);
  });

  test("a part that unpacks past the limit is refused unread", async () => {
    const file = workbook({ S: table() });
    // The last entry of the zip's directory is the sheet. Its unpacked size is at byte 24.
    file.writeUInt32LE(2 ** 31, file.lastIndexOf("PK\x01\x02") + 24);
    await expect(read(file)).rejects.toMatchObject({ status: 413 });
  });
});

describe("exports", () => {
  const write = (format: Format, rows: ExportRow[]) => buffer(writePriceFile(format, slices(rows), ZONE));
  const pieces = [..."=+-@'\";,\t\n 01E.aĐ<&🏮", "_x000A_", '="7"'];
  const awkward = fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 6 }).map((parts) => parts.join(""));
  const second = (min: number) => fc.integer({ min, max: min + 1e8 }).map((seconds) => new Date(seconds * 1000));
  const price = fc.integer({ min: 1, max: MAX_PRICE });
  const sale = fc.oneof(
    fc.constant({ salePrice: null, startsAt: null, endsAt: null }),
    fc.record({ salePrice: price, startsAt: second(1.8e9), endsAt: fc.oneof(second(2e9), fc.constant(OPEN_END)) }),
  );
  const product = fc.record({ sku: awkward.filter((sku) => sku.trim() !== ""), name: awkward, price });
  const rows = fc.array(
    fc.tuple(product, sale).map(([one, other]) => ({ ...one, ...other })),
    { maxLength: 20 },
  );

  test.each(["csv", "tsv", "xlsx"] as const)("%s reads back as it was written", async (format) => {
    await fc.assert(
      fc.asyncProperty(rows, async (written) => {
        const { entries } = await read(await write(format, written));
        expect(entries.map(({ key, price, sale }) => [key, price, sale])).toEqual(
          written.map(({ sku, price, salePrice, startsAt, endsAt }) => [
            sku,
            price,
            salePrice && { price: salePrice, startsAt, endsAt },
          ]),
        );
      }),
      { seed: 3, numRuns: 150 },
    );
  });

  // The shop exported these. LibreOffice, set to Vietnamese, opened them, had two rows typed into, and saved them.
  test.each(["csv", "xlsx"])("an export edited in a Vietnamese LibreOffice and saved as %s", async (format) => {
    const file = readFileSync(new URL(`../fixtures/export-edited-in-libreoffice-vi.${format}`, import.meta.url));
    const { entries, skipped } = await read(file);
    const sale = { price: 990_000, startsAt: new Date("2099-03-02T02:30Z"), endsAt: new Date("2099-03-04T17:00Z") };
    expect(entries).toMatchObject([
      { key: "CP-00001", price: 1_199_000, sale: null, baseline: { price: 199_000 } },
      { key: "CP-00002", price: 1_250_000, sale, baseline: { price: 1_250_000, sale } },
      { key: "007", price: 85_000, sale: { price: 79_000, endsAt: new Date("2099-03-25T17:00Z") } },
    ]);
    expect(skipped).toEqual([]);
  });

  test("no CSV cell can run as a formula, or lose its zeros", async () => {
    const blank = { price: 5, salePrice: null, startsAt: null, endsAt: null };
    const file = await write("csv", [
      { sku: "007", name: "=1+1", ...blank },
      { sku: "@A", name: "Nón;+2", ...blank },
    ]);
    expect(file.toString().replace(/was_\w+/g, "was")).toBe(
      "\uFEFFSKU,Name,Price,Sale price,Sale starts,Sale ends,As exported (do not edit)\r\n'007,'=1+1,5,,,,was\r\n'@A,Nón;'+2,5,,,,was\r\n",
    );
  });
});
