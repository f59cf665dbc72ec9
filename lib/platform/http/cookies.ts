import { parseCookie, type SetCookie, stringifySetCookie } from "cookie";
import type { Settings } from "../settings";

export function readCookie(headers: Headers, name: string): string | undefined {
  return parseCookie(headers.get("cookie") ?? "")[name];
}

/** A Set-Cookie value that is HttpOnly and SameSite, and Secure when the shop is on https. */
export function setCookie({ PUBLIC_URL }: Settings, cookie: SetCookie): string {
  const secure = PUBLIC_URL.startsWith("https:");
  return stringifySetCookie({ path: "/", httpOnly: true, sameSite: "lax", secure, ...cookie });
}

export function clearCookie(settings: Settings, name: string): string {
  return setCookie(settings, { name, value: "", maxAge: 0 });
}
