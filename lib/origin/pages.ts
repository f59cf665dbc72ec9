import type { IncomingMessage } from "node:http";
import { matchesEtag, tagHeaders, weakEtag } from "@cho-pho/cache/http";
import { Moved, type PageLoader } from "@/lib/catalog/pages/page";
import { tags } from "@/lib/catalog/tags";
import { noSuchPage, PROBLEM_TYPE, Problem } from "@/lib/platform/http/problem";
import type { RequestContext } from "@/lib/platform/http/request-context";
import { contentSecurityPolicy, securityHeaders } from "@/lib/platform/http/security";
import { localeOfSection, type Match, matchRoute, normalQuery, pathTo } from "@/lib/routes";
import { type Exchange, type Headers, send } from "./exchange";
import { DEV, type NextApp, type Rendered, requestFor } from "./next";

/** Where `app/` keeps the pages that explain a problem. They have no public address. */
export const PROBLEM_PATH = "/problem";

/** Loads the view model, and renders it only if the caller's copy was made from another. */
export async function servePublicPage(exchange: Exchange, app: NextApp, match: Match, load: PageLoader): Promise<void> {
  const { services, request, path } = exchange;
  const { name, route, locale, param } = match;
  const query = normalQuery(route, exchange.query);
  const page = await load(services.catalog, { locale, param, query: new URLSearchParams(query) }).catch((error) => {
    if (!(error instanceof Moved)) throw error;
    const { param, query } = error.to;
    send(exchange, error.status, { Location: pathTo(name, locale, param) + (query.size > 0 ? `?${query}` : "") }, "");
  });
  if (!page) return;

  const { PUBLIC_URL, SHOP_TIME_ZONE, PRICE_POLL } = services.settings;
  const setup = `${app.buildId()} ${SHOP_TIME_ZONE} ${PRICE_POLL}`;
  const etag = weakEtag(`${setup} ${PUBLIC_URL}${path}${query} ${JSON.stringify(page.view)}`);
  const headers = { ETag: etag, Vary: "Accept-Encoding", ...tagHeaders([tags.allPages, ...page.tags]) };
  const validFor = (): number | undefined => (DEV ? 0 : secondsUntil(page.validUntil, services.cache.now()));

  if (matchesEtag(request.headers["if-none-match"], etag)) {
    services.metrics.totals.notModified++;
    return send(exchange, 304, headers, undefined, validFor());
  }
  services.metrics.totals.renders++;
  const context: RequestContext = {
    locale,
    url: path + query,
    route: name,
    param,
    clientAddress: null,
    view: page.view,
  };
  // Next.js copies the URL and some request headers into the HTML, so it sees only what the ETag covers.
  const rendered = await app.render(context, anonymous(exchange, pathTo(name, "en", param) + query));
  if (rendered.status !== 200 && !DEV) throw new Error(`The ${name} page rendered with status ${rendered.status}`);
  send(
    exchange,
    rendered.status,
    { ...htmlHeaders(exchange, context, rendered), ...headers },
    rendered.body,
    validFor(),
  );
}

/** A page made for this visitor, or the answer to their form. */
export async function servePrivatePage(exchange: Exchange, app: NextApp, context: RequestContext): Promise<void> {
  const { match, path, query, request } = exchange;
  const url = (match ? pathTo(match.name, "en", match.param) : path) + (query && `?${query}`);
  const rendered = await app.render(context, request.method === "POST" ? request : requestFor(url, request.headers));
  if (rendered.headers["content-type"] === PROBLEM_TYPE) {
    const { type: _kind, title: _title, status, detail, ...fields } = JSON.parse(rendered.body.toString());
    throw new Problem(status, detail, fields);
  }
  // Next.js's own 404 shows nothing without JavaScript.
  if (rendered.status === 404) throw noSuchPage();
  const { "cache-control": _policy, "content-length": _length, "content-type": _type, ...own } = rendered.headers;
  send(
    exchange,
    context.status ?? rendered.status,
    { ...own, ...htmlHeaders(exchange, context, rendered) },
    rendered.body,
  );
}

export async function serveProblemPage(exchange: Exchange, app: NextApp, problem: Problem): Promise<void> {
  // A form's address has no language, but the page that it was on has.
  const from = URL.parse(exchange.request.headers.referer ?? "")?.pathname ?? "";
  const locale = exchange.match?.locale ?? localeOfSection(exchange.path) ?? matchRoute(from)?.locale ?? "en";
  // The header takes its search box and its language switch from this.
  const { match, path, query } = exchange;
  const url = match?.route.policy === "page" ? path + normalQuery(match.route, query) : pathTo("home", locale);
  const context: RequestContext = { locale, url, route: null, param: "", clientAddress: null, problem };
  const rendered = await app.render(context, problemRequest(exchange, problem));
  send(exchange, problem.status, { ...problem.headers, ...htmlHeaders(exchange, context, rendered) }, rendered.body);
}

/** The admin's page shows its navigation to the admin, unless looking up the session could fail as the request did. */
function problemRequest(exchange: Exchange, { status }: Problem): IncomingMessage {
  if (!/^(\/api)?\/admin(\/|$)/.test(exchange.path)) return anonymous(exchange, PROBLEM_PATH);
  const request = anonymous(exchange, `${PROBLEM_PATH}/admin`);
  const { cookie } = exchange.request.headers;
  if (cookie && status < 500) request.headers.cookie = cookie;
  return request;
}

function anonymous({ services }: Exchange, url: string): IncomingMessage {
  return requestFor(url, { host: new URL(services.settings.PUBLIC_URL).host });
}

function htmlHeaders({ services }: Exchange, { scripts = [] }: RequestContext, { headers, body }: Rendered): Headers {
  return {
    "Content-Type": headers["content-type"] ?? "text/plain",
    ...securityHeaders(services.settings.PUBLIC_URL),
    // Hot reloading evaluates code.
    ...(!DEV && { "Content-Security-Policy": contentSecurityPolicy(body.toString(), scripts) }),
  };
}

function secondsUntil(moment: number | null | undefined, now: number): number | undefined {
  return moment ? Math.max(0, Math.floor((moment - now) / 1000)) : undefined;
}
