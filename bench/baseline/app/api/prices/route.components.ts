import { CACHE_CONTROL } from "@cho-pho/cache/policy";
import { cacheLife, cacheTag } from "next/cache";
import type { NextRequest } from "next/server";
import type { Price } from "@/lib/pricing/prices";
import { selectPrices } from "../../../cache-aside";
import { sql } from "../../../stores";

/** One entry a page's prices. An entry for each price would be several cached reads a request, which is slower. */
async function pricesOf(ids: number[]): Promise<Price[]> {
  "use cache";
  cacheLife("max");
  cacheTag(...ids.map((id) => `price-${id}`));
  const found = await selectPrices(sql(), ids);
  return ids.flatMap((id) => found.find((price) => price.id === id) ?? []);
}

export async function GET(request: NextRequest): Promise<Response> {
  const ids = (request.nextUrl.searchParams.get("ids") ?? "").split(",").map(Number);
  return Response.json({ prices: await pricesOf(ids) }, { headers: { "Cache-Control": CACHE_CONTROL.live } });
}
