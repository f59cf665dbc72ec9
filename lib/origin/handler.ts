import type { RequestListener } from "node:http";
import { isRead } from "@cho-pho/cache/policy";
import { discardBody } from "@/lib/platform/http/discard-body";
import { noSuchPage, Problem } from "@/lib/platform/http/problem";
import type { RequestContext } from "@/lib/platform/http/request-context";
import { clientAddressReader, isCrossSite } from "@/lib/platform/http/security";
import { splitUrl } from "@/lib/platform/http/split-url";
import { report } from "@/lib/platform/log";
import { matchRoute, type RouteName } from "@/lib/routes";
import { serveAsset } from "./assets";
import { type Exchange, sendProblem } from "./exchange";
import { DEV, type NextApp } from "./next";
import { serveHealth, serveMetrics, serveReadiness } from "./operations";
import { PROBLEM_PATH, servePrivatePage, serveProblemPage, servePublicPage } from "./pages";
import { servePrices } from "./prices";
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

export function createHandler(services: Services, app: NextApp): RequestListener {
  const clientAddress = clientAddressReader(services.settings.TRUSTED_PROXIES, services.settings.EDGE_HOST);

  function privateContext({ request, match }: Exchange): RequestContext {
    const { name: route = null, locale = "en", param = "" } = match ?? {};
    return { locale, route, param, url: request.url as string, clientAddress: clientAddress(request) };
  }

  /** Not async: once Next.js has rendered, Node.js 20 runs its async hooks for every promise, a price's included. */
  function answer(exchange: Exchange): Promise<void> | void {
    const { request, path, match } = exchange;
    if (DEV && /^\/__?next/.test(path))
      return streamFromNext({ ...exchange, policy: "private" }, app, privateContext(exchange));
    if (!isRead(request.method) && (match || !path.startsWith("/api/")))
      throw new Problem(405, `This address does not take ${request.method}.`);

    const own = match && OWN[match.name];
    if (own) return own(exchange);
    return match?.route.load ? servePublicPage(exchange, app, match, match.route.load) : answerPrivately(exchange);
  }

  async function answerPrivately(exchange: Exchange): Promise<void> {
    const { request, path } = exchange;
    if (!isRead(request.method) && isCrossSite(request, services.settings.PUBLIC_URL))
      throw new Problem(403, "Posts from other sites are refused.");
    if (!isWellFormed(path)) throw new Problem(400, "The address is not a valid path.");
    if (path.startsWith(PROBLEM_PATH) || path.startsWith("/_next/")) throw noSuchPage();
    return (isPage(exchange) ? servePrivatePage : streamFromNext)(exchange, app, privateContext(exchange));
  }

  async function fail(exchange: Exchange, error: unknown): Promise<void> {
    const problem = report(services.log, error);
    if (exchange.response.headersSent) return void exchange.response.destroy();
    if (!isPage(exchange) || problem.status === 405) return sendProblem(exchange, problem);
    await serveProblemPage(exchange, app, problem).catch((second) =>
      sendProblem(exchange, report(services.log, second)),
    );
  }

  return (request, response) => {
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
    };
    try {
      answer(exchange)?.catch((error) => fail(exchange, error));
    } catch (error) {
      void fail(exchange, error);
    }
  };
}

/** Whether a person reads the answer, and so wants any error as a page too. */
function isPage({ request, path, match, policy }: Exchange): boolean {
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
