import { hash, timingSafeEqual } from "node:crypto";

/** Compares in constant time, lengths included. A secret that is not set matches nothing. */
export function sameSecret(given: string, secret: string | undefined): boolean {
  return Boolean(secret) && timingSafeEqual(hash("sha256", given, "buffer"), hash("sha256", secret ?? "", "buffer"));
}
