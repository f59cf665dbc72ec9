import fc from "fast-check";
import { expect, test } from "vitest";
import { MAX_PRICE } from "@/lib/pricing/money";
import { readAmount } from "@/lib/spreadsheets/amount";
import { dateReader } from "@/lib/spreadsheets/dates";
import { Unreadable } from "@/lib/spreadsheets/report";

function reasonOf(read: () => unknown) {
  try {
    return `read as ${read()}`;
  } catch (error) {
    if (error instanceof Unreadable) return error.reason;
    throw error;
  }
}

test.each([
  ["199.000 ₫", 199_000],
  ["₫199,000", 199_000],
  ["1.250.000,00", 1_250_000],
  ["199000.000", 199_000],
  ["85.000đ", 85_000],
  ["85.000 VNĐ", 85_000],
  ["85 000 đồng".normalize("NFD"), 85_000],
  ["１９９０００", 199_000],
  ["85k", 85_000],
  ["85,5 nghìn", 85_500],
  ["1.1tr", 1_100_000],
  ["1tr250", 1_250_000],
  ["1tr2", 1_200_000],
  ["1.99000E+05", 199_000],
  ["1.9900000E+05", 199_000],
  ["1.99000E+02", 199],
])("%s is %i", (text, amount) => {
  expect(readAmount(text)).toBe(amount);
});

test.each([
  ["19,99", /fraction/],
  ["0.500", /fraction/],
  ["1.250.000,50", /fraction/],
  ["1,2345k", /fraction/],
  ["15.00 USD", /not in VND/],
  ["$15", /not in VND/],
  ["15 €", /not in VND/],
  ["-5000", /negative/],
  ["(5,000)", /negative/],
  ["1.250k", /ambiguous/],
  ["1.23E+06", /lost digits/],
  ["1.990005E+05", /fraction/],
  ["1tr50", /not an amount/],
  ["1.25.000", /not an amount/],
  ["100-200", /not an amount/],
  ["20%", /not an amount/],
  ["#N/A", /not an amount/],
  ["99999999999999999999", /highest price/],
])("%s is refused", (text, cause) => {
  expect(reasonOf(() => readAmount(text))).toMatch(cause);
});

const amounts = fc.integer({ min: 1, max: MAX_PRICE });
const locales = fc.constantFrom("vi", "en", "de", "fr", "de-CH");

test("an amount reads back from any locale's spelling", () => {
  const styles = fc.record({
    style: fc.constantFrom("currency" as const, "decimal" as const),
    currencyDisplay: fc.constantFrom("symbol" as const, "code" as const),
    minimumFractionDigits: fc.constantFrom(0, 2),
    useGrouping: fc.boolean(),
  });
  fc.assert(
    fc.property(amounts, locales, styles, (amount, locale, style) => {
      expect(readAmount(amount.toLocaleString(locale, { currency: "VND", ...style }))).toBe(amount);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test("cents are never rounded away", () => {
  fc.assert(
    fc.property(amounts, locales, fc.integer({ min: 1, max: 99 }), (amount, locale, cents) => {
      const text = (amount + cents / 100).toLocaleString(locale, { maximumFractionDigits: 2 });
      expect(reasonOf(() => readAmount(text))).toMatch(/fraction/);
    }),
    { seed: 2, numRuns: 500 },
  );
});

const ZONE = "Asia/Ho_Chi_Minh";

test.each([
  ["2027-03-02", "start", "2027-03-01T17:00:00.000Z"],
  ["2027-03-02", "end", "2027-03-02T17:00:00.000Z"],
  ["2027-03-02 0:00:00", "end", "2027-03-01T17:00:00.000Z"],
  ["2027-03-02T13:00-0800", "start", "2027-03-02T21:00:00.000Z"],
  ["25/03/2027 18h30", "start", "2027-03-25T11:30:00.000Z"],
  ["3/25/27 12:15 AM", "start", "2027-03-24T17:15:00.000Z"],
  ["2 Mar 2027", "start", "2027-03-01T17:00:00.000Z"],
  ["March 2, 2027, 6:00 PM", "start", "2027-03-02T11:00:00.000Z"],
] as const)("%s as a sale's %s is %s", (text, edge, moment) => {
  expect(dateReader([], ZONE)(text, edge).toISOString()).toBe(moment);
});

test("the order of day and month comes from the file, and is never guessed", () => {
  const read = (others: string[]) => dateReader(others, "UTC")("01/02/2027", "start").toISOString();
  expect(read(["25/02/2027"])).toMatch(/^2027-02-01/);
  expect(read(["02/25/2027"])).toMatch(/^2027-01-02/);
  expect(reasonOf(() => read([]))).toMatch(/ambiguous/);
  expect(reasonOf(() => read(["25/02/2027", "02/25/2027"]))).toMatch(/ambiguous/);
});

test("a day or a time that does not exist is refused", () => {
  expect(reasonOf(() => dateReader([], ZONE)("2027-02-30", "start"))).toMatch(/not a date/);
  expect(reasonOf(() => dateReader([], "Europe/Paris")("2027-03-28 02:30", "start"))).toMatch(/clock change/);
});
