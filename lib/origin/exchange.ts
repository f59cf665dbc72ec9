import type { IncomingMessage, ServerResponse } from "node:http";
import { CACHE_CONTROL, type PolicyName, policyHeaders } from "@cho-pho/cache/policy";
import type { Problem } from "@/lib/platform/http/problem";
import type { Match } from "@/lib/routes";
import type { Services } from "./services";

/** One request, as the origin's handlers see it. */
export interface Exchange {
  services: Services;
  request: IncomingMessage;
  response: ServerResponse;
  path: string;
  query: string;
  match: Match | null;
  policy: PolicyName;
  /** The catalogue's count as the request arrived. */
  unconfirmedReads: number;
}

export type Headers = Record<string, string | number | string[]>;

/** The headers that the exchange's policy gives a response. */
export function cachingHeaders(exchange: Exchange, status: number, setsCookie: boolean, validFor?: number): Headers {
  const { PAGE_TTL: ttl, PAGE_SWR: swr } = exchange.services.settings;
  const method = exchange.request.method as string;
  const answer = { method, status, setsCookie, ttl, swr, validFor };
  if (exchange.unconfirmedReads === exchange.services.catalog.unconfirmedReads())
    return policyHeaders(exchange.policy, answer);
  return { ...policyHeaders("private", answer), "Cache-Status": "cho-pho; hit; detail=unconfirmed" };
}

let lastDate = { second: 0, text: "" };

/** A page times a sale's end by the Date header, so that gives PostgreSQL's time. It is formatted once a second. */
function httpDate(now: number): string {
  const second = Math.floor(now / 1000);
  if (second !== lastDate.second) lastDate = { second, text: new Date(now).toUTCString() };
  return lastDate.text;
}

/** Sends a whole response. It takes `headers` over. */
export function send(
  exchange: Exchange,
  status: number,
  headers: Headers,
  body?: string | Buffer,
  validFor?: number,
): void {
  Object.assign(headers, cachingHeaders(exchange, status, "set-cookie" in headers, validFor));
  headers.Date = httpDate(exchange.services.cache.now());
  if (body !== undefined) headers["Content-Length"] = Buffer.byteLength(body);
  exchange.response.writeHead(status, headers).end(body);
}

/** `send` for the price API, which every page view calls. Its JSON is ASCII, so the text is neither measured nor encoded. */
export function sendAsciiJson(exchange: Exchange, cacheStatus: string, json: string): void {
  const headers = {
    "Content-Type": "application/json",
    "Cache-Status": cacheStatus,
    "Cache-Control": CACHE_CONTROL.live,
    Date: httpDate(exchange.services.cache.now()),
    "Content-Length": String(json.length),
  };
  const { response } = exchange;
  response.writeHead(200, headers).write(json, "latin1");
  // `end(json)` would add an empty chunk, and Node.js allocates a buffer to send two where it sends one from the stack.
  response.socket?.uncork();
  response.end();
}

export function sendProblem(exchange: Exchange, problem: Problem): void {
  const allow = problem.status === 405 && { Allow: "GET, HEAD" };
  send(exchange, problem.status, { ...problem.headers, ...allow }, JSON.stringify(problem));
}
