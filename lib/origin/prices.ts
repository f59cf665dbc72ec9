import { setImmediate as nextTurn } from "node:timers/promises";
import { priceBands } from "@/lib/catalog/bands";
import { parseListingQuery } from "@/lib/catalog/listing-query";
import { parseId } from "@/lib/platform/http/parse";
import { Problem } from "@/lib/platform/http/problem";
import { workQueue } from "@/lib/platform/work-queue";
import { getGroupPrices, getJoinedPrices, joinPrices, type Provenance } from "@/lib/pricing/prices";
import { type Exchange, send, sendAsciiJson } from "./exchange";

const FROM_MEMORY = "redis; hit; detail=memory";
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
  if (!single && exchange.query.includes("groups=")) return serveWithGroups(exchange);
  const ids = single ? [parseId(single)] : parseIds(exchange.query);
  const { prices } = exchange.services;
  const timelines = ids.length <= IDS_ON_A_PAGE && prices.timelines.fromMemory(ids);
  if (timelines) return sendPrices(exchange, joinPrices(timelines, prices.now()), FROM_MEMORY);
  return readPrices(exchange, ids).then((read) => sendPrices(exchange, read.joined, cacheStatusOf([read])));
}

function readPrices({ services, query }: Exchange, ids: number[]): ReturnType<typeof getJoinedPrices> {
  const read = () => getJoinedPrices(services.prices, ids);
  return ids.length > IDS_ON_A_PAGE ? bulk(query, () => nextTurn().then(read)) : read();
}

/** Names the furthest that any of the reads had to go. */
function cacheStatusOf(reads: Provenance[]): string {
  if (reads.some(({ source }) => source === "miss")) return "redis; fwd=miss";
  if (reads.some(({ source }) => source === "unconfirmed")) return "redis; hit; detail=unconfirmed";
  return reads.every(({ isFromMemory }) => isFromMemory) ? FROM_MEMORY : "redis; hit";
}

/** For a page on which some cards stand for groups. It sends its listing's filters, which choose among their variants. */
async function serveWithGroups(exchange: Exchange): Promise<void> {
  const query = new URLSearchParams(exchange.query);
  const [ids, groupIds] = [parseList(query, "ids", MAX_IDS), parseList(query, "groups", IDS_ON_A_PAGE)];
  const { band, sale, stock } = parseListingQuery(query);
  const category = query.get("category");
  const categoryId = category ? parseId(category, "category id") : null;
  const filter = { categoryId, band: priceBands()[band ?? ""] ?? null, sale, stock };
  const [own, groups] = await Promise.all([
    readPrices(exchange, ids),
    getGroupPrices(exchange.services.prices, groupIds, filter),
  ]);
  const status = cacheStatusOf(ids.length > 0 ? [own, groups] : [groups]);
  sendAsciiJson(exchange, status, `{"prices":[${own.joined}],"groups":${JSON.stringify(groups.prices)}}`);
}

function sendPrices(exchange: Exchange, joined: string, cacheStatus: string): void {
  const single = exchange.match?.param;
  if (single && !joined) {
    const unknown = new Problem(404, `There is no product ${single}.`);
    send(exchange, 404, { "Cache-Status": cacheStatus, ...unknown.headers }, JSON.stringify(unknown));
  } else {
    sendAsciiJson(exchange, cacheStatus, single ? joined : `{"prices":[${joined}]}`);
  }
}

function parseIds(query: string): number[] {
  if (USUAL_QUERY.test(query)) return JSON.parse(`[${query.slice("ids=".length)}]`);
  const ids = parseList(new URLSearchParams(query), "ids", MAX_IDS);
  if (ids.length === 0) throw new Problem(400, "The ids parameter is missing. Ask for ?ids=1,2,3.");
  return ids;
}

function parseList(query: URLSearchParams, name: "ids" | "groups", most: number): number[] {
  const list = query.get(name);
  const parts = list ? list.split(",") : [];
  if (parts.length > most) throw new Problem(400, `Ask for at most ${most} ${name} at once, not ${parts.length}.`);
  return parts.map((part) => parseId(part, name === "ids" ? "product id" : "group id"));
}
