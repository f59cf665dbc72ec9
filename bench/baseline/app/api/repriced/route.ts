import { revalidateTag } from "next/cache";
import { priceKey } from "../../../cache-aside";
import { redis } from "../../../stores";

/** What the back office calls after it has committed new prices. */
export async function POST(request: Request): Promise<Response> {
  const ids: number[] = await request.json();
  if (/components|library|inline/.test(String(process.env.BASELINE_BUILD)))
    for (const id of ids) revalidateTag(`price-${id}`, { expire: 0 });
  else await redis().del(ids.map(priceKey));
  return new Response(null, { status: 204 });
}
