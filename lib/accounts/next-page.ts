import type { Locale } from "@/lib/platform/i18n/locale";
import { pathTo } from "@/lib/routes";

/** Where a sign-in leads. It is a name and not a path, so no link can use the sign-in to send a shopper elsewhere. */
export type NextPage = "account" | "cart" | "checkout" | `order-${number}` | `verify-${string}`;

export function parseNextPage(value: unknown): NextPage {
  const isKnown = typeof value === "string" && /^(cart|checkout|order-\d{1,10}|verify-[\w.-]{1,1000})$/.test(value);
  return isKnown ? (value as NextPage) : "account";
}

export function nextPagePath(next: NextPage, locale: Locale): string {
  if (next.startsWith("verify-")) return `${pathTo("verifyEmail", locale)}?token=${next.slice("verify-".length)}`;
  const [name, id] = next.split("-") as ["account" | "cart" | "checkout" | "order", string?];
  return pathTo(name, locale, id);
}

/** The address of the sign-in or the registration page. */
export function entryUrl(way: "signIn" | "register", locale: Locale, next: NextPage, notice?: string): string {
  const query = new URLSearchParams({ ...(notice && { notice }), ...(next !== "account" && { next }) });
  return pathTo(way, locale) + (query.size > 0 ? `?${query}` : "");
}
