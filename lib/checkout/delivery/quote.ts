// The checkout form runs this file in the browser too, so the total that it shows is the one that checkout will ask for.
import { shareOf } from "@/lib/pricing/money";

export interface Method {
  name: string;
  charge: number;
  /** Goods worth this much or more go free. A discount does not count, so a code never raises a total. */
  freeFrom: number | null;
}

export interface Zone {
  name: string;
  /** With none, it takes every country that no other zone has. */
  countries: string[];
  methods: Method[];
  /** In millionths: 8.875% is 88750. */
  taxRate: number;
  /** Whether prices and charges already hold the tax. */
  taxIncluded: boolean;
  needsPostcode: boolean;
  needsEmail: boolean;
}

/** What a cart's code gives. */
export interface Saving {
  /** What comes off the goods. */
  discount: number;
  discountCode: string;
  freeShipping: boolean;
}

export const NO_SAVING: Saving = { discount: 0, discountCode: "", freeShipping: false };

/** What an order costs beside its lines, under the names of its columns. */
export interface Quote extends Omit<Saving, "freeShipping"> {
  shippingMethod: string;
  shipping: number;
  tax: number;
  taxRate: number;
  taxIncluded: boolean;
  total: number;
}

/** A `taxRate` of 1%. */
export const PERCENT = 10_000;

export function zoneOf(zones: Zone[], country: string): Zone | undefined {
  return (
    zones.find(({ countries }) => countries.includes(country)) ?? zones.find(({ countries }) => countries.length === 0)
  );
}

/** The quote for goods alone, with no delivery and no tax. */
export function goodsQuote(subtotal: number, { discount, discountCode }: Saving): Quote {
  const total = subtotal - discount;
  return { discount, discountCode, shippingMethod: "", shipping: 0, tax: 0, taxRate: 0, taxIncluded: true, total };
}

/** A quote for each of the zone's methods. Tax is on discounted goods and delivery together, and is rounded once, half up. */
export function quotesFor(zone: Zone | undefined, subtotal: number, saving = NO_SAVING): Quote[] {
  const goods = goodsQuote(subtotal, saving);
  if (!zone) return [goods];
  const { methods, taxRate, taxIncluded } = zone;
  return methods.map(({ name, charge, freeFrom }) => {
    const shipping = saving.freeShipping || subtotal >= (freeFrom ?? Infinity) ? 0 : charge;
    const taxed = goods.total + shipping;
    const tax = shareOf(taxed, taxRate, 100 * PERCENT + (taxIncluded ? taxRate : 0));
    const total = taxIncluded ? taxed : taxed + tax;
    return { ...goods, shippingMethod: name, shipping, tax, taxRate, taxIncluded, total };
  });
}

/** The first method is the default. */
export function chosenQuote(quotes: Quote[], shippingMethod: string | undefined): Quote {
  return quotes.find((quote) => quote.shippingMethod === shippingMethod) ?? (quotes[0] as Quote);
}

export interface Goods {
  subtotal: number;
  saving?: Saving;
}

export interface Choice {
  country: string;
  shippingMethod: string;
}

/** What a form shows for a choice. A method of another zone gives way to this zone's first. */
export function resolveChoice(
  zones: Zone[],
  { subtotal, saving }: Goods,
  { country, shippingMethod }: Choice,
): { zone: Zone | undefined; quotes: Quote[]; quote: Quote } {
  const zone = country ? zoneOf(zones, country) : undefined;
  const quotes = quotesFor(zone, subtotal, saving);
  return { zone, quotes, quote: chosenQuote(quotes, shippingMethod) };
}
