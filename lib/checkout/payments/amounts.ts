import type { Currency } from "@/lib/pricing/currency";

// The tables follow https://docs.stripe.com/currencies. ISK and UGX have no minor unit, yet Stripe wants two decimals.
const ZERO_DECIMAL = "BIF CLP DJF GNF JPY KMF KRW MGA PYG RWF VND VUV XAF XOF XPF".split(" ");
const THREE_DECIMAL = "BHD JOD KWD OMR TND".split(" ");

/** In Stripe's units, where it is not 50. Stripe pays out no đồng, so that minimum is a little over 50 US cents. */
const MINIMUMS: Record<string, number> = {
  AED: 200,
  CZK: 1500,
  DKK: 250,
  GBP: 30,
  HKD: 400,
  HUF: 17_500,
  MXN: 1000,
  MYR: 200,
  NOK: 300,
  PLN: 200,
  RON: 200,
  SEK: 300,
  THB: 1000,
  VND: 15_000,
};

function stripeDecimals(code: string): number {
  return ZERO_DECIMAL.includes(code) ? 0 : THREE_DECIMAL.includes(code) ? 3 : 2;
}

function shift(amount: number, places: number): number {
  return places < 0 ? amount / 10 ** -places : amount * 10 ** places;
}

/** Stripe moves only multiples of this many of the shop's minor units. */
export function stripeStep({ code, decimals }: Currency): number {
  return Math.max(1, shift(THREE_DECIMAL.includes(code) ? 10 : 1, decimals - stripeDecimals(code)));
}

/** An amount of the shop's in Stripe's units, or null if Stripe cannot move exactly that much. It never rounds. */
export function toStripeAmount(amount: number, currency: Currency): number | null {
  return amount % stripeStep(currency) === 0 ? shift(amount, stripeDecimals(currency.code) - currency.decimals) : null;
}

export function fromStripeAmount(amount: number, { code, decimals }: Currency): number {
  return Math.round(shift(amount, decimals - stripeDecimals(code)));
}

export function isChargeable(total: number, currency: Currency): boolean {
  return (toStripeAmount(total, currency) ?? 0) >= (MINIMUMS[currency.code] ?? 50);
}
