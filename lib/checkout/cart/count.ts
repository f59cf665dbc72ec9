import { readCookie, setCookie } from "@/lib/platform/http/cookies";
import type { Settings } from "@/lib/platform/settings";
import type { Cart } from "./read";
import type { Shopper } from "./shopper";

/** Cached pages are the same for everyone, so their header reads the number of items from this cookie. */
export const COUNT_COOKIE = "cart_count";

function countOf({ lines }: Cart): number {
  return lines.reduce((sum, { quantity }) => sum + quantity, 0);
}

/** It runs out together with the cart, or with the session that reaches the cart. */
export function countCookie(settings: Settings, { session }: Shopper, cart: Cart): string {
  const end = Math.min(cart.expiresAt?.getTime() ?? 0, session?.expiresAt.getTime() ?? Number.POSITIVE_INFINITY);
  const maxAge = Math.max(0, Math.floor((end - Date.now()) / 1000));
  return setCookie(settings, { name: COUNT_COOKIE, value: String(countOf(cart)), maxAge, httpOnly: false });
}

/** The cart can change without this browser: on another device, or when a product is withdrawn. */
export function isMiscounted(headers: Headers, cart: Cart): boolean {
  return Number(readCookie(headers, COUNT_COOKIE) ?? 0) !== countOf(cart);
}
