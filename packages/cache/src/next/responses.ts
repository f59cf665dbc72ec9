// A cache handler is told nothing about the response. It needs it to give up leases, tag prefetches and report failures.
import { subscribe } from "node:diagnostics_channel";
import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from "node:http";
import { CACHE_CONTROL } from "../http/policy.ts";
import { handlerOf, isFromCache } from "./internals.ts";

/**
 * The responses that have not ended. Whatever outlives a response carries its whole request into V8's old heap, which
 * costs a tenth of a hit. A Map's deleted entries do, and so do a WeakMap's values unless they are deleted.
 */
let open: ServerResponse[] = [];
const byHeaders = new WeakMap<object, ServerResponse>();

export function watchResponses(): void {
  subscribe("http.server.request.start", (message) => {
    const { request, response } = message as { request: IncomingMessage; response: ServerResponse };
    const { headers, socket } = request;
    byHeaders.set(headers, response);
    open.push(response);
    response.once("close", () => {
      byHeaders.delete(headers);
      // Pipelined responses that were queued on a broken connection get no event of their own.
      open = open.filter((other) => (socket.destroyed ? other.req.socket !== socket : other !== response));
    });
  });
}

/** The handler that reads a page is given the request's own headers. */
export const responseByHeaders = (headers: object): ServerResponse | undefined => byHeaders.get(headers);

/** The handler that reads data is given a copy of them, so its response takes a search. */
export function responseByHandler(handler: object): ServerResponse | undefined {
  return open.find((response) => handlerOf(response.req) === handler);
}

export type EdgeHeaders = Record<"surrogate-key" | "cache-tag", string>;

const CDN_HEADERS = ["cdn-cache-control", "cloudflare-cdn-cache-control", "surrogate-control"];

/** What a page's own headers become. Tags that the app has set itself are kept, behind ours. */
export function withEdgeHeaders(own: OutgoingHttpHeaders | undefined, edge: EdgeHeaders): OutgoingHttpHeaders {
  const join = (name: keyof EdgeHeaders, separator: string): string =>
    [edge[name], own?.[name] ?? []].flat().join(separator);
  return { ...own, "surrogate-key": join("surrogate-key", " "), "cache-tag": join("cache-tag", ",") };
}

/**
 * Sees to it that a cached page leaves either with its tags or as `no-store`, because an edge could never purge it
 * otherwise. Next.js leaves a page's stored headers off segment prefetches and off the Pages Router's answers.
 * `judge` gives the tags, or false for an outdated page, or undefined if this request joined another's read.
 */
export function guardPage(response: ServerResponse, allPagesKey: string, judge: () => EdgeHeaders | false | undefined) {
  const writeHead = response.writeHead;
  response.writeHead = function (this: ServerResponse, ...rest: unknown[]) {
    if (isFromCache(this) && !this.headersSent) {
      const edge = judge();
      const isTagged = String(this.getHeader("surrogate-key")).includes(allPagesKey);
      if (edge && !isTagged) {
        const headers = withEdgeHeaders(this.getHeaders(), edge);
        for (const name of Object.keys(edge)) this.setHeader(name, String(headers[name]));
      }
      if (edge === false || !(edge || isTagged) || String(this.getHeader("cache-control")).includes("no-store")) {
        this.setHeader("Cache-Control", CACHE_CONTROL.private);
        for (const name of CDN_HEADERS) this.removeHeader(name);
      }
    }
    return Reflect.apply(writeHead, this, rest);
  };
}

const SENDERS = ["flushHeaders", "write", "end"] as const;

/**
 * Next.js answers a route handler's caller without waiting for its `revalidateTag`. This holds the answer back until
 * the invalidation is everywhere, and turns it into a 503 if the invalidation could not be recorded.
 */
export function holdUntil(response: ServerResponse, invalidation: Promise<unknown>): void {
  if (response.headersSent) return;
  const held: (() => void)[] = [];
  const { end } = response;
  let outcome: "pending" | "done" | "failed" = "pending";

  function fail(): void {
    if (response.headersSent) return;
    for (const name of response.getHeaderNames()) response.removeHeader(name);
    response.writeHead(503, "Service Unavailable", {
      "Cache-Control": CACHE_CONTROL.private,
      "Content-Type": "text/plain",
    });
    Reflect.apply(end, response, ["The request was carried out, but its cache invalidation could not be recorded.\n"]);
  }

  for (const name of SENDERS) {
    const send = response[name];
    response[name] = ((...rest: unknown[]) => {
      if (outcome === "done") return Reflect.apply(send, response, rest);
      if (outcome === "failed") fail();
      else held.push(() => Reflect.apply(send, response, rest));
      return name === "end" ? response : true;
    }) as never;
  }
  invalidation.then(
    () => {
      outcome = "done";
      for (const send of held.splice(0)) send();
    },
    () => {
      outcome = "failed";
      if (held.length > 0) fail();
    },
  );
}
