import { api } from "@/app/_handlers/api";
import { parseSearchQuery } from "@/lib/catalog/search/query";

export const GET = api(async (request, { catalog }) => {
  const q = parseSearchQuery(new URL(request.url).searchParams.get("q"));
  return Response.json({ suggestions: await catalog.suggest(q) });
});
