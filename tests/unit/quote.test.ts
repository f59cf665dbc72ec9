import fc from "fast-check";
import { expect, test } from "vitest";
import { COUNTRIES, countryName } from "@/lib/checkout/delivery/countries";
import { checkDestination, initialChoice } from "@/lib/checkout/delivery/destination";
import { totalParts } from "@/lib/checkout/delivery/parts";
import { chosenQuote, NO_SAVING, quotesFor, type Zone } from "@/lib/checkout/delivery/quote";
import { allot } from "@/lib/checkout/discounts/allot";
import { delivery } from "@/lib/checkout/orders/delivery";
import { MAX_PRICE } from "@/lib/pricing/money";

const zone = (fields: Partial<Zone>): Zone => ({
  name: "Home",
  countries: ["US"],
  methods: [{ name: "Post", charge: 0, freeFrom: null }],
  taxRate: 0,
  taxIncluded: true,
  needsEmail: false,
  needsPostcode: false,
  ...fields,
});
const quoteOf = (fields: Partial<Zone>, subtotal: number, saving = NO_SAVING) =>
  chosenQuote(quotesFor(zone(fields), subtotal, saving), undefined);
const ADDRESS = { name: "A", phone: "0912345678", address: "B" };

test("lines, discount, delivery and tax add up to the total, and the tax is within half a unit of its rate", () => {
  const amount = fc.oneof(fc.nat(3000), fc.bigInt(0n, BigInt(MAX_PRICE)).map(Number));
  const lines = fc.array(fc.tuple(amount, fc.integer({ min: 1, max: 999 })), { maxLength: 200, size: "max" });
  const method = fc.record({ name: fc.constant("Post"), charge: amount, freeFrom: fc.option(amount) });
  const zones = fc.record({ methods: fc.tuple(method), taxRate: fc.nat(1_000_000), taxIncluded: fc.boolean() });
  const terms = fc.record({
    percent: fc.option(
      fc.integer({ min: 1, max: 10_000 }).map((n) => n / 100),
      { freq: 2 },
    ),
    amount: fc.option(amount),
    categoryIds: fc.option(fc.constant([0]), { freq: 2 }),
  });
  fc.assert(
    fc.property(lines, zones, terms, (pairs, fields, terms) => {
      const { taxRate, taxIncluded } = fields;
      const lines = pairs.map(([price, quantity], at) => ({ price, quantity, categoryId: at % 2 }));
      const sum = (values: number[]) => values.reduce((all, value) => all + BigInt(value), 0n);
      const values = lines.map(({ price, quantity }) => price * quantity);
      const covered = values.map((value, at) => (terms.categoryIds && at % 2 ? 0 : value));
      const shares = allot(terms, lines);
      const [subtotal, discount] = [sum(values), sum(shares)];
      expect(shares.every((share, at) => share >= 0 && share <= covered[at])).toBe(true);
      if (terms.percent)
        expect(Math.abs(Number(discount) - (Number(sum(covered)) * terms.percent) / 100)).toBeLessThan(1);
      else expect(Number(discount)).toBe(Math.min(terms.amount ?? 0, Number(sum(covered))));

      const goods = subtotal - discount;
      const saving = { ...NO_SAVING, discount: Number(discount), discountCode: discount ? "X" : "" };
      const quote = quoteOf(fields, Number(subtotal), saving);
      expect(quote.total).toBeLessThanOrEqual(quoteOf(fields, Number(subtotal)).total);
      const [shipping, tax, total] = [BigInt(quote.shipping), BigInt(quote.tax), BigInt(quote.total)];
      expect(goods + shipping + (taxIncluded ? 0n : tax)).toBe(total);
      const whole = BigInt(1_000_000 + (taxIncluded ? taxRate : 0));
      const miss = 2n * (tax * whole - (goods + shipping) * BigInt(taxRate));
      expect(miss > -whole && miss <= whole).toBe(true);

      const shown = totalParts(quote, "en").map(([, text]) => BigInt(text.replace(/\D/g, "")));
      expect(shown).toEqual([subtotal, ...(discount ? [discount] : []), shipping, ...(taxRate ? [tax] : [])]);
    }),
    { seed: 16 },
  );
});

test("delivery is free from its amount on, and is taxed with the goods", () => {
  const methods = [{ name: "Post", charge: 500, freeFrom: 5000 }];
  const added = { methods, taxRate: 88_750, taxIncluded: false };
  expect(quoteOf(added, 4999)).toMatchObject({ shipping: 500, tax: 488, total: 5987 });
  expect(quoteOf(added, 5000)).toMatchObject({ shipping: 0, tax: 444, total: 5444 });
  expect(quoteOf({ methods, taxRate: 200_000 }, 700)).toMatchObject({ shipping: 500, tax: 200, total: 1200 });
});

test("a discount does not cost a shopper free delivery, and a code for free delivery takes its tax off too", () => {
  const added = { methods: [{ name: "Post", charge: 500, freeFrom: 5000 }], taxRate: 100_000, taxIncluded: false };
  const code = { ...NO_SAVING, discountCode: "X" };
  expect(quoteOf(added, 5000, { ...code, discount: 1000 })).toMatchObject({ shipping: 0, tax: 400, total: 4400 });
  expect(quoteOf(added, 1000, { ...code, freeShipping: true })).toMatchObject({ shipping: 0, tax: 100, total: 1100 });
});

test("an order needs no country until some zone has a charge or a tax", () => {
  expect(checkDestination([zone({ needsPostcode: true })], ADDRESS)).toBeUndefined();
  for (const costly of [{ taxRate: 1 }, { methods: [{ name: "Post", charge: 1, freeFrom: null }] }]) {
    expect(() => checkDestination([zone(costly)], ADDRESS)).toThrow("country: is needed");
  }
});

test("a country belongs to the zone that lists it, or else to the zone that lists none", () => {
  const zones = [zone({ name: "World", countries: [] }), zone({})];
  expect(["US", "FR"].map((country) => checkDestination(zones, { ...ADDRESS, country })?.name)).toEqual([
    "Home",
    "World",
  ]);
  expect(() => checkDestination([zone({})], { ...ADDRESS, country: "FR" })).toThrow("does not deliver to France");
});

test("a saved country that is no longer served is not swapped for another", () => {
  const startsIn = (country?: string) => initialChoice([zone({})], { values: { country }, invalid: [] }).country;
  expect([startsIn(), startsIn("FR")]).toEqual(["US", ""]);
});

test("each country is listed once, and a union or a former code is not", () => {
  expect(COUNTRIES).toEqual(expect.arrayContaining(["VN", "US", "GB", "TW", "XK", "RS"]));
  expect(COUNTRIES.filter((code) => ["UK", "EU", "SU", "YU", "ZZ"].includes(code))).toEqual([]);
  expect(new Set(COUNTRIES.map((code) => countryName(code, "en"))).size).toBe(COUNTRIES.length);
});

test.for(["+44 (0)20 7946 0958", "(212) 555-0100 ext. 12", "+49 30/123456", "０３-１２３４-５６７８", "٠٥٠١٢٣٤٥٦٧"])(
  "%s is a phone number",
  (phone) => {
    expect(delivery.parse({ ...ADDRESS, phone }).phone).toBe(phone);
  },
);
