import type { Server } from "node:http";
import { isRead } from "@cho-pho/cache/policy";
import { clientAddressReader } from "@/lib/platform/http/client-address";
import { discardBody } from "@/lib/platform/http/discard-body";
import { noSuchPage, Problem } from "@/lib/platform/http/problem";
import type { RequestContext } from "@/lib/platform/http/request-context";
import { isCrossSite } from "@/lib/platform/http/security";
import { splitUrl } from "@/lib/platform/http/split-url";
import { report } from "@/lib/platform/log";
import { offeredLocale, type Shop } from "@/lib/platform/shop";
import { type Match, matchRoute, pathTo, type RouteName } from "@/lib/routes";
import { serveAsset, serveIcon } from "./assets";
import { type Exchange, send, sendProblem } from "./exchange";
import { serveLiveProduct } from "./live-product";
import { DEV, type NextApp } from "./next";
import { serveHealth, serveMetrics, serveReadiness } from "./operations";
import { addressOf, servePublicPage } from "./pages";
import { servePrices } from "./prices";
import { servePrivatePage } from "./private-pages";
import { isAdminPath, PROBLEM_PATH, serveProblemPage } from "./problem-pages";
import { createRenderer } from "./renderer";
import type { Services } from "./services";
import { streamFromNext } from "./stream";

/** The routes that never enter Next.js. */
const OWN: Partial<Record<RouteName, (exchange: Exchange) => Promise<void> | void>> = {
  price: servePrices,
  prices: servePrices,
  built: serveAsset,
  picture: serveAsset,
  socialImage: serveAsset,
  health: serveHealth,
  readiness: serveReadiness,
  metrics: serveMetrics,
};

/** Made once, because a stack trace would cost more than all the rest of the answer. */
const NO_PAGE = noSuchPage();
const NO_API = new Problem(404, "There is no such API.");

/** Makes `server` answer the shop's requests. */
export function handleRequests(server: Server, services: Services, app: NextApp): void {
  const renderer = createRenderer(services, app);
  const clientAddress = clientAddressReader(services.settings.TRUSTED_PROXIES, services.settings.EDGE_HOST);

  function privateContext({ request, match }: Exchange): RequestContext {
    const { name: route = null, locale = "en", param = "" } = match ?? {};
    return { locale, route, param, url: request.url as string, clientAddress: clientAddress(request) };
  }

  /**
   * This is not async, because while Next.js is at work, Node.js 20 runs its async hooks for every promise, and that
   * would slow price requests.
   */
  function answer(exchange: Exchange): Promise<void> | void {
    const { request, path, match } = exchange;
    if (DEV && /^\/__?next/.test(path))
      return streamFromNext({ ...exchange, policy: "private" }, app, privateContext(exchange));
    if (!isRead(request.method) && (match || !path.startsWith("/api/")))
      throw new Problem(405, `This address does not take ${request.method}.`);

    const own = match && OWN[match.name];
    if (own) return own(exchange);
    if (match?.route.load)
      return servePublicPage(exchange, renderer, addressOf(match, match.route.load, path, exchange.query));
    if (match?.name === "icon" || match?.name === "favicon")
      return serveIcon(exchange, () => answerPrivately(exchange));
    if (!match?.route.vi) return answerPrivately(exchange);
    const shop = services.shop.recent();
    if (shop instanceof Promise) return shop.then((loaded) => answerInLanguage(exchange, match, loaded));
    return answerInLanguage(exchange, match, shop);
  }

  /**
   * Redirects an address in a language that the shop has turned off to the same page in the other. A cached page does
   * this in its loader instead.
   */
  function answerInLanguage(exchange: Exchange, match: Match, shop: Shop): Promise<void> | void {
    const locale = offeredLocale(shop, match.locale);
    if (locale !== match.locale) {
      const { query } = exchange;
      return send(exchange, 307, { Location: pathTo(match.name, locale, match.param) + (query && `?${query}`) }, "");
    }
    return match.name === "liveProduct" ? serveLiveProduct(exchange, renderer, match) : answerPrivately(exchange);
  }

  function answerPrivately(exchange: Exchange): Promise<void> | void {
    const { request, path, policy } = exchange;
    if (!isRead(request.method) && isCrossSite(request, services.settings.PUBLIC_URL))
      throw new Problem(403, "Posts from other sites are refused.");
    if (!isWellFormed(path)) throw new Problem(400, "The address is not a valid path.");
    if (!exchange.match && !isKnown(path)) return fail(exchange, path.startsWith("/api/") ? NO_API : NO_PAGE);
    const context = privateContext(exchange);
    const serving = isPage(exchange)
      ? servePrivatePage(exchange, renderer, context)
      : streamFromNext(exchange, app, context);
    return policy === "private" && !isAdminPath(path) ? renderer.queue.favour(serving) : serving;
  }

  /** Next.js redirects a path that ends in a slash, a Vietnamese one too. */
  function isKnown(path: string): boolean {
    if (path.startsWith(PROBLEM_PATH) || path.startsWith("/_next/")) return false;
    return app.hasRoute(path) || (path.endsWith("/") && matchRoute(path.slice(0, -1)) !== null);
  }

  function fail(exchange: Exchange, error: unknown): void {
    const problem = report(services.log, error);
    const { response } = exchange;
    if (response.headersSent || response.destroyed) response.destroy();
    else if (!isPage(exchange) || problem.status === 405) sendProblem(exchange, problem);
    else
      serveProblemPage(exchange, renderer, problem)?.catch((second) =>
        sendProblem(exchange, report(services.log, second)),
      );
  }

  server.on("connection", () => renderer.queue.noteConnection());
  server.on("request", (request, response) => {
    services.metrics.totals.requests++;
    if (!isRead(request.method)) response.once("finish", () => discardBody(request));
    const [path, query] = splitUrl(request.url as string);
    const match = matchRoute(path);
    const exchange: Exchange = {
      services,
      request,
      response,
      path,
      query,
      match,
      policy: match?.route.policy ?? "private",
      unconfirmedReads: services.catalog.unconfirmedReads(),
    };
    try {
      answer(exchange)?.catch((error) => fail(exchange, error));
    } catch (error) {
      fail(exchange, error);
    }
  });
}

/** Whether a person reads the answer, and so wants any error as a page too. */
function isPage({ request, path, match, policy }: Exchange): boolean {
  if (match?.name === "liveProduct") return true;
  if (match) return !OWN[match.name] && (policy === "page" || policy === "private");
  return (
    !path.startsWith("/api/") || (request.method === "POST" && request.headers.accept?.startsWith("text/html") === true)
  );
}

function isWellFormed(path: string): boolean {
  try {
    return path.startsWith("/") && !decodeURIComponent(path).includes("\0");
  } catch {
    return false;
  }
}
