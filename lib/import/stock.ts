import type { Variant } from "./types";

/** The stock that a file asks for, given the one that the shop has. Undefined leaves that alone. */
export function stockAfter(asked: Variant["stock"], present: number | null | undefined): number | null | undefined {
  if (asked === "some") return present || null;
  return asked === "counted" ? (present ?? 0) : asked;
}

/** Divides one count among variants that shared it, so that no more are sold in all. */
export function divideStock(count: number, variants: Variant[]): void {
  for (const [index, variant] of variants.entries()) {
    variant.stock = Math.floor(count / variants.length) + Number(index < count % variants.length);
  }
}
