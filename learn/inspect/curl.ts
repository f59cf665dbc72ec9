import { shellQuote } from "@/lib/platform/shell-quote";
import type { Fields } from "./directives";

/** The same GET from a terminal. `curl -I` would send HEAD, which some caches treat differently. */
export function curlLine(url: string, sent: Fields = {}): string {
  const headers = Object.entries(sent).flatMap(([name, value]) => ["-H", `${name}: ${value}`]);
  const literal = /[[\]{}]/.test(url) ? ["--globoff"] : [];
  return ["curl", "-sS", "-o", "/dev/null", "-D", "-", ...literal, ...headers, url].map(shellQuote).join(" ");
}

/** A call of the admin API, where `token` is a piece of shell that expands to the token. */
export function curlAdminLine(token: string, url: string, body: unknown): string {
  const data = `-H 'Content-Type: application/json' -d ${shellQuote(JSON.stringify(body))}`;
  return `curl -H "Authorization: Bearer ${token}" ${data} ${shellQuote(url)}`;
}
