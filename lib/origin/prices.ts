import { parseId } from "@/lib/platform/http/parse";
import { Problem } from "@/lib/platform/http/problem";
import { getPrices } from "@/lib/pricing/prices";
import { type Exchange, send } from "./exchange";

const MAX_IDS = 200;

/** The one request that every page view sends to the origin, which is why it does not go through Next.js. */
export async function servePrices(exchange: Exchange): Promise<void> {
  const single = exchange.match?.param;
  const ids = single ? [parseId(single)] : parseIds(exchange.query);
  const { prices, source } = await getPrices(exchange.services.prices, ids);
  const headers = {
    "Content-Type": "application/json",
    "Cache-Status": source === "miss" ? "redis; fwd=miss" : "redis; hit",
  };
  if (!single) return send(exchange, 200, headers, JSON.stringify({ prices }));
  if (prices[0]) return send(exchange, 200, headers, JSON.stringify(prices[0]));
  const unknown = new Problem(404, `There is no product ${single}.`);
  send(exchange, 404, { ...headers, ...unknown.headers }, JSON.stringify(unknown));
}

function parseIds(query: string): number[] {
  const list = new URLSearchParams(query).get("ids");
  if (!list) throw new Problem(400, "The ids parameter is missing. Ask for ?ids=1,2,3.");
  const parts = list.split(",");
  if (parts.length > MAX_IDS) throw new Problem(400, `Ask for at most ${MAX_IDS} ids at once, not ${parts.length}.`);
  return parts.map((part) => parseId(part));
}
