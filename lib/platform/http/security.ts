import { createHash } from "node:crypto";
import type { IncomingMessage } from "node:http";

/** A script in which Next.js passes its data to the browser: one call, with nothing but a JSON array in it. */
const NEXT_DATA =
  /<script>((?:self\.__next_f|\(self\.__next_f=self\.__next_f\|\|\[\]\))\.push\(\[\d(?:,null|,"[^"\\]*(?:\\.[^"\\]*)*")?\]\))<\/script>/g;

/** The script that starts React. It names the page's chunks, and holds no call or assignment but its own. */
const NEXT_START =
  /<script id="_R_">((?:\(globalThis\["TURBOPACK"\] \|\| \(globalThis\["TURBOPACK"\] = \[\]\)\)\.push\(\{[\w"[\]:,./~-]*\}\);\s*)+)<\/script>/g;

/**
 * A nonce would be shared by everyone who gets the cached page, so inline scripts are admitted by hash. Browsers apply
 * `form-action` to a form's redirects too, so it has to name the payment page's origin.
 */
export function contentSecurityPolicy(html: string, ownScripts: readonly string[], paymentOrigin?: string): string {
  const fromNext = [...html.matchAll(NEXT_DATA), ...html.matchAll(NEXT_START)];
  const scripts = new Set([...ownScripts, ...fromNext.map((found) => found[1] as string)]);
  const hashes = Array.from(scripts, (code) => `'sha256-${createHash("sha256").update(code).digest("base64")}'`);
  return [
    "default-src 'self'",
    `script-src 'self' ${hashes.join(" ")}`,
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data: blob:",
    "object-src 'none'",
    "base-uri 'none'",
    paymentOrigin ? `form-action 'self' ${paymentOrigin}` : "form-action 'self'",
    "frame-ancestors 'self'",
  ].join("; ");
}

export function securityHeaders(publicUrl: string): Record<string, string> {
  return {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Permissions-Policy": "camera=(), microphone=(), geolocation=()",
    ...(publicUrl.startsWith("https:") && { "Strict-Transport-Security": "max-age=31536000" }),
  };
}

/** Whether a browser says that another site made this request. Scripts send neither header, and have no cookies to abuse. */
export function isCrossSite({ headers }: IncomingMessage, publicUrl: string): boolean {
  const { origin, host, "sec-fetch-site": site } = headers;
  // The browser's own verdict is final, because a tunnel or a proxy may have rewritten Host.
  if (site) return site !== "same-origin" && site !== "none";
  if (!origin || origin === publicUrl) return false;
  return !URL.canParse(origin) || new URL(origin).host !== host;
}
