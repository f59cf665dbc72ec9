import type { PageName, Views } from "@/lib/catalog/views";
import type { RouteName } from "@/lib/routes";
import type { Locale } from "../i18n/locale";
import { noSuchPage, type Problem } from "./problem";
import { visits } from "./request-store";

/** What the origin tells Next.js about a request. On a public page it holds nothing about the visitor. */
export interface Visit {
  locale: Locale;
  /** Path and query as the shopper sees them. On a public page, only the parameters that it uses. */
  url: string;
  route: RouteName | null;
  /** The variable part of the path, still percent-encoded. */
  param: string;
  /** Null on a public page. */
  clientAddress: string | null;
  /** The view model that the page's ETag was made from. */
  view?: unknown;
  /** Set when the problem page is being rendered. */
  problem?: Problem;
  /** Set by the render: its inline scripts, and the error that it ran into. */
  scripts?: string[];
  error?: unknown;
  /** Set by a private page that shows a refusal itself, so as to keep its form. */
  status?: number;
}

/** Next.js renders a few shells on its own, while it builds. */
const NO_VISIT: Visit = { locale: "en", url: "/", route: null, param: "", clientAddress: null };

export function visit(): Visit {
  return visits.getStore() ?? { ...NO_VISIT };
}

/** A page renders the very value that its ETag was made from. Loading it again could give a body that the ETag belies. */
export function pageView<Name extends PageName>(name: Name): Views[Name] {
  const { route, view } = visit();
  if (route !== name || !view) throw noSuchPage();
  return view as Views[Name];
}

/** Admits an inline script to the page's Content-Security-Policy, and returns it. */
export function allowInlineScript(code: string): string {
  const current = visit();
  current.scripts = [...(current.scripts ?? []), code];
  return code;
}
