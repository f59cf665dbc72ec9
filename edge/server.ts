import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { Duplex } from "node:stream";
import { sameSecret } from "@cho-pho/cache/http";
import { isPublic, isRead } from "@cho-pho/cache/policy";
import { type EdgeStats, STATS_PATH } from "@/lib/platform/edge-protocol";
import { Problem } from "@/lib/platform/http/problem";
import { splitUrl } from "@/lib/platform/http/split-url";
import { matchRoute, normalQuery, ROUTES } from "@/lib/routes";
import { bypass, tunnel } from "./bypass";
import { Cache } from "./cache";
import { answer, field, refuse } from "./headers";
import { Origins } from "./origin";
import { IDLE_TIMEOUT, REFUSED_URL, UNBOUNDED_SHARE } from "./rules";
import { serve } from "./serve";

interface EdgeOptions {
  originUrls: readonly string[];
  /** Without one, nobody can purge. */
  purgeToken: string | undefined;
  memoryMb: number;
  /** Whether to pass WebSockets on. Only hot reload uses one. */
  webSockets?: boolean;
}

/** Enough for a page's prices. The origin makes larger requests take turns. */
const LONGEST_QUICK_URL = 200;

const REFUSED = new RegExp(`${REFUSED_URL}|^[^/]`, "i");

/** The embedded edge, not yet listening. Closing it also closes its connections to the origins. */
export function createEdge({ originUrls, purgeToken, memoryMb, webSockets }: EdgeOptions): Server {
  const origins = new Origins(originUrls);
  const bytes = memoryMb * 2 ** 20;
  const catalogue = new Cache(origins, bytes * (1 - UNBOUNDED_SHARE));
  const unbounded = new Cache(origins, bytes * UNBOUNDED_SHARE);
  const stats: EdgeStats = { hits: 0, misses: 0, bypasses: 0 };

  function dispatch(request: IncomingMessage, response: ServerResponse): void {
    const { method, url = "" } = request;
    const [path, query] = splitUrl(url);
    const route = isRead(method) ? matchRoute(path)?.route : undefined;
    if (method === "PURGE" || path === STATS_PATH) {
      control(request, response);
    } else if (REFUSED.test(url)) {
      refuse(response, new Problem(404, "There is nothing at this address."));
    } else if (route && isPublic(route.policy)) {
      const cache = route.unbounded ? unbounded : catalogue;
      serve({ cache, stats, url: path + normalQuery(route, query), request, response });
    } else {
      stats.bypasses++;
      bypass(origins, request, response, route === ROUTES.prices && url.length <= LONGEST_QUICK_URL);
    }
  }

  function control({ method, headers }: IncomingMessage, response: ServerResponse): void {
    const tags = new Set(field(headers, "surrogate-key").match(/\S+/g));
    if (!sameSecret(field(headers, "authorization"), purgeToken && `Bearer ${purgeToken}`)) {
      refuse(response, new Problem(401, "This needs PURGE_TOKEN as a bearer token."), { "WWW-Authenticate": "Bearer" });
    } else if (method !== "PURGE") {
      answer(response, 200, stats);
    } else if (tags.size === 0) {
      refuse(response, new Problem(400, "Name the tags to purge in Surrogate-Key."));
    } else {
      answer(response, 200, { purged: catalogue.purge(tags) + unbounded.purge(tags), fenced: true });
    }
  }

  function upgrade(request: IncomingMessage, client: Duplex, head: Buffer): void {
    client.on("error", () => client.destroy());
    if (REFUSED.test(request.url ?? "")) client.destroy();
    else tunnel(origins, request, client, head).catch(() => client.destroy());
  }

  const server = createServer({ keepAliveTimeout: IDLE_TIMEOUT * 1000, headersTimeout: 20_000 }, dispatch);
  // Without this listener, a client that offers an upgrade, as some do to HTTP/2, gets an ordinary answer.
  if (webSockets) server.on("upgrade", upgrade);
  return server.on("close", () => origins.close());
}
