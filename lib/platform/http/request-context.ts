import type { Locale } from "../i18n/locale";
import type { Shop } from "../shop";
import type { Problem } from "./problem";
import { requestStore } from "./request-store";

/** What the origin tells Next.js about a request. On a public page it holds nothing about the visitor. */
export interface RequestContext {
  locale: Locale;
  /** Path and query as the shopper sees them. On a public page, only the parameters that it uses. */
  url: string;
  /** Its name in the route table. */
  route: string | null;
  /** The variable part of the path, still percent-encoded. */
  param: string;
  /** Null on a public page. */
  clientAddress: string | null;
  /** The view model that the page's ETag was made from. */
  view?: unknown;
  /** Set for every page, and for no route handler. */
  shop?: Shop;
  /** Set when the problem page is being rendered. */
  problem?: Problem;
  /** Set by the render: its inline scripts, and the error that it ran into. */
  scripts?: string[];
  error?: unknown;
  /** Set by a private page that shows a refusal itself, so as to keep its form. */
  status?: number;
}

/** Next.js renders a few shells on its own, while it builds. */
const NO_REQUEST: RequestContext = { locale: "en", url: "/", route: null, param: "", clientAddress: null };

export function requestContext(): RequestContext {
  return requestStore.getStore() ?? { ...NO_REQUEST };
}

/** Admits an inline script to the page's Content-Security-Policy, and returns it. */
export function allowInlineScript(code: string): string {
  const current = requestContext();
  current.scripts = [...(current.scripts ?? []), code];
  return code;
}
