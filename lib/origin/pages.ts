import { deflateRawSync, inflateRawSync } from "node:zlib";
import type { Derived } from "@cho-pho/cache";
import { matchesEtag, tagHeaders, weakEtag } from "@cho-pho/cache/http";
import { Moved, type PageLoader } from "@/lib/catalog/pages/page";
import { tags } from "@/lib/catalog/tags";
import type { RequestContext } from "@/lib/platform/http/request-context";
import { offeredLocale, type Shop } from "@/lib/platform/shop";
import { currency } from "@/lib/pricing/currency";
import { type Match, normalQuery, pathTo } from "@/lib/routes";
import { type Exchange, type Headers, send } from "./exchange";
import { DEV, type Rendered } from "./next";
import { anonymous, htmlHeaders, type Renderer, type Validator } from "./renderer";

/** A CDN's purge is repeated after 1.2 s. A page that waited longer for its render may have missed both. */
const LATE_MS = 1000;

/** A public page's address, with only the query parameters that it uses. */
interface Address extends Match {
  load: PageLoader;
  query: string;
  url: string;
}

export function addressOf(match: Match, load: PageLoader, path: string, givenQuery: string): Address {
  const { name, route, locale, param } = match;
  const query = normalQuery(route, givenQuery);
  return { name, route, locale, param, load, query, url: path + query };
}

/** Serves a public page. If the caller's ETag matches the one in memory, the 304 takes no promise, hash or I/O. */
export function servePublicPage(exchange: Exchange, renderer: Renderer, address: Address): Promise<void> | void {
  const known = renderer.validators.get(address.url);
  if (known && isCallersCopy(exchange, known)) return confirm(exchange, known);
  const serve = (): Promise<void> => loadAndSend(exchange, renderer, address, known);
  return address.route.unbounded ? renderer.queue.search(serve) : serve();
}

async function loadAndSend(exchange: Exchange, renderer: Renderer, address: Address, known?: Validator): Promise<void> {
  try {
    const { validator, html } = await findPage(exchange, renderer, address, known);
    if (isCallersCopy(exchange, validator)) return confirm(exchange, validator);
    const foundAt = performance.now();
    const { status, headers, body } = await html();
    const outdated =
      performance.now() - foundAt > LATE_MS && (await hasChanged(exchange, renderer, address, validator));
    send(exchange, status, { ...headers, ...validator.headers }, body, outdated ? 0 : validFor(exchange, validator));
  } catch (error) {
    if (!(error instanceof Moved)) throw error;
    const { locale, param, query } = error.to;
    const path = pathTo(address.name, locale, param);
    send(exchange, error.status, { Location: path + (query.size > 0 ? `?${query}` : "") }, "");
  }
}

/** The page as it is now. `html` renders it only if no page with its ETag is kept. */
export async function findPage(
  exchange: Exchange,
  renderer: Renderer,
  address: Address,
  known: Validator | undefined,
): Promise<{ validator: Validator; html(): Promise<Rendered> }> {
  const kept = known && keptPage(renderer, known.etag);
  if (kept) return { validator: known, html: async () => kept };

  const derive = (): Promise<Loaded> => load(exchange, renderer, address);
  // Anyone can invent searches, and no tag covers all that one reads, so nothing of them is kept.
  const { unbounded } = address.route;
  const { value: validator, shown } = await (unbounded ? derive() : renderer.validators.fill(address.url, derive));
  const { etag } = validator;
  async function renderOnce(): Promise<Rendered> {
    // A request ahead in the queue may have rendered the same page.
    const meanwhile = keptPage(renderer, etag);
    if (meanwhile) return meanwhile;
    const page = await render(exchange, renderer, address, shown);
    if (!unbounded) keepPage(renderer, etag, page);
    return page;
  }
  return {
    validator,
    html: async () => keptPage(renderer, etag) ?? renderer.queue.run("public", exchange.response, renderOnce),
  };
}

/** All that a page's ETag is made from, besides its address and what is fixed for the process. */
type Shown = { view: unknown; shop: Shop };
type Loaded = Derived<Validator> & { shown: Shown };

async function load({ services }: Exchange, { app }: Renderer, address: Address): Promise<Loaded> {
  const { locale, param, query, url } = address;
  const shop = await services.shop.load();
  const request = { locale: offeredLocale(shop, locale), param, query: new URLSearchParams(query) };
  if (request.locale !== locale) throw new Moved(request);
  const page = await address.load(services.catalog, request);
  const { view, validUntil = null, unshownTags = [] } = page;
  const { PUBLIC_URL, PRICE_POLL } = services.settings;
  const etag = weakEtag(
    `${app.buildId()} ${currency().code} ${PRICE_POLL} ${PUBLIC_URL}${url} ${shop.version} ${JSON.stringify(view)}`,
  );
  const pageTags = [tags.allPages, ...page.tags];
  const headers: Headers = { ETag: etag, Vary: "Accept-Encoding", ...tagHeaders(pageTags) };
  return {
    value: { etag, headers, validUntil },
    tags: [...pageTags, ...unshownTags],
    validUntil,
    shown: { view, shop },
  };
}

async function render(exchange: Exchange, { app }: Renderer, address: Address, shown: Shown): Promise<Rendered> {
  const { name, locale, param, query, url } = address;
  exchange.services.metrics.totals.renders++;
  const context: RequestContext = { locale, url, route: name, param, clientAddress: null, ...shown };
  // Next.js copies the URL and some request headers into the HTML, so it sees only what the ETag covers.
  const page = await app.render(context, anonymous(exchange, pathTo(name, "en", param) + query));
  if (page.status !== 200 && !DEV) throw new Error(`The ${name} page rendered with status ${page.status}`);
  return { ...page, headers: htmlHeaders(exchange, context, page) };
}

async function hasChanged(exchange: Exchange, renderer: Renderer, address: Address, old: Validator): Promise<boolean> {
  const current = renderer.validators.get(address.url) ?? (await load(exchange, renderer, address)).value;
  return current.etag !== old.etag;
}

function keepPage({ pages }: Renderer, etag: string, { headers, body }: Rendered): void {
  // zlib returns a view of a larger block, which would stay in memory unless the bytes were copied.
  pages.set(etag, { headers, deflated: new Uint8Array(deflateRawSync(body, { level: 1 })) });
}

function keptPage({ pages }: Renderer, etag: string): Rendered | undefined {
  const kept = pages.get(etag);
  return kept && { status: 200, headers: kept.headers, body: inflateRawSync(kept.deflated, { chunkSize: 65_536 }) };
}

function isCallersCopy({ request }: Exchange, { etag }: Validator): boolean {
  return matchesEtag(request.headers["if-none-match"], etag);
}

function confirm(exchange: Exchange, validator: Validator): void {
  exchange.services.metrics.totals.notModified++;
  send(exchange, 304, { ...validator.headers }, undefined, validFor(exchange, validator));
}

function validFor({ services }: Exchange, { validUntil }: Validator): number | undefined {
  if (DEV) return 0;
  return validUntil ? Math.max(0, Math.floor((validUntil - services.cache.now()) / 1000)) : undefined;
}
