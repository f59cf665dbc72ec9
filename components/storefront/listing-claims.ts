import type { Price } from "@/lib/pricing/prices";

/** What a copy of a listing says about its products. It holds no price and no stock, and live prices can refute it. */
export interface ListingClaims {
  /** The cards' price tags, in order. */
  ids: (number | string)[];
  total: number;
  onSale: boolean;
  inStock: boolean;
  band: [from: number, below: number] | null;
  /** 1 if the prices rise along the page, −1 if they fall, and 0 if the order is another. */
  priceOrder: 1 | -1 | 0;
  /** When a sale next starts or ends, in epoch milliseconds, if that can change the listing. */
  validUntil: number | null;
}

/** Whether the prices show that the listing is out of date. Unconfirmed prices may be older than it, so they never do. */
export function isContradicted({ ids, onSale, inStock, band, priceOrder }: ListingClaims, prices: Price[]): boolean {
  if (prices.some(({ unconfirmed }) => unconfirmed)) return false;
  if (prices.length < ids.length) return true;
  return prices.some(
    ({ price, listPrice, stock }, index) =>
      (onSale && price >= listPrice) ||
      (inStock && stock === 0) ||
      (band && (price < band[0] || price >= band[1])) ||
      (price - (prices[index - 1]?.price ?? price)) * priceOrder < 0,
  );
}

/** Whether a product that the page does not show can join it by a change of price or stock. No shown price tells of that. */
export function canGainProducts({ onSale, inStock, band, priceOrder }: ListingClaims): boolean {
  return onSale || inStock || band !== null || priceOrder !== 0;
}
