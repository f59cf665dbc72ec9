import { api } from "@/app/_handlers/api";
import { parseSearchQuery } from "@/lib/catalog/search/query";
import { services } from "@/lib/origin/services";

export const GET = api(async (request) => {
  const q = parseSearchQuery(new URL(request.url).searchParams.get("q"));
  return Response.json({ suggestions: await services().catalog.suggest(q) });
});
