import { CACHE_CONTROL } from "@cho-pho/cache/policy";
import type { NextRequest } from "next/server";
import { readThrough } from "../../../cache-aside";
import { redis, sql } from "../../../stores";

export async function GET(request: NextRequest): Promise<Response> {
  const ids = (request.nextUrl.searchParams.get("ids") ?? "").split(",").map(Number);
  const prices = await readThrough(redis(), sql(), ids);
  return Response.json({ prices }, { headers: { "Cache-Control": CACHE_CONTROL.live } });
}
