import { setImmediate as nextTurn } from "node:timers/promises";
import { parseId } from "@/lib/platform/http/parse";
import { Problem } from "@/lib/platform/http/problem";
import { workQueue } from "@/lib/platform/work-queue";
import { getJoinedPrices, joinPrices } from "@/lib/pricing/prices";
import { type Exchange, send } from "./exchange";

const MAX_IDS = 200;
/** No page asks for more. Larger requests are answered two at a time, so that a flood of them cannot hold up the rest. */
const IDS_ON_A_PAGE = 48;
const bulk = workQueue({ concurrency: 2, queueLength: 500, loadTimeoutMs: 10_000 });

/** How pages write the query. Each number is short enough to be a valid id, so it needs no decoding and no check. */
const USUAL_QUERY = new RegExp(`^ids=[1-9]\\d{0,8}(?:,[1-9]\\d{0,8}){0,${MAX_IDS - 1}}$`);

/**
 * The one request that every page view sends to the origin, which is why it does not go through Next.js. An answer from
 * memory makes no promise either: while Next.js is at work, Node.js 20 runs its async hooks for each one.
 */
export function servePrices(exchange: Exchange): Promise<void> | void {
  const single = exchange.match?.param;
  const ids = single ? [parseId(single)] : parseIds(exchange.query);
  const { prices } = exchange.services;
  const isBulk = ids.length > IDS_ON_A_PAGE;
  const timelines = !isBulk && prices.timelines.fromMemory(ids);
  if (timelines) return sendPrices(exchange, joinPrices(timelines, prices.now()), "redis; hit; detail=memory");
  const reading = isBulk
    ? bulk(exchange.query, () => nextTurn().then(() => getJoinedPrices(prices, ids)))
    : getJoinedPrices(prices, ids);
  return reading.then((read) =>
    sendPrices(exchange, read.joined, read.source === "miss" ? "redis; fwd=miss" : "redis; hit"),
  );
}

function sendPrices(exchange: Exchange, joined: string, cacheStatus: string): void {
  const single = exchange.match?.param;
  const headers = { "Content-Type": "application/json", "Cache-Status": cacheStatus };
  if (single && !joined) {
    const unknown = new Problem(404, `There is no product ${single}.`);
    send(exchange, 404, { ...headers, ...unknown.headers }, JSON.stringify(unknown));
  } else {
    send(exchange, 200, headers, single ? joined : `{"prices":[${joined}]}`);
  }
}

function parseIds(query: string): number[] {
  if (USUAL_QUERY.test(query)) return JSON.parse(`[${query.slice("ids=".length)}]`);
  const list = new URLSearchParams(query).get("ids");
  if (!list) throw new Problem(400, "The ids parameter is missing. Ask for ?ids=1,2,3.");
  const parts = list.split(",");
  if (parts.length > MAX_IDS) throw new Problem(400, `Ask for at most ${MAX_IDS} ids at once, not ${parts.length}.`);
  return parts.map((part) => parseId(part));
}
