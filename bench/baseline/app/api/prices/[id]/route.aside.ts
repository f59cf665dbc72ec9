import { CACHE_CONTROL } from "@cho-pho/cache/policy";
import { readThrough } from "../../../../cache-aside";
import { redis, sql } from "../../../../stores";

export async function GET(_request: Request, { params }: { params: Promise<{ id: string }> }): Promise<Response> {
  const [price] = await readThrough(redis(), sql(), [Number((await params).id)]);
  return Response.json(price ?? null, { status: price ? 200 : 404, headers: { "Cache-Control": CACHE_CONTROL.live } });
}
