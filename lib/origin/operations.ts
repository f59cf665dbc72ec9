import { setTimeout as sleep } from "node:timers/promises";
import { METRICS_CONTENT_TYPE } from "@cho-pho/cache/metrics";
import { noSuchPage, Problem } from "@/lib/platform/http/problem";
import { type Exchange, send } from "./exchange";

/** Long enough for an edge to fail two health checks. */
const NOTICE_MS = 1500;

let leaving = false;

/** Fails the health checks for a while, so that edges stop sending before the port closes. A post cannot be retried. */
export async function failHealthChecks(): Promise<void> {
  leaving = true;
  await sleep(NOTICE_MS);
}

function sendStatus(exchange: Exchange, body: object): void {
  if (leaving) throw new Problem(503, "This origin is shutting down.");
  send(exchange, 200, { "Content-Type": "application/json" }, JSON.stringify(body));
}

export async function serveHealth(exchange: Exchange): Promise<void> {
  sendStatus(exchange, { status: "ok" });
}

/**
 * Says that the origin wants traffic. It says so even without Redis or PostgreSQL, because every origin shares that
 * outage and can answer from the other store. The body says whether Redis is connected and the cache is trusted.
 */
export async function serveReadiness(exchange: Exchange): Promise<void> {
  const { redis, fresh } = exchange.services.cache.status;
  sendStatus(exchange, { status: "ready", redis, fresh });
}

export async function serveMetrics(exchange: Exchange): Promise<void> {
  // The edges refuse this path. Any other proxy in front gives itself away by these headers.
  const { "x-forwarded-for": forwardedFor, forwarded, via } = exchange.request.headers;
  if (forwardedFor || forwarded || via) throw noSuchPage();
  send(exchange, 200, { "Content-Type": METRICS_CONTENT_TYPE }, await exchange.services.metrics.text());
}
