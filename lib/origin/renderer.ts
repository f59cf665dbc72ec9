import type { IncomingMessage } from "node:http";
import type { Memo } from "@cho-pho/cache";
import { LRUCache } from "lru-cache";
import type { RequestContext } from "@/lib/platform/http/request-context";
import { contentSecurityPolicy, securityHeaders } from "@/lib/platform/http/security";
import type { Exchange, Headers } from "./exchange";
import { DEV, type NextApp, type Rendered, requestFor } from "./next";
import { RenderQueue } from "./render-queue";
import type { Services } from "./services";

/** All that a 304 for a public page needs. */
export interface Validator {
  etag: string;
  headers: Headers;
  validUntil: number | null;
}

/** A rendered page. It is deflated, which saves most of its room and costs little beside a render. */
interface KeptPage {
  headers: Headers;
  deflated: Uint8Array;
}

/** An error page, cut at the places where its text varies. */
export interface Template {
  headers: Headers;
  parts: (Buffer | "detail" | "q" | "twin")[];
}

/** Next.js, and the ETags, pages and error templates that let an origin answer without calling it. */
export interface Renderer {
  app: NextApp;
  queue: RenderQueue;
  /** By URL. */
  validators: Memo<Validator>;
  /** By ETag, which determines the body, so nothing here can go stale. */
  pages: LRUCache<string, KeptPage>;
  /** By frame, language, status and version of the shop. One that is still rendering is a promise. */
  templates: LRUCache<string, Template | Promise<Template>>;
}

/** Well over a page's life at the edge, or each revalidation would find its validator gone. */
const VALIDATOR_TTL_MS = 600_000;
/** A kept page's headers and its place in the list. */
const PAGE_OVERHEAD_BYTES = 1500;

export function createRenderer({ cache, metrics, settings }: Services, app: NextApp): Renderer {
  // Hot reloading changes a page without changing its view model.
  const half = DEV ? 0 : settings.PAGE_MEMORY_MB * 2 ** 19;
  return {
    app,
    queue: new RenderQueue(metrics.totals),
    validators: cache.memo({ ttlMs: VALIDATOR_TTL_MS, memoryBytes: half }),
    pages: new LRUCache({
      maxSize: Math.max(1, half),
      sizeCalculation: ({ deflated }) => deflated.length + PAGE_OVERHEAD_BYTES,
    }),
    templates: new LRUCache({ max: 100 }),
  };
}

/** A GET that says nothing about the visitor. */
export function anonymous({ services }: Exchange, url: string): IncomingMessage {
  return requestFor(url, { host: new URL(services.settings.PUBLIC_URL).host });
}

export function htmlHeaders({ services }: Exchange, { scripts = [] }: RequestContext, page: Rendered): Headers {
  return {
    "Content-Type": page.headers["content-type"] ?? "text/plain",
    ...securityHeaders(services.settings.PUBLIC_URL),
    // Hot reloading evaluates code.
    ...(!DEV && {
      "Content-Security-Policy": contentSecurityPolicy(page.body.toString(), scripts, services.cards?.checkoutOrigin),
    }),
  };
}
