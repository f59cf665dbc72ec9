import { afterEach, expect, test, vi } from "vitest";
import { fromStripeAmount, isChargeable, toStripeAmount } from "@/lib/checkout/payments/amounts";
import { type Currency, currency } from "@/lib/pricing/currency";

afterEach(() => void vi.unstubAllEnvs());

function currencyOf(code: string): Currency {
  vi.stubEnv("SHOP_CURRENCY", code);
  return currency();
}

test.each([
  ["VND", 199_000, 199_000],
  ["JPY", 500, 500],
  ["USD", 1999, 1999],
  ["HUF", 17_550, 17_550],
  ["ISK", 5, 500],
  ["UGX", 5, 500],
  ["MGA", 50_000, 500],
  ["MGA", 50_020, null],
  ["KWD", 5120, 5120],
  ["KWD", 5124, null],
])("%s: %i minor units are %s to Stripe", (code, amount, expected) => {
  expect(toStripeAmount(amount, currencyOf(code))).toBe(expected);
});

test("in every currency, an amount reaches Stripe whole and comes back the same, or is refused", () => {
  for (const code of Intl.supportedValuesOf("currency")) {
    const unit = currencyOf(code);
    for (const amount of [1, 7, 10, 99, 100, 1000, 123_450, 123_457, 9_999_999_000]) {
      const sent = toStripeAmount(amount, unit);
      if (sent === null) expect(amount % 1000, code).not.toBe(0);
      else expect([Number.isInteger(sent), fromStripeAmount(sent, unit)], code).toEqual([true, amount]);
    }
  }
});

test.each([
  ["USD", 50],
  ["GBP", 30],
  ["JPY", 50],
  ["HUF", 17_500],
  ["VND", 15_000],
])("%s can be charged from %i", (code, least) => {
  expect([least - 1, least].map((total) => isChargeable(total, currencyOf(code)))).toEqual([false, true]);
});
