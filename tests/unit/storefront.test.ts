import { runInNewContext } from "node:vm";
import fc from "fast-check";
import { expect, test } from "vitest";
import { call, scriptJson } from "@/components/browser/inline";
import { translateUrl } from "@/components/frame/translate-url";
import { isContradicted, type ListingClaims } from "@/components/storefront/listing-claims";
import { listingUrl } from "@/components/storefront/listing-url";
import { pagesToOffer } from "@/components/storefront/pager";
import { parseListingQuery } from "@/lib/catalog/listing-query";
import { formatDateTime, formatNumber, LANGUAGE_TAGS } from "@/lib/platform/i18n/format";
import { LOCALES } from "@/lib/platform/i18n/locale";
import { PRICES } from "@/lib/platform/i18n/prices";
import { formatMoney, MAX_PRICE } from "@/lib/pricing/money";
import { priceLines } from "@/lib/pricing/price-lines";
import type { Price } from "@/lib/pricing/prices";

const seed = 1;

test("JSON in a script keeps its value and holds no markup", () => {
  const text = fc.string({ unit: fc.constantFrom("</script>", "<!--", "\\", '"', "\u2028", "đ") });
  fc.assert(
    fc.property(text, (value) => {
      expect(scriptJson(value)).not.toContain("<");
      expect(JSON.parse(scriptJson(value))).toBe(value);
    }),
    { seed },
  );
});

test.for(LOCALES)("the browser's copy of a price tag writes money as the server does in %s", (locale) => {
  const linesOf = runInNewContext(call(priceLines, PRICES[locale], LANGUAGE_TAGS[locale]).source);
  fc.assert(
    fc.property(fc.bigInt(1n, BigInt(MAX_PRICE)).map(Number), (price) => {
      const lines = linesOf({ price, listPrice: price, currency: "VND", stock: 1, saleEndsAt: null }, false);
      expect(lines).toEqual([["b", "", formatMoney(price, locale)]]);
    }),
    { seed },
  );
});

const offer: Price = { id: 1, price: 100, listPrice: 200, currency: "VND", stock: 1, saleEndsAt: null };

test.for([true, false])("a sold-out product says so beside an unconfirmed price (detailed: %s)", (detailed) => {
  const lines = priceLines(PRICES.en, "en")({ ...offer, stock: 0, unconfirmed: true }, detailed);
  expect(lines.slice(-2).map(([, , text]) => text)).toEqual(["Sold out", "Price unconfirmed"]);
});

test.for<[Partial<ListingClaims>, Partial<Price> | null, boolean]>([
  [{}, { price: 200, stock: 0 }, false],
  [{}, null, true],
  [{ onSale: true }, { price: 199 }, false],
  [{ onSale: true }, { price: 200 }, true],
  [{ onSale: true }, { price: 200, unconfirmed: true }, false],
  [{ inStock: true }, {}, false],
  [{ inStock: true }, { stock: 0 }, true],
  [{ band: [100, 150] }, { price: 149 }, false],
  [{ band: [100, 150] }, { price: 150 }, true],
  [{ band: [100, 150] }, { price: 99 }, true],
  [{ priceOrder: 1 }, {}, false],
  [{ priceOrder: 1 }, { price: 99 }, true],
  [{ priceOrder: -1 }, { price: 99 }, false],
  [{ priceOrder: -1 }, { price: 101 }, true],
])("a listing that claims %j, when its second product becomes %j, is contradicted: %s", ([claims, change, wrong]) => {
  const plain = {
    ids: [1, 2],
    total: 2,
    onSale: false,
    inStock: false,
    band: null,
    priceOrder: 0 as const,
    validUntil: null,
  };
  const prices = change ? [offer, { ...offer, id: 2, ...change }] : [offer];
  expect(isContradicted({ ...plain, ...claims }, prices)).toBe(wrong);
});

test("a listing's URL reads back as the same query", () => {
  const query = fc.record({
    sort: fc.constantFrom(null, "name", "price-desc"),
    band: fc.constantFrom(null, "over-2m"),
    sale: fc.boolean(),
    stock: fc.boolean(),
    page: fc.integer({ min: 1, max: 3 }),
  });
  fc.assert(
    fc.property(query, fc.string(), (asked, q) => {
      const { searchParams } = new URL(listingUrl({ route: "search", locale: "vi", q }, asked), "http://shop.test");
      expect([parseListingQuery(searchParams), searchParams.get("q") ?? ""]).toEqual([{ ...asked }, q]);
    }),
    { seed },
  );
});

test("the pager offers the ends and the neighbours, once each", () => {
  expect(pagesToOffer(1, 2)).toEqual([1, 2]);
  expect(pagesToOffer(7, 50)).toEqual([1, 6, 7, 8, 50]);
  expect(pagesToOffer(50, 50)).toEqual([1, 49, 50]);
});

test("the language switch keeps the page and its query", () => {
  expect(translateUrl("/search?q=tr%C3%A0&page=2", "vi")).toBe("/tim-kiem?q=tr%C3%A0&page=2");
  expect(translateUrl("/don-hang/abc", "en")).toBe("/orders/abc");
  expect(translateUrl("/inspect?path=/", "vi")).toBe("/vi");
});

test("numbers and times are local", () => {
  expect(LOCALES.map((locale) => formatNumber(48_000, locale))).toEqual(["48,000", "48.000"]);
  expect(formatDateTime("2027-01-02T17:00:00Z", "en", "Asia/Ho_Chi_Minh")).toBe("3 Jan 2027, 00:00 GMT+7");
});
