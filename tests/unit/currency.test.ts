import { runInNewContext } from "node:vm";
import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { call } from "@/components/browser/inline";
import { bandLabel, priceBands } from "@/lib/catalog/bands";
import { LANGUAGE_TAGS } from "@/lib/platform/i18n/format";
import { LOCALES } from "@/lib/platform/i18n/locale";
import { PRICES } from "@/lib/platform/i18n/prices";
import { readSettings } from "@/lib/platform/settings";
import { readPriceFile } from "@/lib/price-jobs/files/read";
import { writePriceFile } from "@/lib/price-jobs/files/write";
import { currency, scaleFromDong } from "@/lib/pricing/currency";
import { formatMoney, MAX_PRICE, toDecimal } from "@/lib/pricing/money";
import { priceLines } from "@/lib/pricing/price-lines";
import { readAmount } from "@/lib/spreadsheets/amount";
import { Report } from "@/lib/spreadsheets/report";

const sellIn = (code: string) => vi.stubEnv("SHOP_CURRENCY", code);
afterEach(() => void vi.unstubAllEnvs());

const CODES = ["VND", "JPY", "USD", "EUR", "SEK", "IDR", "KWD"];
const amounts = fc.oneof(fc.integer({ min: 1, max: 20_000 }), fc.bigInt(1n, BigInt(MAX_PRICE)).map(Number));
const seed = 15;

test.for(CODES)("an amount in %s is read back exactly, as a form holds it and as a page shows it", (code) => {
  sellIn(code);
  fc.assert(
    fc.property(amounts, (amount) => {
      expect(readAmount(toDecimal(amount))).toBe(amount);
      expect(readAmount(formatMoney(amount, "en"))).toBe(amount);
    }),
    { seed },
  );
});

test.for(CODES)("the browser writes a price in %s as the server does", (code) => {
  sellIn(code);
  for (const locale of LOCALES) {
    const linesOf = runInNewContext(call(priceLines, PRICES[locale], LANGUAGE_TAGS[locale]).source);
    const offer = { currency: code, decimals: currency().decimals, stock: 1 };
    fc.assert(
      fc.property(amounts, (price) => {
        expect(linesOf({ ...offer, price, listPrice: price }, false)[0][2]).toBe(formatMoney(price, locale));
      }),
      { seed },
    );
  }
});

test.for<[string, string, number]>([
  ["USD", "19.99", 1999],
  ["USD", "20", 2000],
  ["USD", "19.9", 1990],
  ["USD", "US$ 1,299.00", 129_900],
  ["USD", "1,299,000 usd", 129_900_000],
  ["USD", "19.9900", 1999],
  ["EUR", "1.299,50 €", 129_950],
  ["EUR", "€ 5,-", 500],
  ["CAD", "CA$5", 500],
  ["JPY", "¥1,299", 1299],
  ["KWD", "1.299", 1299],
  ["KWD", "1.5", 1500],
])("in %s, %s is %d minor units", ([code, text, amount]) => {
  sellIn(code);
  expect(readAmount(text)).toBe(amount);
});

test.for([
  ["USD", "1.299", "is ambiguous"],
  ["USD", "1,299", "is ambiguous"],
  ["KWD", "1,299", "is ambiguous"],
  ["USD", "0.125", "more than the 2 decimals of USD"],
  ["JPY", "19.99", "JPY has no fractions"],
  ["USD", "€19.99", "is not in USD"],
  ["USD", "CA$19.99", "is not in USD"],
  ["USD", "199.000 ₫", "is not in USD"],
  ["EUR", "19.99 USD", "is not in EUR"],
  ["USD", "-$5", "is negative"],
  ["USD", "100000001", "is above the highest price"],
  ["USD", "five", "write it like 19.99 or $19.99"],
] as const)("in %s, %s is refused: %s", ([code, text, reason]) => {
  sellIn(code);
  expect(() => readAmount(text)).toThrow(expect.objectContaining({ reason: expect.stringContaining(reason) }));
});

async function pricesIn(file: Buffer) {
  const report = new Report();
  const entries = await readPriceFile(file, "UTC", report);
  return { prices: entries.map(({ price }) => price), faults: report.faults };
}

test.for(["USD", "KWD", "JPY"])("an export in %s reads back as the same prices, in every format", async (code) => {
  sellIn(code);
  const prices = [1, 1299, 1990, 1999, 2000, ...fc.sample(amounts, { seed, numRuns: 200 })];
  async function* rows() {
    yield prices.map((price, n) => ({ sku: `S${n}`, name: "", price, salePrice: null, startsAt: null, endsAt: null }));
  }
  for (const format of ["csv", "tsv", "xlsx"] as const) {
    const chunks: Uint8Array[] = [];
    for await (const chunk of writePriceFile(format, rows(), "UTC")) chunks.push(chunk);
    expect((await pricesIn(Buffer.concat(chunks))).prices).toEqual(prices);
  }
});

test("a heading or a column may name the shop's currency, and no other", async () => {
  sellIn("USD");
  for (const file of ["SKU,Price ($)\nA,19.99", "SKU,Price USD\nA,19.99", "SKU,Price,Currency\nA,19.99,USD"]) {
    expect((await pricesIn(Buffer.from(file))).prices).toEqual([1999]);
  }
  for (const file of ["SKU,Price (VND)\nA,20", "SKU,Price,Currency\nA,20,EUR"]) {
    expect(JSON.stringify(await pricesIn(Buffer.from(file)).catch(String))).toMatch(/not (in )?USD/);
  }
});

test.for([
  ["VND", "under-50k 50k-200k 200k-500k 500k-2m over-2m", "Under 50k|50k–200k|200k–500k|500k–2m|Over 2m"],
  ["USD", "under-5 5-20 20-50 50-200 over-200", "Under $5|$5–$20|$20–$50|$50–$200|Over $200"],
  ["JPY", "under-500 500-2k 2k-5k 5k-20k over-20k", "Under ¥500|¥500–¥2,000|¥2,000–¥5,000|¥5,000–¥20,000|Over ¥20,000"],
] as const)("the price bands suit %s", ([code, names, labels]) => {
  sellIn(code);
  expect(Object.keys(priceBands()).join(" ")).toBe(names);
  expect(Object.values(priceBands()).map((range) => bandLabel(range, "en"))).toEqual(labels.split("|"));
});

test("a sample sale stays below its list price in every currency", () => {
  for (const code of Intl.supportedValuesOf("currency")) {
    sellIn(code);
    expect(scaleFromDong(4000), code).toBeLessThan(scaleFromDong(5000));
  }
});

test("SHOP_CURRENCY must be a currency", () => {
  expect(readSettings({ SHOP_CURRENCY: "usd" }).SHOP_CURRENCY).toBe("USD");
  expect(() => readSettings({ SHOP_CURRENCY: "DOLLAR" })).toThrow("SHOP_CURRENCY must be an ISO 4217 code");
});
