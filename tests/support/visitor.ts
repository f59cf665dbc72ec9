import { parseSetCookie } from "cookie";
import type { Dispatcher } from "undici";

/** One visitor's cookie jar over `fetch`. Redirects are not followed. */
export class Visitor {
  readonly cookies = new Map<string, string>();

  constructor(
    readonly baseUrl: string,
    private readonly dispatcher?: Dispatcher,
  ) {}

  async fetch(path: string, init: RequestInit = {}): Promise<Response> {
    const headers = new Headers(init.headers);
    if (this.cookies.size > 0) headers.set("cookie", [...this.cookies].map((pair) => pair.join("=")).join("; "));
    const response = await fetch(new URL(path, this.baseUrl), {
      redirect: "manual",
      dispatcher: this.dispatcher,
      ...init,
      headers,
    } as RequestInit);
    for (const line of response.headers.getSetCookie()) {
      const { name, value, maxAge, expires } = parseSetCookie(line, { decode: (text) => text });
      if (!value || maxAge === 0 || (expires && expires < new Date())) this.cookies.delete(name);
      else this.cookies.set(name, value);
    }
    return response;
  }

  postJson(path: string, body: unknown, headers: Record<string, string> = {}): Promise<Response> {
    const init = { method: "POST", body: JSON.stringify(body) };
    return this.fetch(path, { ...init, headers: { "content-type": "application/json", ...headers } });
  }

  /** Posts as a browser would from one of the shop's own pages. */
  postForm(path: string, fields: Record<string, string>, headers: Record<string, string> = {}): Promise<Response> {
    const init = { method: "POST", body: new URLSearchParams(fields) };
    return this.fetch(path, { ...init, headers: { origin: this.baseUrl, ...headers } });
  }
}
