import { hash, randomBytes } from "node:crypto";
import type { Accounts } from "@/lib/accounts/realms";
import { findSession, hasSessionCookie, type Session } from "@/lib/accounts/sessions";
import { readCookie, setCookie } from "@/lib/platform/http/cookies";
import type { Settings } from "@/lib/platform/settings";

export const VISITOR_COOKIE = "visitor";
/** Far longer than a cart lives, because the cookie also opens a guest's orders. */
const VISITOR_SECONDS = 365 * 24 * 3600;

export interface Shopper {
  session: Session | null;
  /** The browser still has the cookie of a session that has ended, so it takes itself for signed in. */
  sessionEnded: boolean;
  /** The visitor cookie, if the request has one. */
  token: string | undefined;
}

export async function findShopper(accounts: Accounts, headers: Headers): Promise<Shopper> {
  const token = readCookie(headers, VISITOR_COOKIE)?.match(/^[\w-]{43}$/)?.[0];
  const session = await findSession(accounts, "shopper", headers);
  return { session, sessionEnded: !session && hasSessionCookie("shopper", headers), token };
}

/** The shopper of a cart write: a guest gets a cookie, or has theirs renewed. */
export function ensureGuestCookie(settings: Settings, shopper: Shopper): { shopper: Shopper; cookies: string[] } {
  if (shopper.session) return { shopper, cookies: [] };
  const token = shopper.token ?? randomBytes(32).toString("base64url");
  const cookie = setCookie(settings, { name: VISITOR_COOKIE, value: token, maxAge: VISITOR_SECONDS });
  return { shopper: { ...shopper, token }, cookies: [cookie] };
}

export function accountOwner(userId: string): string {
  return `user:${userId}`;
}

/** Only the hash is stored, so a copy of the database opens nobody's cart. */
export function guestOwner(token: string): string {
  return `guest:${hash("sha256", token, "base64url")}`;
}

/** Whose orders the shopper may open: their account's, and those placed as a guest in this browser. */
export function ownersOf({ session, token }: Shopper): string[] {
  return [...(session ? [accountOwner(session.user.id)] : []), ...(token ? [guestOwner(token)] : [])];
}

/** Whose cart the shopper uses. A stranger's is the empty text, which owns nothing. */
export function ownerOf(shopper: Shopper): string {
  return ownersOf(shopper)[0] ?? "";
}
