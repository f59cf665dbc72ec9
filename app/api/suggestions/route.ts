import { parseSearchQuery, suggest } from "@/lib/catalog/search/search";
import { shop } from "@/lib/origin/services";
import { api } from "@/lib/platform/http/api";

export const GET = api(async (request) => {
  const q = parseSearchQuery(new URL(request.url).searchParams.get("q"));
  return Response.json({ suggestions: await suggest(shop(), q) });
});
